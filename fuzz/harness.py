"""What the fuzz targets share."""

import os
import sys
import warnings
from pathlib import Path

import atheris


def instrumented():
    """Import tagsmith within this, so that the fuzzer sees which branches its Python takes."""
    return atheris.instrument_imports(include=["tagsmith"])


def run(target, seeds, longest):
    """Any exception or warning that leaves `target` is a finding."""
    folder = Path(sys.argv[-1])
    if folder.is_dir():
        for number, seed in enumerate(seeds):
            (folder / f"seed-{number}").write_bytes(seed)
    warnings.simplefilter("error")
    unraisable = []  # where a kernel cannot raise, a failed bounds check ends up here
    sys.unraisablehook = lambda failure: unraisable.append(
        f"{failure.exc_value!r} in {failure.object}"
    )

    def watched(data):
        target(data)
        assert not unraisable, unraisable[0]

    atheris.Setup([sys.argv[0], f"-max_len={longest}", *sys.argv[1:]], watched)
    atheris.Fuzz()


def scratch():
    """A folder for this process's files, beside the corpora."""
    folder = Path(os.environ["PYTHONPATH"]).with_name("scratch") / Path(sys.argv[0]).stem
    folder.mkdir(parents=True, exist_ok=True)
    return folder
