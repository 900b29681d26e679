"""Ports an HMM to a related language, given text in it."""

from dataclasses import replace
from typing import Any

import numpy as np

from tagsmith.core.errors import InputError
from tagsmith.core.sparse import Sparse
from tagsmith.model.counts import HmmCounts
from tagsmith.model.hmm import parameters_of
from tagsmith.model.settings import Settings
from tagsmith.model.tagger import Tagger
from tagsmith.transfer.arrays import shares, sums_by
from tagsmith.transfer.dictionary import Dictionaries, gather
from tagsmith.transfer.induction import induce
from tagsmith.transfer.merge import hmm_of
from tagsmith.transfer.options import Adoption
from tagsmith.transfer.self_training import self_trained
from tagsmith.transfer.tagset import TagMap, TagReader
from tagsmith.transfer.target import Target, Text


def adopt(
    model: Tagger,
    sentences: Text,
    *,
    dictionary: Dictionaries = None,
    tag_map: TagMap = None,
    dictionary_encoding: str = "utf-8",
    **options: Any,
) -> Tagger:
    """A tagger for the language of `sentences`, which may be untagged or partly tagged.

    `dictionary` gives words their possible tags: a mapping, a file, or a list of those. It adds to
    the model's own, and `tag_map` renames its tags. The options are the fields of `Adoption`.
    """
    steps = Adoption(**options)
    source = hmm_of(model, "the model")
    reader = TagReader(source.tags, tag_map)
    entries = gather(model.dictionary, dictionary, reader, dictionary_encoding)
    target = Target(sentences, entries, TagReader(source.tags))
    if steps.method == "plain":
        counts, settings = _plain(source, target), source.settings
        lexicon = source.parameters.plan.lexicon
    else:
        counts, lexicon = induce(source.counts, target, steps)
        # The classroom variants would throw away what is learnt about the target's affixes.
        settings = Settings("hmm", lowercase=source.settings.lowercase, lexicon="source words")
    parameters = parameters_of(counts, settings, lexicon, model.column)
    size = {"sentences": len(target.bounds) - 1, "tokens": len(target.form_of)}
    hmm = Tagger(replace(parameters, trained_on=size)).with_dictionary(entries)
    if steps.method == "plain" or not steps.self_training:
        return hmm
    return self_trained(hmm, target)


def _plain(model: Tagger, target: Target) -> HmmCounts:
    """The source's transitions, and the emissions that the text's tags and the dictionary give."""
    tagged = target.annotated | (target.choice_of > 0)
    if not tagged.any():
        raise InputError("--method plain needs tags in the text, or a dictionary of its words")
    uses = Sparse.from_triples(
        target.form_of[tagged], target.choice_of[tagged], 1.0, len(target.forms)
    )
    forms = uses.rows()
    chances = model.word_probabilities(target.forms, as_unknown=True)[forms]
    # Alternatives that an unknown word never has share equally.
    tags = shares(np.maximum(chances, 1e-12) * target.choices[uses.columns])
    emissions = sums_by(forms, tags * uses.values[:, None], len(target.forms))
    return replace(
        model.counts,
        words=tuple(target.forms),
        emissions=Sparse.from_dense(emissions),
        frequencies=target.frequencies,
    )
