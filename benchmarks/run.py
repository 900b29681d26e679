"""Measures speed, memory and size beside the peers, and prints Markdown tables.

Each case runs in a process of its own, on one thread. Times are CPU seconds unless a table says
otherwise, and a short case gives the best of several runs. Needs the bench extra, and Linux or
macOS.
"""

import json
import os
import platform
import sys
import time
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import chart
import commands
import library
import reading
import scoring
from common import Bench, CaseFailed, arguments_parser, in_child, parse_groups

GROUPS = [
    *(library.tagging, library.training, library.decoders, library.dicts, library.entities),
    *(library.morphology, library.english, library.loading),
    *(commands.commands, commands.startup, commands.threads, commands.adopt),
    *(reading.formats, reading.tokenizer, scoring.scoring),
]
PACKAGES = "numpy python-crfsuite rustling nltk hmmlearn spacy conllu seqeval"
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def setting():
    system = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
    packages = (f"{name} {version(name)}" for name in PACKAGES.split())
    return f"{system}; Python {platform.python_version()}, {', '.join(packages)}."


def main():
    parser = arguments_parser(__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw `tagging` as SVG or PNG")
    parser.add_argument(
        "--spacy-model",
        default=Bench.spacy_model,
        metavar="MODEL",
        help="name or folder of spaCy's small English model (default: %(default)s)",
    )
    arguments = parse_groups(parser, GROUPS)
    if arguments.chart and library.tagging not in arguments.groups:
        parser.error("--chart needs the group tagging")
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    # Without byte code, start-up would mostly be the time to compile Python source.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False

    print(setting(), end="\n\n", flush=True)
    figures, failed = {"setting": setting(), "quick": arguments.quick, "tables": []}, []
    with TemporaryDirectory() as scratch:
        bench = Bench(arguments.corpora, Path(scratch), arguments.quick, arguments.spacy_model)
        for group in arguments.groups:
            start = time.perf_counter()
            try:
                for report in group(bench):
                    print(report.markdown(), flush=True)
                    figures["tables"].append(asdict(report))
                    if arguments.chart and report.title == library.TAGGING:
                        in_child(partial(chart.draw, report.rows, arguments.chart))
            except CaseFailed as failure:  # the other groups are still worth their minutes
                print(failure, file=sys.stderr)
                failed.append(group.__name__)
            print(f"{group.__name__}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
    if arguments.json:
        arguments.json.write_text(json.dumps(figures, indent=1) + "\n")
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
