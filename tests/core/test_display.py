import re

from tagsmith import Sentence
from tagsmith.core.display import SHOWN_TOKENS, Sentences


def visible(html):
    return re.sub("<[^>]*>", " ", html).split()


def test_plain_tags_follow_their_words_and_keep_their_colour():
    tags = ["N", frozenset({"V", "A"}), "N", None]
    html = Sentence(["Owls", "hunt", "mice", "."], tags)._repr_html_()
    assert visible(html) == ["Owls", "N", "hunt", "A|V", "mice", "N", ".", "_"]
    noun, other, same_noun, _ = re.findall(r"hsla\((\d+)", html)
    assert noun == same_noun != other


def test_spans_are_highlighted_with_their_probability():
    tags = ["O", "B-LOC", "I-LOC", "O"]
    html = Sentence(["in", "La", "Paz", "."], tags, span_probabilities=[0.87])._repr_html_()
    assert visible(html) == ["in", "La", "Paz", "LOC", "87%", "."]
    assert visible(re.search("<mark.*</mark>", html)[0]) == ["La", "Paz", "LOC", "87%"]


def test_corpus_text_stays_text():
    for tag in ("<u>", "B-<u>", None):
        html = Sentence(["<script>"], [tag])._repr_html_()
        assert "&lt;script&gt;" in html
        assert "<script>" not in html
        assert "<u>" not in html


def test_a_huge_sentence_is_cut_short():
    size = SHOWN_TOKENS + 5
    html = Sentence(["a"] * size, ["B-X"] * size)._repr_html_()
    assert html.count("<mark") == SHOWN_TOKENS
    assert "5 more words" in html


def test_a_list_of_sentences_shows_its_first_hundred():
    page = Sentences([Sentence(["Owls"], ["NNS"])] * 103)._repr_html_()
    assert page.count("Owls") == 100
    assert "3 more sentences" in page
