"""What training decides by itself: the features, and how sure the model may be."""

from random import Random

import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence
from tagsmith.learn.planning import Task

TAGS = ["B-X", "O", "O"]


@pytest.mark.parametrize(
    ("words", "tags", "task"),
    [
        ("Ada rows well", ["N", "V", "A"], Task.TAGS),
        ("Ada rows well", ["B-NP", "B-VP", "O"], Task.CHUNKS),
        ("Ada rows well", TAGS, Task.NAMES),
        ("Ada rows well", ["B-X", None, None], Task.NAMES),
        ("p53 binds well", TAGS, Task.TERMS),
    ],
)
def test_the_task_shows_in_the_corpus(words, tags, task):
    assert Task.of([Sentence(words.split(), tags)]) is task


@pytest.mark.parametrize(("word", "by_spelling"), [("Ada", False), ("p53", True)])
def test_vectors_stand_in_for_the_spelling_of_names_but_not_of_terms(word, by_spelling):
    plan = tagsmith.train([Sentence([word, "is", "here"], TAGS)], vectors="en").parameters.plan
    assert ("suffix1[0]" in plan.features) == ("ngrams5[0]" in plan.features) == by_spelling


def doubtful(count, seed):
    """Each name is new, and nothing tells which fifth of them is of the other type."""
    draw = Random(seed)
    for _ in range(count):
        name = "".join(draw.choices("abcdefghij", k=6)).title()
        yield Sentence([name, "is", "here"], ["B-X" if draw.random() < 0.8 else "B-Y", "O", "O"])


@pytest.mark.parametrize("dev", [None, list(doubtful(500, 1))])
def test_span_probabilities_are_right_on_average(dev):
    tagger, unseen = tagsmith.train(doubtful(2500, 0), dev=dev), list(doubtful(2000, 2))
    tagged = list(tagger.annotate(unseen, probabilities=True))
    claimed = np.mean([span.probability for each in tagged for span in each.spans])
    assert claimed == pytest.approx(tagsmith.evaluate(tagger, unseen).precision, abs=0.04)


def test_vectors_do_not_make_a_tiny_corpus_sure_of_everything():
    cities, people = ["Paris", "Rome", "Oslo", "Lima"], ["Ada", "Tom", "Eva", "Max"]
    sentences = [Sentence([name, "is", "here"], ["B-LOC", "O", "O"]) for name in cities]
    sentences += [Sentence([name, "is", "here"], ["B-PER", "O", "O"]) for name in people]
    tagger = tagsmith.train(sentences, vectors="en")
    neither = ["Microsoft", "Tuesday", "Buddhism", "Oxygen", "Volvo", "Easter", "Linux", "Tennis"]
    assert max([tagger.marginals([word, "is", "here"])[0].max() for word in neither]) < 0.75


def test_probabilities_are_not_fitted_to_a_model_that_had_nothing_to_learn_from():
    """All the tags are in the sentences that a trial would set aside."""
    tagged = [Sentence(["Ada", "is", "here"], TAGS)] * 50
    tagger = tagsmith.train([*tagged, *[Sentence(["so"])] * 200])
    assert tagger.marginals(tagged[0].words)[0].max() > 0.9
