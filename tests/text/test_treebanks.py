import runpy
from pathlib import Path

import pytest

import tagsmith

benchmark = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "tokenization.py")


def test_the_scores_count_pieces_with_both_ends_right():
    gold = [["We", "ca", "n't"], ["Go"]]
    words, sentences = benchmark["scores"](gold, [["We", "can't", "Go"]])
    assert (words, sentences) == (pytest.approx(100 * 4 / 7), 0)


@pytest.mark.parametrize(
    ("treebank", "word_floor", "sentence_floor"),
    [("ewt", 98.7, 86), ("gum", 99.4, 92), ("de_gsd", 99, 80)],
)
def test_floors_on_test_sets_rebuilt_as_paragraphs(corpora, treebank, word_floor, sentence_floor):
    text, gold = benchmark["rebuild"](corpora / treebank / "test.conllu.xz")
    predicted = [sentence.words for sentence in tagsmith.tokenize(text)]
    words, sentences = benchmark["scores"](gold, predicted)
    assert words >= word_floor
    assert sentences >= sentence_floor
