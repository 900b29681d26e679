"""The two measurements that most tables are made of: training a model, and tagging with it."""

import re
from collections import deque
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from common import count_tokens, in_child, timed
from results import Row, measured
from systems import System

import tagsmith

WARM_UP_SENTENCES = 20
DOCUMENT_SENTENCES = 100
FEW_WORDS = ["Owls", "hoot", "."]


class Model(NamedTuple):
    """A saved model, and the corpus whose test split scores it."""

    system: System
    path: Path | str
    corpus: str
    training: Row | None = None


@cache
def trained(bench, system, corpus="ewt", split="train"):
    """Trains once in a run, from sentences that are already in memory."""
    path = bench.scratch / re.sub(r"\W+", "-", f"{system.name} {corpus} {split}")

    def case():
        sentences = _prepared(system, bench.read(corpus, split))
        system.train(sentences[:WARM_UP_SENTENCES])  # imports are not training
        seconds, model = timed(lambda: system.train(sentences))
        system.save(model, path)
        return Row(system.name, seconds, count_tokens(sentences), file_mb=path.stat().st_size / 1e6)

    return Model(system, path, corpus, measured(case))


@cache
def test_score(bench, system, path, corpus):
    def case():
        gold, tagger = bench.read(corpus, "test"), system.load(path)
        predicted = system.tag(tagger, _input(system, tagger, gold))
        return tagsmith.score([one.tags for one in gold], predicted).headline

    return in_child(case)[0]


def training_row(bench, model):
    return replace(
        model.training, accuracy=test_score(bench, model.system, model.path, model.corpus)
    )


def brown(bench):
    """A function that gives Brown's words as new strings, whose hashes are not yet cached."""

    def write(path):
        path.write_text("\n".join(" ".join(one.words) for one in bench.read("brown")), "utf-8")

    path = bench.made("brown.txt", write)
    return lambda: [line.split(" ") for line in path.read_text("utf-8").split("\n")]


def tagging_row(bench, model, text=None, *, name=None, every=1, work=None, tags=None):
    """Times `work(tagger, sentences)` on a sample of `text()`, or else on the test split.

    Every repeat loads the model afresh. `work` is by default the system's way to tag. Any other
    is scored by its own results; where those are not tags, `tags(tagger, result)` finds them.
    """
    system, prepare, sizes = model.system, model.system.prepare, []

    def setup():
        tagger = system.load(model.path)
        if text is None:
            sentences = _input(system, tagger, bench.read(model.corpus, "test"))
        elif getattr(tagger, "uses_documents", False):
            sentences = [
                tagsmith.Sentence(words, document=number // DOCUMENT_SENTENCES)
                for number, words in enumerate(text()[::every])
            ]
        else:
            sentences = [*map(prepare, text()[::every])] if prepare else text()[::every]
        sizes.append(count_tokens(sentences))
        return tagger, sentences

    def run(tagger, sentences):
        deque((work or system.tag)(tagger, sentences), maxlen=0)

    def case():
        run(system.load(model.path), [(prepare or list)(FEW_WORDS)])  # imports are not tagging
        seconds = bench.best_seconds(run, setup)
        return Row(name or system.name, seconds, sizes[0])

    def tags_of_work(tagger, sentences):
        return [tags(tagger, result) if tags else result for result in work(tagger, sentences)]

    scored = system._replace(tag=tags_of_work) if work else system
    return replace(measured(case), accuracy=test_score(bench, scored, model.path, model.corpus))


def _prepared(system, sentences):
    """Words, tags and documents alone, so that the rest of a file takes nobody's memory."""
    prepare = system.prepare or list
    return [
        tagsmith.Sentence(prepare(one.words), one.tags, document=one.document) for one in sentences
    ]


def _input(system, tagger, sentences):
    if getattr(tagger, "uses_documents", False):
        return _prepared(system, sentences)
    return [(system.prepare or list)(one.words) for one in sentences]
