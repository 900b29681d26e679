"""The entity recipe's own logic, with the teacher's answers written into its cache."""

import json
import random
from importlib import import_module
from pathlib import Path

import pytest

from tagsmith import Sentence


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "recipes")
    return import_module("entities")


def cache_of(folder, answers):
    teacher = import_module("teacher")
    with (folder / f"{teacher.MODEL.replace('/', '--')}.jsonl").open("w") as file:
        for text, shares in answers.items():
            percents = [[each.get(label, 0) for label in teacher.LABELS] for each in shares]
            print(json.dumps([text.split(), percents]), file=file)
    return folder


def test_labels_come_from_truecased_text_and_a_documents_votes(recipe, tmp_path):
    outside = {"O": 100}
    answers = {
        "Zorp sells": [{"B-ORG": 100}, outside],
        "Ask Zorp": [outside, {"B-PER": 52, "B-ORG": 48}],
        "See Quux": [outside, {"B-PER": 52, "B-LOC": 48}],
        "Speak Dutch": [outside, {"B-MISC": 100}],
    }
    texts = {
        "zorp sells": "NNP VBZ",
        "ask Zorp": "VB NNP",
        "see Quux": "VB NNP",
        "speak Dutch": "VB NNP",
        "no names": "DT NNS",
    }
    sentences = [Sentence(text.split(), tags.split(), document=1) for text, tags in texts.items()]
    labelled = recipe.model_labelled(sentences, {}, cache_of(tmp_path, answers))
    assert [each.words for each in labelled] == [each.words for each in sentences]
    assert [each.tags for each in labelled] == [
        ["B-ORG", "O"],
        ["O", "B-ORG"],
        ["O", None],
        ["O", "O"],
        ["O", "O"],
    ]


def test_copies_keep_words_and_tags_aligned(recipe):
    whole = Sentence(
        ["So", ",", "Jo", "rows", "to", "Bern"], ["O", "O", "B-PER", "O", None, "B-LOC"]
    )
    donor = Sentence(["Ann", "Lee", "La", "Paz"], ["B-PER", "I-PER", "B-LOC", "I-LOC"])
    [copy] = recipe.renamed(recipe.clauses([whole]), [donor], random.Random(0))
    assert copy.words == ["Ann", "Lee", "rows", "to", "La", "Paz"]
    assert copy.tags == ["B-PER", "I-PER", "O", None, "B-LOC", "I-LOC"]
