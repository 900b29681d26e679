"""What Spark's workers do to each batch, without Spark."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagsmith

pa = pytest.importorskip("pyarrow", reason="needs PyArrow: install the spark extra")

from tagsmith.integrations.arrow import tag_texts, tag_tokens

PIECES = ["the", "Bako", "run", ".", "Dr.", " ", "\n", "\r", "\n\n", "“", ")", "é", "🦉", "\ufeff"]
TEXTS = st.none() | st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.fixture(scope="module")
def model(entity_stories):
    return tagsmith.train(entity_stories(50))


@given(st.lists(st.none() | st.lists(st.sampled_from(PIECES) | st.text())), st.integers(0, 2))
def test_word_lists_get_the_librarys_tags(model, rows, skipped):
    column = pa.array(rows, pa.list_(pa.string()))[skipped:]
    expected = [None if row is None else model.tag(row) for row in rows[skipped:]]
    assert tag_tokens(model, column).to_pylist() == expected


@given(st.lists(TEXTS), st.integers(0, 2))
def test_each_text_is_tagged_as_if_alone(model, rows, skipped):
    def tokens(text):
        return [
            {"word": word, "tag": tag, "start": start, "end": end, "sentence": number}
            for number, one in enumerate(model.tag_text(text))
            for word, tag, (start, end) in zip(one.words, one.tags, one.offsets, strict=True)
        ]

    expected = [None if row is None else tokens(row) for row in rows[skipped:]]
    assert tag_texts(model, pa.array(rows, pa.string())[skipped:]).to_pylist() == expected


def test_input_columns_reach_the_model(entity_stories):
    model, gold = tagsmith.train(entity_stories(20), inputs=["upos"]), entity_stories(10, 1)
    words = pa.array([one.words for one in gold])
    upos = pa.array([one.columns["upos"] for one in gold])
    expected = [model.tag(one.words, inputs=[one.columns["upos"]]) for one in gold]
    assert tag_tokens(model, words, [upos]).to_pylist() == expected
    with pytest.raises(tagsmith.TagsmithError, match="one value for each word"):
        tag_tokens(model, words, [pa.array([["NOUN"]] * 10)])
