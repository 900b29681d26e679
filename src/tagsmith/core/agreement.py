"""Checks that gold and predictions are about the same thing, so that a score means something."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

import numpy as np

from tagsmith.core.comparison import Comparison
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import BLANK, Sentence
from tagsmith.core.spans import OUTSIDE, are_span_tags, split_tag

_LEAST_SHARED = 0.1
_TELLING_TOKENS = 20


def require_same_words(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> None:
    for number, (ours, theirs) in enumerate(zip(gold, predicted, strict=False), 1):
        if ours.words == theirs.words:
            continue
        for position, words in enumerate(zip_longest(ours.words, theirs.words), 1):
            if len({word and unicodedata.normalize("NFC", word) for word in words}) > 1:
                expected, found = ("no more words" if at is None else repr(at) for at in words)
                raise InputError(
                    f"gold and predicted words differ at sentence {number}, word {position}: "
                    f"the gold has {expected} and the prediction has {found}; "
                    "tag the gold file itself, so that both are split alike"
                )
    if len(gold) != len(predicted):
        raise InputError(
            "gold and predicted words differ: "
            f"the gold has {len(gold):,} sentences and the prediction has {len(predicted):,}"
        )


def require_no_other_change(gold: Sequence[Sentence], predicted: Iterable[Sentence]) -> None:
    """For a perfect score on a column that nobody chose: the tagger may have filled another."""
    for ours, theirs in zip(gold, predicted, strict=True):
        names = list(ours.columns)
        for name in names if names == list(theirs.columns) else ():
            cells = theirs.columns[name]
            if cells != ours.columns[name] and set(cells) != {BLANK}:
                raise InputError(
                    f"the tags equal the gold's, but column {name} differs; "
                    f"choose the column to score, as in -c {name}"
                )


def require_shared_tags(
    comparison: Comparison, offered: Collection[str], source: str, gold_name: str = "the gold"
) -> None:
    """Stop when the gold's tags are not of the kind that `source` offers.

    Span tags are compared by type, since all sets share `O` and the scheme does not matter.
    A small sample may well hold one new tag, or only new span types.
    """
    if not comparison.scored.any():
        raise InputError("the gold has no tags to score; choose its tag column with --column")
    offered = set(offered) - {BLANK}
    if not offered:
        raise InputError(f"{source} has no tags; choose its tag column with --predicted-column")
    counts = np.bincount(comparison.gold[comparison.scored]).tolist()
    gold = Counter(
        {tag: count for tag, count in zip(comparison.tags, counts, strict=False) if count}
    )
    both_spans = are_span_tags(gold) and are_span_tags(offered)
    wanted, labels = gold, offered
    if both_spans:
        labels = {split_tag(tag)[1] for tag in offered if tag != OUTSIDE}
        wanted = Counter()
        for tag in gold.keys() - {OUTSIDE}:
            wanted[split_tag(tag)[1]] += gold[tag]
    shared = sum(count for label, count in wanted.items() if label in labels)
    telling = wanted.total() >= _TELLING_TOKENS or (len(wanted) > 1 and not both_spans)
    if labels and telling and shared < _LEAST_SHARED * wanted.total():
        raise InputError(
            f"{source} and {gold_name} share almost no tags: it has {_some(sorted(offered))} and "
            f"{gold_name} has {_some(tag for tag, _ in gold.most_common())}; "
            "choose the gold's column with --column, or rename its tags with --tag-map"
        )


def _some(tags: Iterable[str], shown: int = 5) -> str:
    tags = list(tags)
    worded = sorted(tags, key=lambda tag: not tag[:1].isalpha())  # punctuation tells little
    return " ".join(worded[:shown]) + (" ..." if len(tags) > shown else "")
