"""Times span scoring beside seqeval, and cross-validation on one thread and on two.

python benchmarks/scoring.py --corpora CORPORA [--no-crossval]
"""

import argparse
import os
import random
import time
import timeit
from pathlib import Path

from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

import tagsmith

MODES = {"conlleval": ({}, {}), "strict": ({"scheme": "IOB2"}, {"mode": "strict", "scheme": IOB2})}


def best_seconds(work, timer=time.process_time):
    return min(timeit.repeat(work, "import gc; gc.enable()", timer, repeat=3, number=1))


def span_scoring(corpora, mode):
    """Tokens a second for tagsmith's full scores and for seqeval's F1 alone, on the same tags."""
    gold = [one.tags for one in tagsmith.read(corpora / "bc2gm" / "train.tsv.xz")]
    draw, tags = random.Random(0), sorted({tag for row in gold for tag in row})
    noisy = [[draw.choice(tags) if draw.random() < 0.03 else tag for tag in row] for row in gold]
    ours, theirs = MODES[mode]
    runs = {
        "tagsmith": lambda: tagsmith.score(gold, noisy, **ours).f1,
        "seqeval": lambda: f1_score(gold, noisy, **theirs),
    }
    if abs(runs["tagsmith"]() - runs["seqeval"]()) > 1e-9:
        raise SystemExit(f"the two disagree in {mode} mode")
    return {name: sum(map(len, gold)) / best_seconds(run) for name, run in runs.items()}


def crossval_seconds(corpora, threads):
    """Wall-clock time of four folds of the default CRF on EWT, reading included."""
    corpus = tagsmith.read(corpora / "ewt" / "train.conllu.xz", column="xpos")
    start = time.perf_counter()
    scores = tagsmith.crossval(corpus, folds=4, threads=threads)
    return time.perf_counter() - start, scores.as_dict()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = os.environ.get("TAGSMITH_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--crossval", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()
    for mode in MODES:
        ours, theirs = span_scoring(arguments.corpora, mode).values()
        print(f"spans, {mode}: {ours:,.0f} tokens/s, seqeval {theirs:,.0f}: {ours / theirs:.1f}x")
    if arguments.crossval:
        (one, first), (two, second) = (crossval_seconds(arguments.corpora, n) for n in (1, 2))
        verdict = "the same scores" if first == second else "DIFFERENT scores"
        print(f"crossval: {one:.1f} s, on two threads {two:.1f} s: {one / two:.2f}x, {verdict}")


if __name__ == "__main__":
    main()
