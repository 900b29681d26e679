import pytest

import tagsmith
from tagsmith.english import bundled


@pytest.mark.parametrize("name", ["en", "en-hmm"])
def test_penn_tags(name):
    words = ["The", "cat", "sat", "on", "the", "mat", "."]
    assert tagsmith.load(name).tag(words) == ["DT", "NN", "VBD", "IN", "DT", "NN", "."]


def test_universal_tags():
    assert tagsmith.load("en-upos").tag(["The", "cat", "sat"]) == ["DET", "NOUN", "VERB"]


def test_entities():
    (sentence,) = tagsmith.load("en-ner").tag_text("Adobe opens a new office in College Park")
    assert sentence.tags == ["B-ORG", "O", "O", "O", "O", "O", "B-LOC", "I-LOC"]


@pytest.mark.parametrize("name", bundled.MODELS)
def test_each_loads_once_and_saves_whole(name):
    model = tagsmith.load(name)
    assert tagsmith.load(name) is model
    words = ["Owls", "hoot", "in", "Paris"]
    assert tagsmith.Tagger.from_bytes(model.to_bytes()).tag(words) == model.tag(words)


def test_bundled_data_stays_small():
    sizes = {path.name: path.stat().st_size for path in bundled.DATA.iterdir()}
    assert sum(sizes.values()) < 40e6
    assert sum(sizes.values()) - sizes["en-ner.model"] < 30e6
