"""The tables that tagging adds up from, against plain sums of the saved weights."""

from dataclasses import replace

import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence, Tagger
from tagsmith.core.sparse import Sparse
from tagsmith.features._weights import WeightTable
from tagsmith.model import _worker

EVERY_KIND = [
    *("ngrams3[0]", "suffix2[-7]", "shape[4]", "shape[-3]+lower[0]", "context[0]+case[0]"),
    *("mention.lower[-1]", "mention.ngrams3[1]", "mention.vector4[2]"),
    *("sentence.lower[0]", "sentence.vector6[0]"),
]


@pytest.mark.parametrize("width", [8, 56, 104, 400])
def test_the_table_gives_back_rows_of_every_length(width):
    draw = np.random.default_rng(width)
    lengths = np.repeat(np.arange(width + 1), 3)
    dense = draw.normal(size=(len(lengths), width)).astype(np.float32)
    dense *= draw.permuted(np.arange(width) < lengths[:, None], axis=1)
    keys, unknown = draw.integers(1, 1 << 64, (2, len(dense)), np.uint64)
    table = WeightTable(keys, Sparse.from_dense(dense), width)
    assert np.array_equal([table.row(key) for key in keys], dense)
    assert not np.any([table.row(key) for key in (0, *unknown)])


@pytest.fixture(scope="module")
def tagger(stories):
    """Two tags, whose log odds at a token are the sum of its features."""
    draw = np.random.default_rng(0)
    sentences = [
        Sentence(one.words * 2, ["AB"[tag == "PROPN"] for tag in one.tags * 2])
        for one in stories(300)
    ]
    vectors = {word: draw.normal(size=22) for one in sentences for word in one.words}
    trained = tagsmith.train(sentences, vectors=vectors, templates=EVERY_KIND, epochs=1)
    weights = trained.parameters.weights
    weights = replace(weights, links=0 * weights.links, sharpness=0.2)
    return Tagger(replace(trained.parameters, weights=weights))


@pytest.mark.parametrize("sentences", [4, 9, 40])
def test_folded_sums_equal_the_listed_features(tagger, stories, sentences):
    words = [word for one in stories(sentences) * 2 for word in one.words]  # so that names recur
    names = set()
    for found in tagger.explain(words, top=1000):
        odds = np.log(found.probability / (1 - found.probability))
        assert sum(lead for _, lead in found.features) == pytest.approx(odds, abs=0.003)
        names.update(name for name, _ in found.features)
    assert {"mention.vector4[2]", "sentence.vector6[0]", "vector128[0]"} <= names


def test_emptying_the_caches_forgets_the_folds_of_mentions_too(tagger, stories, monkeypatch):
    sentences = [Sentence(one.words * 2, document=one.document) for one in stories(300)]
    expected = [sure.tolist() for _, sure in tagger.confidences(sentences)]
    monkeypatch.setattr(_worker, "_CACHE_BYTES", 5_000)
    cramped = Tagger(tagger.parameters)
    assert [sure.tolist() for _, sure in cramped.confidences(sentences)] == expected


@pytest.mark.parametrize("name", ["en", "en-hmm", "en-ner"])
def test_the_default_search_finds_the_best_path(corpora, name):
    sentences = list(tagsmith.read(corpora / "ewt" / "dev.conllu.xz"))
    model = tagsmith.load(name)
    exact = model.tag_many(sentences, decoder="exhaustive")
    assert model.tag_many(sentences) == exact
    # The likeliest path of a wide search shares neither the bound nor the guesses of these two.
    for one in sentences[::10]:
        [(best, _)] = model.nbest(one.words, 1)
        assert model.tag(one.words) == best


def test_vectors_longer_than_any_template_stay_within_their_buffer(tagger, stories):
    plan, sentences = tagger.parameters.plan, stories(20)
    # Only a forged file has such vectors. The templates get weights of 0 for their new inputs.
    vectors = replace(
        plan.vectors,
        codes=np.pad(plan.vectors.codes, [(0, 0), (0, 2000)], constant_values=0x77),
        scales=np.pad(plan.vectors.scales, (0, 4000)),
    )
    longer = replace(plan, vectors=vectors)
    weights = tagger.parameters.weights
    matrix = np.zeros((longer.vector_inputs, weights.vector_weights.shape[1]), np.float32)
    for (*_, old, size), (*_, new, _) in zip(plan.vector_terms, longer.vector_terms, strict=True):
        matrix[new : new + size] = weights.vector_weights[old : old + size]
    weights = replace(weights, vector_weights=matrix)
    forged = Tagger(replace(tagger.parameters, plan=longer, weights=weights))
    assert forged.tag_many(sentences) == tagger.tag_many(sentences)
