"""Whole processes: `tagsmith tag`, start-up, two threads and `adopt`."""

import filecmp
import json
import lzma
import time
from functools import cache, partial
from operator import attrgetter

from cases import tagging_row, trained
from common import CaseFailed, count_tokens, in_child, run_python, timed
from library import bundled
from results import Report, Row, against, measured
from systems import CRF

import tagsmith

QUICK_BYTES = 20_000
MOST_RUNS = 10
CROSSVAL_FOLDS = 4
TURNS = 3
FIRST_SENTENCE = "import tagsmith; tagsmith.load('en').tag(['Owls', 'hoot', '.'])"


def process_row(bench, name, arguments, tokens=None, clock="cpu_seconds"):
    def run():
        if "-o" in arguments:  # replacing a large file would time the disk
            arguments[arguments.index("-o") + 1].unlink(missing_ok=True)
        return run_python(*arguments)

    used = min(bench.repeated(run, MOST_RUNS), key=attrgetter(clock))
    return Row(name, getattr(used, clock), tokens, peak_mb=used.peak_mb)


def oanc(bench):
    def unpack(path):
        with lzma.open(bench.corpora / "oanc/raw.txt.xz") as source:
            path.write_bytes(b"".join(source.readlines(QUICK_BYTES if bench.quick else -1)))

    return bench.made("oanc.txt", unpack)


def ewt(bench, split):
    """The treebank's own file, uncompressed."""

    def unpack(path):
        blocks = lzma.decompress(bench.path("ewt", split).read_bytes()).strip().split(b"\n\n")
        path.write_bytes(b"\n\n".join([*bench.limited(blocks), b""]))

    return bench.made(f"ewt-{split}.conllu", unpack)


def converted(bench, source, format):
    path = bench.scratch / f"{source.stem}.{format}"
    if not path.exists():
        run_python("-m", "tagsmith", "convert", source, "--to", format, "-o", path)
    return path


def words_of(path):
    return [one.words for one in tagsmith.read(path, needs_tags=False)]


@cache
def tokens_in(path):
    return in_child(lambda: count_tokens(tagsmith.read(path, needs_tags=False)))[0]


def _tag_command(model, source, output, *options):
    return ["-m", "tagsmith", "tag", source, "-m", model.path, "-o", output, *options]


def commands(bench):
    """`tagsmith tag` on raw text and CoNLL-U, beside `tag_many`"""
    small, large = ewt(bench, "test"), oanc(bench)
    inputs = {
        "EWT test": (converted(bench, small, "text"), small),
        "OANC": (large, converted(bench, large, "conllu")),
    }
    rows = []
    for model in (trained(bench, CRF), bundled("en")):
        for corpus, (raw, conllu) in inputs.items():
            name = f"{model.system.name}, {corpus}"
            library = tagging_row(
                bench, model, partial(words_of, conllu), name=f"{name}: `tag_many`"
            )
            runs = [
                process_row(
                    bench,
                    f"{name}: {kind}",
                    _tag_command(model, source, bench.scratch / "tagged"),
                    tokens_in(source),
                )
                for kind, source in [("raw text", raw), ("CoNLL-U", conllu)]
            ]
            rows += against(library, "× `tag_many`", [library, *runs])
    yield Report(
        "The command line",
        "`tagsmith tag` from a file to a file, with start-up and loading the model. `tag_many` "
        "has the model loaded and the same words in memory. The score is accuracy on EWT test.",
        rows,
    )


def startup(bench):
    """from the start of a process to its first tagged sentence"""
    text = bench.made("sentence.txt", lambda path: path.write_text("Owls hoot.\n"))
    runs = {
        "`import numpy`": ["-c", "import numpy"],
        "`en`, from the library": ["-c", FIRST_SENTENCE],
        "`en`, from `tagsmith tag`": ["-m", "tagsmith", "tag", text],
    }
    for arguments in runs.values():
        run_python(*arguments)  # writes byte code, and brings the files into memory
    rows = [process_row(bench, *run, clock="wall_seconds") for run in runs.items()]
    yield Report(
        "Start-up",
        "Wall-clock time from the start of Python to its exit, with one sentence tagged.",
        [row.with_ratio("Cost, in NumPy imports", row.seconds / rows[0].seconds) for row in rows],
    )


def threads(bench):
    """tagging a file and cross-validation, on one thread and on two"""
    once = oanc(bench)
    long = bench.made("oanc-repeated.txt", lambda path: path.write_bytes(once.read_bytes() * 4))
    sources = {
        f"{kind}{times}": source
        for times, raw in [("", once), (" four times over", long)]
        for kind, source in [("raw text", raw), ("CoNLL-U", converted(bench, raw, "conllu"))]
    }
    rows = []
    for kind, source in sources.items():
        outputs = {count: bench.scratch / f"tagged-{count}" for count in (1, 2)}
        pair = _best_in_turns(
            bench,
            [
                partial(
                    process_row,
                    bench,
                    f"`tagsmith tag --threads {count}`, {kind}",
                    _tag_command(bundled("en"), source, output, "--threads", count),
                    tokens_in(source),
                    "wall_seconds",
                )
                for count, output in outputs.items()
            ],
        )
        _require_same(filecmp.cmp(*outputs.values(), shallow=False))
        rows += against(pair[0], "× one thread", pair)
    pair = _best_in_turns(
        bench, [partial(measured, partial(_crossval, bench, count)) for count in (1, 2)]
    )
    scores = [bench.scratch / f"crossval-{count}.json" for count in (1, 2)]
    _require_same(filecmp.cmp(*scores, shallow=False))
    yield Report(
        "Two threads",
        f"Wall-clock time of `en` on OANC, and of {CROSSVAL_FOLDS} folds of the CRF on EWT train, "
        f"reading included. Each is the best of {TURNS} turns, and both gave the same output.",
        rows + against(pair[0], "× one thread", pair),
    )


def _best_in_turns(bench, cases):
    """Wall-clock times are noisy, and taking turns spreads the noise over all the cases."""
    turns = [[case() for case in cases] for _ in range(1 if bench.quick else TURNS)]
    return [min(rows, key=attrgetter("seconds")) for rows in zip(*turns, strict=True)]


def _crossval(bench, count):
    def work():
        return tagsmith.crossval(bench.read("ewt", "train"), folds=CROSSVAL_FOLDS, threads=count)

    seconds, scores = timed(work, time.perf_counter)
    (bench.scratch / f"crossval-{count}.json").write_text(json.dumps(scores.as_dict()))
    return Row(f"`crossval(threads={count})`", seconds, scores.tokens.total, scores.accuracy)


def _require_same(same):
    if not same:
        raise CaseFailed("two threads gave another output than one")


def adopt(bench):
    """`tagsmith adopt` on a large text"""
    tokens, types = (2_000, 500) if bench.quick else (1_000_000, 50_000)

    def write(folder):
        from transfer import write_large_task

        folder.mkdir()
        write_large_task(bench.corpora, folder, tokens, types)

    folder = bench.made("adopt", write)
    command = ["-m", "tagsmith", "adopt", folder / "source", folder / "text", "--from", "lines"]
    yield Report(
        "Adopting a model",
        f"Real words drawn with Zipf's frequencies: {types:,} types in both source and target.",
        [process_row(bench, "`tagsmith adopt`", [*command, "-o", folder / "adopted"], tokens)],
    )
