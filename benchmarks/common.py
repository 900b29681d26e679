"""What the benchmarks share: the corpora folder, the corpora's names, and the stopwatch.

Importing this must stay light. A child's peak memory starts at the size of its parent.
"""

import argparse
import gc
import multiprocessing
import os
import re
import resource
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import tagsmith

CORPORA = {
    "ewt": ("ewt/{}.conllu.xz", {"column": "xpos"}),
    "ewt-upos": ("ewt/{}.conllu.xz", {"column": "upos"}),
    "gum": ("gum/{}.conllu.xz", {"column": "xpos"}),
    "gum-upos": ("gum/{}.conllu.xz", {"column": "upos"}),
    "uner_ewt": ("uner_ewt/{}.iob2.xz", {"column": 2}),
    "conll2000": ("conll2000/{}.txt.xz", {}),
    "conll2002_es": ("conll2002_es/{}.txt.xz", {"encoding": "latin-1"}),
    "conll2003": ("conll2003/{}.txt.xz", {}),
    "bc2gm": ("bc2gm/{}.tsv.xz", {}),
    "rem": ("rem/{}.tsv.xz", {"column": "1+2"}),
    "fi_tdt": ("fi_tdt/{}.conllu.xz", {"column": "upos+feats"}),
}
ARCHIVES = {
    "brown": ("brown/brown.tar.xz", r"c[a-r]\d\d"),
    "penn_sample": ("penn_sample/tagged.tar.xz", r".*\.pos"),
}
QUICK_SENTENCES = 100
MOST_REPEATS = 3
SECONDS_FOR_REPEATS = 1.5


class CaseFailed(Exception):
    """A measurement that crashed, or whose result was wrong."""


def arguments_parser(description):
    """A parser that knows `--corpora`."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    folder = os.environ.get("TAGSMITH_CORPORA")
    parser.add_argument(
        "--corpora",
        type=Path,
        default=folder,
        required=not folder,
        metavar="DIR",
        help="the folder of docs/corpora.md (default: TAGSMITH_CORPORA)",
    )
    return parser


def parse_groups(parser, groups):
    """The arguments, with `--quick`, and with `groups` as the chosen functions."""
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="default: all of them")
    parser.add_argument("--quick", action="store_true", help="only check that it runs")
    named = {group.__name__: group for group in groups}
    lines = (f"  {name:<12}{group.__doc__.splitlines()[0]}" for name, group in named.items())
    parser.epilog = "\n".join(["groups:", *lines])
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.groups if name not in named]:
        parser.error(f"no group is called {unknown[0]}; choose from {', '.join(named)}")
    if not arguments.corpora.is_dir():
        parser.error(f"{arguments.corpora} is not a folder")
    if arguments.quick:
        print(f"--quick: {QUICK_SENTENCES} sentences a corpus, so the figures mean nothing.\n")
    arguments.groups = [named[name] for name in arguments.groups or named]
    return arguments


@dataclass(frozen=True)
class Bench:
    """One run: where the corpora are, and a scratch folder for what is made from them."""

    corpora: Path
    scratch: Path
    quick: bool = False
    spacy_model: str = "en_core_web_sm"

    def path(self, corpus, split):
        return self.corpora / CORPORA[corpus][0].format(split)

    def read(self, corpus, split=None):
        """A corpus as a list of sentences. Those in `ARCHIVES` have no splits."""
        if corpus in ARCHIVES:
            return self.limited(tagsmith.read(self._unpacked(corpus)))
        return self.limited(tagsmith.read(self.path(corpus, split), **CORPORA[corpus][1]))

    def limited(self, items):
        return list(islice(items, QUICK_SENTENCES if self.quick else None))

    def made(self, name, make):
        """A scratch file that `make(path)` writes in a child, the first time it is asked for."""
        path = self.scratch / name
        if not path.exists():
            in_child(lambda: make(path))
        return path

    def best_seconds(self, work, setup=tuple):
        """The least CPU time of `work(*setup())`. Slow work runs once."""

        def seconds():
            arguments = setup()
            gc.collect()
            return timed(lambda: work(*arguments))[0]

        return min(self.repeated(seconds))

    def repeated(self, measure, most=MOST_REPEATS):
        deadline = time.perf_counter() + (0 if self.quick else SECONDS_FOR_REPEATS)
        results = [measure()]
        while len(results) < most and time.perf_counter() < deadline:
            results.append(measure())
        return results

    def _unpacked(self, corpus):
        def unpack(folder):
            name, pattern = ARCHIVES[corpus]
            with tarfile.open(self.corpora / name) as archive:
                texts = (one for one in archive if re.fullmatch(pattern, Path(one.name).name))
                archive.extractall(folder, texts, filter="data")

        return self.made(corpus, unpack)


def timed(work, clock=time.process_time):
    start = clock()
    result = work()
    return clock() - start, result


def in_child(work):
    """The result of `work()` in a forked process, and that process's peak memory in MB."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def run():
        sender.send((work(), _peak_mb(resource.getrusage(resource.RUSAGE_SELF))))

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        raise CaseFailed("a benchmark's process failed") from None
    finally:
        child.join()


class Usage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float


def run_python(*arguments):
    """What a new interpreter uses from start to exit."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        notices = process.stderr.read()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise CaseFailed(f"{' '.join(command)} failed:\n{notices.decode()}")
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, _peak_mb(used))


def _peak_mb(used):
    return used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def count_tokens(sentences):
    return sum(map(len, sentences))
