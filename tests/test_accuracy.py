"""Accuracy floors on real corpora, a little under the figures of docs/accuracy.md."""

import pytest

import tagsmith


def read(corpora, name, split, **options):
    return tagsmith.read(next((corpora / name).glob(f"{split}.*")), **options)


@pytest.mark.parametrize(
    ("name", "column", "train", "options", "floor"),
    [
        ("ewt", "xpos", "train", {}, 0.949),
        ("ewt", "upos", "train", {}, 0.953),
        ("ewt", "xpos", "train", {"algorithm": "perceptron"}, 0.947),
        ("ewt", "xpos", "train", {"algorithm": "hmm"}, 0.927),
        ("conll2003", None, "train", {}, 0.882),
        ("conll2003", None, "train", {"vectors": "en"}, 0.897),
        ("conll2000", None, "train", {"inputs": "1", "vectors": "en"}, 0.944),
        ("bc2gm", None, "train", {}, 0.763),
        ("rem", "1+2", "dev", {}, 0.822),
        ("rem", "1+2", "train", {"algorithm": "hmm"}, 0.805),
        ("fi_tdt", "upos+feats", "dev", {}, 0.82),
    ],
)
def test_trained_models_reach_their_floor_after_saving(
    corpora, tmp_path, name, column, train, options, floor
):
    tagsmith.train(read(corpora, name, train, column=column), **options).save(tmp_path / "model")
    scores = tagsmith.evaluate(
        tagsmith.load(tmp_path / "model"), read(corpora, name, "test", column=column)
    )
    assert scores.headline >= floor


@pytest.mark.parametrize(
    ("model", "name", "column", "floor"),
    [
        ("en", "ewt", "xpos", 0.957),
        ("en", "gum", "xpos", 0.967),
        ("en-upos", "ewt", "upos", 0.96),
        ("en-hmm", "ewt", "xpos", 0.932),
        ("en-ner", "uner_ewt", 2, 0.75),
    ],
)
def test_bundled_models_reach_their_floor(corpora, model, name, column, floor):
    gold = read(corpora, name, "test", column=column)
    assert tagsmith.evaluate(tagsmith.load(model), gold).headline >= floor


@pytest.mark.parametrize("name", ["conll2003", "bc2gm"])
def test_entity_probabilities_are_calibrated_by_default(corpora, name):
    model = tagsmith.train(read(corpora, name, "train"))
    found = tagsmith.calibration(model, read(corpora, name, "dev"))
    assert found.spans.error < 0.03
    assert found.tokens.error < 0.03
