from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagsmith.core.spans import Scheme, SpanReader, are_span_tags, detect_scheme, find_spans


def pairs_of(*sentences):
    return Counter(pair for tags in sentences for pair in pairwise([None, *tags.split(), None]))


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("I-ORG B-ORG I-ORG O I-LOC", [("ORG", 0, 1), ("ORG", 1, 3), ("LOC", 4, 5)]),
        ("O B I B O", [("", 1, 3), ("", 3, 4)]),
        ("B-car-part I-body-part", [("car-part", 0, 1), ("body-part", 1, 2)]),
        ("B-D L-D U-D I-D", [("D", 0, 2), ("D", 2, 3), ("D", 3, 4)]),
        ("OBJ SCONJ INTJ", []),
    ],
)
def test_spans_are_read_as_conlleval_reads_them(tags, spans):
    assert find_spans(tags.split()) == spans


def test_unannotated_tokens_are_outside():
    assert find_spans(["B-X", None, "I-X", frozenset({"I-X", "O"})]) == [("X", 0, 1), ("X", 2, 3)]


@pytest.mark.parametrize(
    "tags", ["O", "B I O", "I O", "B I", "B I E S", "I-PER O", "S-X", "O B-X I-X B-Y I-Y 0"]
)
def test_span_tag_sets(tags):
    assert are_span_tags(tags.split())


@pytest.mark.parametrize(
    "tags",
    ["", "OBJ SCONJ INTJ", "N V I O B", "S O", "U L O", "B", "A B", "N V E-N S", "O|O B-NP|B-PER"],
)
def test_plain_tag_sets(tags):
    assert not are_span_tags(tags.split())
    assert detect_scheme(pairs_of(tags)) is None


@pytest.mark.parametrize("scheme", Scheme)
def test_legal_sequences_are_exactly_those_that_encode_writes(scheme):
    tags = ["O", *(f"{prefix}-{kind}" for prefix in "BIESLU" for kind in "XY")]
    for sequence in product(tags, repeat=3):
        legal = all(scheme.allows(*pair) for pair in pairwise([None, *sequence, None]))
        assert legal == (scheme.encode(find_spans(sequence), 3) == list(sequence))


@pytest.mark.parametrize("scheme", Scheme)
@pytest.mark.parametrize("kind", ["PER", ""])
def test_each_scheme_is_detected(scheme, kind):
    tags = scheme.encode([(kind, 0, 3), (kind, 3, 4), (kind, 5, 7)], 8)
    assert detect_scheme(pairs_of(" ".join(tags))) is scheme


def test_a_few_slips_do_not_change_the_scheme():
    assert detect_scheme(pairs_of(*["B-X I-X O"] * 50, "O I-X", "B-X E-X")) is Scheme.IOB2
    assert detect_scheme(pairs_of(*["I-X I-X O"] * 50, "I-X B-X", "O B-X")) is Scheme.IOB1


def test_tags_that_no_scheme_writes_back_have_none():
    assert detect_scheme(pairs_of("I-X E-X O E-X")) is None
    assert detect_scheme(pairs_of("B-X I-X B-Y I-Y O 0")) is None


def test_scheme_names():
    assert Scheme.parse("bio") is Scheme.IOB2
    with pytest.raises(ValueError, match="BILOU"):
        Scheme.parse("BMES")


TAGS = ["O", "B-X", "I-X", "E-X", "S-X", "B-Y", "I-Y", "L-Y", "U-Y"]


@given(st.lists(st.lists(st.integers(0, len(TAGS) - 1), max_size=6), max_size=5))
def test_a_corpus_has_the_spans_of_its_sentences(sentences):
    bounds = np.cumsum([0, *map(len, sentences)])
    reader = SpanReader(TAGS)
    found = reader.find(np.array([tag for tags in sentences for tag in tags], int), bounds)
    assert [(reader.types[kind], start, end) for kind, start, end in zip(*found, strict=True)] == [
        (kind, first + start, first + end)
        for first, tags in zip(bounds, sentences, strict=False)
        for kind, start, end in find_spans(TAGS[tag] for tag in tags)
    ]
