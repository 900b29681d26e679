"""The textbook variants, against their definitions in plain Python."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagsmith
from tagsmith import Perceptron, Sentence, TagsmithError
from tagsmith.model import inspecting

SPELLINGS = ["a", "A", "b", "owl", "Owl", "OWL", "x1", "iPod", "overlongword", "..."]
words = st.sampled_from(SPELLINGS)
tagged = st.lists(st.tuples(words, st.sampled_from(["B-X", "I-X", "O"])), min_size=1, max_size=4)
training = st.lists(tagged, min_size=1, max_size=8)
unseen = st.lists(
    words | st.sampled_from(["new", "New", "NEW", "7", "unheardofword"]), min_size=1, max_size=4
)


def shape(word):
    if len(word) > 8:
        return "<long>"
    if any(map(str.isdigit, word)):
        return "<digit>"
    return "<capitals>" if word.isupper() else "<mixed>" if word != word.lower() else "<other>"


class Hmm:
    """A start symbol, add-one on transitions, unsmoothed emissions and no end transition."""

    def __init__(self, corpus, unknown="ignore", lowercase=False):
        self.unknown, self.fold = unknown, str.lower if lowercase else str
        self.frequencies = Counter(self.fold(word) for row in corpus for word, _ in row)
        self.emitted = Counter((self.symbol(word), tag) for row in corpus for word, tag in row)
        self.symbols = {symbol for symbol, _ in self.emitted}
        self.totals = Counter(tag for row in corpus for _, tag in row)
        self.steps = Counter(
            step for row in corpus for step in pairwise(["<s>", *(tag for _, tag in row)])
        )
        self.leaving = Counter(previous for previous, _ in self.steps.elements())
        self.tags = sorted(self.totals)

    def symbol(self, word):
        word = self.fold(word)
        return shape(word) if self.unknown == "shapes" and self.frequencies[word] <= 1 else word

    def transition(self, previous, tag):
        return Fraction(self.steps[previous, tag] + 1, self.leaving[previous] + len(self.tags))

    def factor(self, previous, tag, word):
        emitted = self.emitted[self.symbol(word), tag]
        emission = Fraction(emitted, self.totals[tag]) if self.symbol(word) in self.symbols else 1
        return emission and emission * self.transition(previous, tag)

    def probability(self, words, tags):
        return prod(map(self.factor, ["<s>", *tags], tags, words))


@given(training, unseen, st.sampled_from(["ignore", "shapes"]), st.booleans())
def test_add_one_hmms(corpus, words, unknown, lowercase):
    oracle = Hmm(corpus, unknown, lowercase)
    tagger = tagsmith.train(corpus, smoothing="add-one", unknown=unknown, lowercase=lowercase)
    paths = {
        tags: oracle.probability(words, tags) for tags in product(oracle.tags, repeat=len(words))
    }
    assert paths[tuple(tagger.tag(words))] == pytest.approx(max(paths.values()))

    greedy = tagger.tag(words, decoder="greedy")
    for previous, tag, word in zip(["<s>", *greedy], greedy, words, strict=False):
        best = max(oracle.factor(previous, other, word) for other in oracle.tags)
        assert oracle.factor(previous, tag, word) == pytest.approx(best)

    first = [sum(paths[tags] for tags in paths if tags[0] == tag) for tag in oracle.tags]
    expected = [float(share / sum(first)) for share in first]
    assert tagger.marginals(words)[0] == pytest.approx(expected, abs=1e-5)


@given(training, st.sampled_from(["ignore", "shapes"]), st.booleans())
def test_the_exported_tables(corpus, unknown, lowercase):
    oracle = Hmm(corpus, unknown, lowercase)
    tagger = tagsmith.train(corpus, smoothing="add-one", unknown=unknown, lowercase=lowercase)
    steps = product(["<s>", *oracle.tags], oracle.tags)
    assert {(a, b): p for a, b, p in inspecting.transitions(tagger)} == pytest.approx(
        {step: float(oracle.transition(*step)) for step in steps}
    )
    assert {(word, tag): p for tag, word, p in inspecting.emissions(tagger)} == pytest.approx(
        {(word, tag): count / oracle.totals[tag] for (word, tag), count in oracle.emitted.items()}
    )


def test_curly_quotes_make_another_word():
    corpus = [[("n't", "A")], [("n’t", "B")], [("café", "C")]]
    tagger = tagsmith.train(corpus, smoothing="add-one", unknown="ignore")
    assert tagger.tag(["n’t", "n't", "cafe\u0301"]) == ["B", "A", "C"]


def test_the_greedy_add_one_hmm_on_ewt(corpora):
    train, test = (
        list(tagsmith.read(corpora / "ewt" / f"{part}.conllu.xz", "xpos"))
        for part in ("train", "test")
    )
    tagger = tagsmith.train(train, smoothing="add-one", unknown="ignore")
    predicted = tagger.tag_many(test, decoder="greedy")
    accuracy = tagsmith.score([sentence.tags for sentence in test], predicted).accuracy
    assert f"{100 * accuracy:.2f}" == "85.64"


def features(words, tags):
    vector = Counter((f"word[0]={word}", tag) for word, tag in zip(words, tags, strict=True))
    return vector + Counter((f"tag[-1]={previous}", tag) for previous, tag in pairwise(tags))


def score(weights, words, tags):
    return sum(weights[feature] * count for feature, count in features(words, tags).items())


def decode(weights, words, tags):
    """Viterbi's back pointers give ties to the first tag, starting from the last token."""
    paths = (path[::-1] for path in product(tags, repeat=len(words)))
    return list(max(paths, key=lambda path: score(weights, words, path)))


def learn(corpus, epochs):
    """Yields each sentence with the prediction for it and the weights after it."""
    tags, weights = sorted({tag for row in corpus for _, tag in row}), Counter()
    for row in corpus * epochs:
        words, gold = zip(*row, strict=True)
        predicted = decode(weights, words, tags)
        weights.update(features(words, gold))
        weights.subtract(features(words, predicted))
        yield words, gold, predicted, weights


@given(training)
def test_the_perceptron_step_by_step(corpus):
    perceptron = Perceptron(tag for row in corpus for _, tag in row)
    for words, gold, predicted, weights in learn(corpus, 2):
        assert perceptron.feature_vector(words, gold) == features(words, gold)
        assert perceptron.decode(words) == predicted
        perceptron.update(words, gold, predicted)
        assert perceptron.weights == weights


@given(training, st.integers(1, 3), unseen)
def test_the_textbook_perceptron_averages_over_every_sentence(corpus, epochs, words):
    summed = Counter()
    for *_, weights in learn(corpus, epochs):
        summed.update(weights)
    tagger = tagsmith.train(corpus, textbook=True, epochs=epochs)
    found = tagger.nbest(words, 100)
    scores = [score(summed, words, tags) / (epochs * len(corpus)) for tags, _ in found]
    assert len(found) == len(tagger.tags) ** len(words)
    expected = [each - max(scores) for each in scores]
    assert [each - found[0][1] for _, each in found] == pytest.approx(expected, abs=1e-4)
    best = decode(summed, words, tagger.tags)
    assert score(summed, words, tagger.tag(words)) == score(summed, words, best)


def test_the_perceptron_refuses_tags_that_do_not_fit():
    perceptron = Perceptron(["N", "V"])
    assert perceptron.decode([]) == []
    with pytest.raises(TagsmithError, match="no tag X"):
        perceptron.update(["a"], ["X"], ["N"])
    with pytest.raises(TagsmithError, match="1 words but 2 tags"):
        perceptron.feature_vector(["a"], ["N", "V"])


@pytest.mark.parametrize("options", [{"textbook": True}, {"smoothing": "add-one"}])
def test_span_rules_are_not_imposed(options):
    sentence = Sentence(["a", "b", "c"], ["B-X", "I-X", "O"])
    assert tagsmith.train([sentence] * 9, **options).tag(["c", "b"]) == ["O", "I-X"]
