import pytest

import tagsmith
from tagsmith import TagsmithError


def test_the_last_slash_divides_word_from_tag(read):
    assert read("km/h/NN //SYM 1\\/2/CD") == ["km/h/NN //SYM 1/2/CD"]
    assert read("(/( E/np )/)\nIn/in (/( it/pps )/)\n") == ["(/( E/np )/)", "In/in (/( it/pps )/)"]


def test_another_separator(read):
    assert read("a_b_NN c_VB\n", separator="_") == ["a_b/NN c/VB"]


def test_a_word_without_a_tag(read):
    with pytest.raises(TagsmithError, match="line 1: melts#V"):
        read("Ice/N melts#V")
    assert read("Ice/N melts", gaps=True) == ["Ice/N melts/None"]


@pytest.mark.parametrize("name", ["a.POS", "a.pos"])
@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("[ the/DT ice/NN ]\nmelts/VBZ ./.\n======\n", ["the/DT ice/NN melts/VBZ ./."]),
        ("a/DT\nb/NN\n\nc/NN\n======\nd/NN\n", ["a/DT b/NN", "c/NN", "d/NN"]),
        ("Go/VB ./. ''/''\n[ We/PRP ]\ndid/VBD\n", ["Go/VB ./. ''/''", "We/PRP did/VBD"]),
        ("*x*  Copyright  *x*\n======\n[/( a/DT ]/)\n", ["[/( a/DT ]/)"]),
    ],
)
def test_penn_sentences_run_over_lines(read, name, text, sentences):
    assert read(text, name) == sentences


def test_alternatives_are_for_penn_files(file):
    text = "open/JJ|VBN a/Case=Nom|Number=Sing\n"
    [penn] = tagsmith.read(file(text, "a.pos"))
    [other] = tagsmith.read(file(text, "a.txt"))
    assert penn.tags == [{"JJ", "VBN"}, "Case=Nom|Number=Sing"]
    assert other.tags == ["JJ|VBN", "Case=Nom|Number=Sing"]


def test_trees_give_their_leaves_without_traces(read):
    text = "( (S (NP (-NONE- *))\n\xa0 (VB Go) (-LRB- -LRB-) (CD 1\\/2)))"
    text += "(S (NNS-4 owls))\n(S (-NONE- *))"
    assert read(text) == ["Go/VB (/-LRB- 1/2/CD", "owls/NNS"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (N a))\n(S (N b)\n", "line 2: the tree is never closed"),
        ("(S (N a))\n)\n", "line 2: a closing bracket"),
        ("(S (N a)\n(N b c))\n", "line 2: b is not in a leaf"),
    ],
)
def test_bad_trees(read, text, message):
    with pytest.raises(TagsmithError, match=message):
        read(text, "a.mrg")
