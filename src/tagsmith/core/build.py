"""Refuses to run on kernels that are missing or older than their source.

The build runs this file on its own to write the stamp, so it imports nothing from the package.
"""

import zlib
from pathlib import Path

STAMP_FILE = "kernels.stamp"


def fingerprints(package: Path) -> str:
    """One line for each kernel source in the package: its name and checksum."""
    kernels = [stub.with_suffix(".py") for stub in package.glob("*/_*.pyi")]
    return "".join(
        f"{source.name} {zlib.crc32(source.read_bytes())}\n"
        for source in sorted([*kernels, *package.glob("*/*.pxd")])
    )


def require_fresh_build() -> None:
    package = Path(__file__).parent.parent
    stamp = package / STAMP_FILE
    if not stamp.exists() or stamp.read_text() != fingerprints(package):
        raise ImportError(
            "tagsmith's compiled kernels are missing or older than their source; "
            "run `pip install -e .` in the checkout to build them"
        )
