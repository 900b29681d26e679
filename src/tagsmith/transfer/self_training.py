"""The last step of `adopt`: a CRF learns from the text as the adopted HMM tags it.

The CRF sees the words on both sides, and all of an unknown word's affixes at once.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tagsmith.core.sentence import Sentence, Tag
from tagsmith.core.spans import are_span_tags
from tagsmith.learn.planning import Resources
from tagsmith.learn.train import train
from tagsmith.model.settings import Settings
from tagsmith.model.states import DENSE_TAGS
from tagsmith.model.tagger import Tagger
from tagsmith.transfer.target import Target

PLAUSIBLE = 0.3  # a tag this likely, against the token's best, stays open for the CRF to decide
FEATURES = "default,ngrams"
DROPOUT = 0.4  # more than usual, since the labels are noisy
MAX_EPOCHS, MIN_EPOCHS = 10, 2
ENOUGH_STEPS = 1_000_000


def self_trained(hmm: Tagger, target: Target) -> Tagger:
    """A CRF that also keeps the HMM's counts, so that it can be merged and adopted in turn."""
    if len(hmm.tags) > DENSE_TAGS or are_span_tags(hmm.tags):
        return hmm  # such a CRF has counts or states of its own
    epochs = min(max(ENOUGH_STEPS // len(target.form_of), MIN_EPOCHS), MAX_EPOCHS)
    kept = hmm.parameters
    settings = Settings(
        "crf", epochs=epochs, features=FEATURES, dropout=DROPOUT, lexicon=hmm.settings.lexicon
    )
    crf = train(_labelled(hmm, target), settings, Resources(lexicon=kept.plan.lexicon))
    return Tagger(
        replace(
            crf.parameters,
            counts=kept.counts,
            column=kept.column,
            dictionary=kept.dictionary,
            trained_on=kept.trained_on,
        )
    )


def _labelled(hmm: Tagger, target: Target) -> Iterator[Sentence]:
    labels: dict[bytes, Tag] = {}

    def label(row: bytes) -> Tag:
        if row not in labels:
            tags = [tag for tag, is_open in zip(hmm.tags, row, strict=True) if is_open]
            labels[row] = tags[0] if len(tags) == 1 else frozenset(tags)
        return labels[row]

    for start, end in pairwise(target.bounds.tolist()):
        words = [target.forms[form] for form in target.form_of[start:end].tolist()]
        chances = (hmm.marginals(words) + 1e-9) * target.choices[target.choice_of[start:end]]
        plausible = chances >= PLAUSIBLE * chances.max(1, keepdims=True)
        yield Sentence(words, [label(row.tobytes()) for row in plausible])
    # A token that may be anything teaches nothing, but keeps every tag in the tag set.
    yield Sentence(target.forms[:1], [frozenset(hmm.tags)])
