"""Span scoring, beside seqeval."""

import random
from functools import partial

from common import CaseFailed, count_tokens
from results import Report, Row, against, measured

import tagsmith

NOISE = 0.03


def _ours(gold, predicted, strict):
    return tagsmith.score(gold, predicted, scheme="IOB2" if strict else None).f1


def _seqeval(gold, predicted, strict):
    from seqeval.metrics import f1_score
    from seqeval.scheme import IOB2

    return float(
        f1_score(gold, predicted, **({"mode": "strict", "scheme": IOB2} if strict else {}))
    )


def scoring(bench):
    """span scoring, beside seqeval"""

    def case(name, f1, strict):
        gold = [one.tags for one in bench.read("bc2gm", "train")]
        draw, tags = random.Random(0), sorted({tag for row in gold for tag in row})
        noisy = [[draw.choice(tags) if draw.random() < NOISE else t for t in row] for row in gold]
        score = f1(gold, noisy, strict)
        seconds = bench.best_seconds(lambda: f1(gold, noisy, strict))
        return Row(name, seconds, count_tokens(gold), score)

    rows = []
    for mode, strict in [("as conlleval", False), ("strict", True)]:
        ours, theirs = (
            measured(partial(case, f"{name}, {mode}", f1, strict))
            for name, f1 in [("`score`", _ours), ("seqeval", _seqeval)]
        )
        if abs(ours.accuracy - theirs.accuracy) > 1e-9:
            raise CaseFailed(f"{ours.name} and {theirs.name} disagree")
        rows += against(theirs, "× seqeval", [ours, theirs])
    yield Report(
        "Scoring spans",
        f"BC2GM train, with {NOISE:.0%} of its tags drawn at random. tagsmith gives all its "
        "scores, and seqeval F1 alone.",
        rows,
    )
