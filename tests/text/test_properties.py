"""What holds for any text at all."""

from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

import tagsmith
from tagsmith.text import default_tokenizer

WORDS = "We The it row Dr U.S e.g etc no Fig J n't 's cannot 5 km 1,000 http:// a@b.org www x"
FRAGMENTS = [
    *WORDS.split(),
    *".,!?:;'\"()-/@#&+…’“é\0\ud800\udfff\u0301\u200d\ufe0f👩🇫\u00a0\u2028\u2029",
    *[" ", " ", " ", ". ", ". ", "? ", "\n", "\r", "\r\n", "\n\n", "\n \n", ":-)", "..."],
]
any_character = st.characters(exclude_categories=())
prose = st.lists(st.sampled_from(FRAGMENTS), max_size=50).map("".join)
texts = st.text(any_character) | prose


def encoded(text):
    return text.encode(errors="surrogatepass")


def sentences_of(data, shift=0):
    """Each sentence as the byte ranges of its tokens."""
    (_, starts, ends), bounds, *_ = default_tokenizer().scan(data).batch
    ranges = list(zip((starts + shift).tolist(), (ends + shift).tolist(), strict=True))
    return [ranges[start:end] for start, end in pairwise(bounds)]


@given(texts)
@example("a\0b \ud800x\udfff \ud83d\ude00")
@settings(max_examples=1000)
def test_tokens_are_slices_that_cover_all_but_white_space(text):
    position = 0
    for sentence in tagsmith.tokenize(text):
        assert sentence.words
        for word, (start, end) in zip(sentence.words, sentence.offsets, strict=True):
            assert position <= start < end
            assert word == text[start:end]
            assert word.split() == [word]
            assert not text[position:start].strip()
            position = end
    assert not text[position:].strip()


@given(
    st.binary()
    | st.tuples(prose, st.binary(max_size=3)).map(lambda parts: encoded(parts[0]) + parts[1])
)
@settings(max_examples=300)
def test_any_bytes_give_ascending_ranges_inside_them(data):
    edges = [edge for sentence in sentences_of(data) for token in sentence for edge in token]
    assert [0, *edges, len(data)] == sorted([0, *edges, len(data)])


@given(prose, st.integers(1, 40))
@settings(max_examples=1000)
def test_a_stream_gives_the_sentences_of_the_whole(text, size):
    data = encoded(text)
    streamed, done = [], 0
    for arrived in range(size, len(data), size):
        cut = done + default_tokenizer().cut(data[done:arrived])
        streamed += sentences_of(data[done:cut], done)
        done = cut
    assert streamed + sentences_of(data[done:], done) == sentences_of(data)


def test_a_stream_is_cut_at_a_blank_line_or_else_a_settled_sentence_end():
    cut = default_tokenizer().cut
    assert cut(b"We row. They swim\n\nSo") == len("We row. They swim")
    assert cut(b"We row. They swim and") == len("We row.")
    assert cut(b"We row. Th") == 0


def test_a_nul_joins_nothing_after_it():
    """The NUL that closes the bytes looks the same, and what follows that is not the text's."""
    [sentence] = tagsmith.tokenize("a \0\u20e3")
    assert sentence.words[1] == "\0"
