"""Tag sets so large that each token gets a list of candidates."""

from random import Random

import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence, Tagger

CASES = "abcdefghij"


def inflected(count, seed, cases=CASES):
    """The article shows its case, and agrees in number with the noun."""
    draw = Random(seed)
    for _ in range(count):
        case, number = draw.choice(cases), draw.choice("stuvwxyz")
        form = f"Case={case}|Number={number}"
        noun = "".join(draw.choices("klmnop", k=3)) + case + number
        yield Sentence([f"the{case}", noun, "."], [f"DET|{form}", f"NOUN|{form}", "PUNCT"])


def accuracy(tagger, sentences, **decoding):
    predicted = tagger.tag_many(sentences, **decoding)
    return tagsmith.score([each.tags for each in sentences], predicted).accuracy


@pytest.fixture(scope="module", params=["crf", "perceptron", "hmm"])
def tagger(request):
    tagger = tagsmith.train(inflected(1500, 0), request.param, epochs=3)
    assert len(tagger.tags) == 161
    return tagger


def test_unseen_words_get_whole_tags(tagger):
    sentences = list(inflected(60, 1))
    assert accuracy(tagger, sentences, decoder="exhaustive") > 0.9
    assert accuracy(tagger, sentences) > 0.9
    assert accuracy(tagger, sentences, beam=10**30) > 0.9
    assert Tagger.from_bytes(tagger.to_bytes()).tag_many(sentences) == tagger.tag_many(sentences)


def test_an_allowed_tag_outside_the_candidates_is_honoured(tagger):
    words, odd = ["thea", "kkkas", "."], {"NOUN|Case=b|Number=t", "DET|Case=c|Number=u"}
    allowed = [None, "PUNCT", odd]
    assert not tagger.marginals(words)[2, [*map(tagger.tags.index, odd)]].any()
    for tags in (tagger.tag(words, allowed=allowed), tagger.nbest(words, 1, allowed=allowed)[0][0]):
        assert tags[1] == "PUNCT"
        assert tags[2] in odd
    assert tagger.marginals(words, allowed=allowed)[1, tagger.tags.index("PUNCT")] == pytest.approx(
        1
    )
    assert tagger.with_dictionary({".": odd}).tag(words)[2] in odd


def test_marginals_and_n_best_agree(tagger):
    words = ["kkk", "."]
    paths = tagger.nbest(words, 10_000)
    scores = [score for _, score in paths]
    assert scores == sorted(scores, reverse=True)
    assert len({tuple(tags) for tags, _ in paths}) == len(paths)
    table = np.zeros((2, len(tagger.tags)))
    for tags, score in paths:
        table[[0, 1], [*map(tagger.tags.index, tags)]] += np.exp(score)
    assert table.sum(axis=1) == pytest.approx([1, 1], abs=1e-4)
    assert tagger.marginals(words) == pytest.approx(table, abs=0.05)


def test_explanations_name_the_chosen_tags(tagger):
    words = ["kkkas", "."]
    assert [each.tag for each in tagger.explain(words)] == tagger.tag(words)


@pytest.mark.parametrize("algorithm", ["crf", "perceptron"])
def test_going_on_with_a_new_case(algorithm):
    old = tagsmith.train(inflected(1500, 0), algorithm, epochs=3)
    tagger = tagsmith.train(inflected(300, 2, "Aq"), init=old, epochs=2)
    assert len(tagger.tags) == len(old.tags) + 32
    assert accuracy(tagger, list(inflected(40, 3, "q"))) > 0.9
    assert accuracy(tagger, list(inflected(40, 1, CASES[1:]))) > 0.8
