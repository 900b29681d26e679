import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagsmith
from tagsmith import Sentence, TagsmithError
from tagsmith.core.spans import Scheme, find_spans
from tagsmith.formats.convert import convert
from tagsmith.formats.options import FORMATS
from tagsmith.formats.problems import Check
from tagsmith.formats.stream import Target

AWKWARD = st.sampled_from(
    [
        *"#_\"'=-,;/\\()[]|{12 \ufeff\xa0\u2028\0",
        *("", "#rain", '""', '"a"', "'=", "=1+1", "--", "\\/", "1/2", "=====", "007", "1-2", "*x*"),
        *("word", "tag", "text", "id", "sentence", "sep=;", "-DOCSTART-", "-LRB-"),
        *("a b", "# a", "a\tb", "a\nb"),
    ]
)
PLAIN_WORDS = st.text(st.characters(categories=["L", "N", "M"]), min_size=1, max_size=8)
WORDS = AWKWARD | PLAIN_WORDS | st.text(max_size=4)
TAGS = st.sampled_from(["NN", "VBZ", "PRP$", ",", ".", "''", "B-X", "O", "A=b|C=d", "É", None])
NAMES = ["a.conllu", "a.tsv", "a.csv", "a.slashed", "a.mrg", "a.jsonl"]


def corpora_of(words):
    pairs = st.lists(st.tuples(words, TAGS), min_size=1, max_size=6)
    return st.lists(
        pairs.map(lambda row: Sentence(*zip(*row, strict=True))), min_size=1, max_size=4
    )


def round_trip(sentences, name):
    """What is read back, or None if writing refused."""
    format = {"a.slashed": "slashed", "a.tok": "lines", "a.tsv": "columns"}.get(name)
    column = "xpos" if name == "a.conllu" else None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        try:
            tagsmith.write(sentences, path, format, column=column)
        except TagsmithError:
            return None
        return list(tagsmith.read(path, column, format=format))


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=40)
@given(corpora_of(PLAIN_WORDS))
def test_ordinary_words_come_back(name, sentences):
    assert round_trip(sentences, name) == sentences


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=150)
@given(corpora_of(WORDS))
def test_any_words_come_back_or_are_refused_when_written(name, sentences):
    result = round_trip(sentences, name)
    if result is not None or name == "a.jsonl":
        # CoNLL-U spells an empty word `_`, and in trees `-LRB-` is a bracket.
        respelt = {"a.conllu": {"": "_"}, "a.mrg": {"-LRB-": "("}}.get(name, {})
        words = [[respelt.get(word, word) for word in one.words] for one in sentences]
        assert result == [
            Sentence(*pair) for pair in zip(words, (s.tags for s in sentences), strict=True)
        ]


@given(corpora_of(WORDS))
def test_lines_come_back(sentences):
    result = round_trip(sentences, "a.tok")
    assert result is None or [one.words for one in result] == [one.words for one in sentences]


def test_json_takes_lone_surrogates_and_alternatives():
    sentences = [Sentence(["\ud800", "b"], [frozenset({"A", "B"}), "A|B"])]
    assert round_trip(sentences, "a.jsonl") == sentences


@pytest.mark.parametrize("name", NAMES[:-1])
def test_other_formats_refuse_lone_surrogates(name):
    assert round_trip([Sentence(["\ud800"], ["X"])], name) is None


@pytest.mark.parametrize("name", [*NAMES, "a.pos", "a.tsv.gz", "a.conllu.xz", "a.jsonl.bz2"])
def test_chunks_do_not_show(tmp_path, small_chunks, name):
    sentences = [
        Sentence(["wörd"] * (1 + n * n % 47), ["NN"] * (1 + n * n % 47)) for n in range(90)
    ]
    tagsmith.write(sentences, tmp_path / name, "slashed" if name == "a.slashed" else None)
    assert list(tagsmith.read(tmp_path / name, "xpos" if "conllu" in name else None)) == sentences


@pytest.mark.parametrize("name", ["a.conllu", "a.tsv", "a.jsonl"])
def test_documents_of_entities_come_back(tmp_path, small_chunks, name):
    sentences = [Sentence(["Oslo", "is"], ["B-LOC", "O"], document=n // 7) for n in range(70)]
    tagsmith.write(sentences, tmp_path / name)
    documents = [sentence.document for sentence in tagsmith.read(tmp_path / name)]
    assert [documents.index(document) for document in documents] == [n // 7 * 7 for n in range(70)]


@pytest.mark.parametrize("scheme", [scheme for scheme in Scheme if scheme is not Scheme.IO])
def test_schemes_keep_the_spans_and_every_other_byte(run, file, scheme):
    text = "-DOCSTART- O\r\n\r\na  I-ORG\r\nb  B-ORG\r\nc  I-ORG\r\nd  O\r\ne  I-LOC\r\nf  _"
    path = file(text)
    run("convert", path, "--scheme", scheme.name.lower(), "-o", path)
    [sentence] = tagsmith.read(path)
    assert find_spans(sentence.tags) == [("ORG", 0, 1), ("ORG", 1, 3), ("LOC", 4, 5)]
    assert sentence.tags[:-1] == scheme.encode(find_spans(sentence.tags), 5)
    assert run("convert", path, "--scheme", "iob1").stdout_bytes == text.encode()


def test_only_spans_have_a_scheme(run, file):
    result = run("convert", file("a\tO\nb\tNN\n"), "--scheme", "bio", status=1)
    assert "line 2: NN is not a span tag" in result.stderr


PIECES = st.sampled_from(
    [
        *(bytes([byte]) for byte in b'\t\n\r ,;"#1()}\xff'),
        *(b"\n\n", b"1-2", b"\t_" * 8, b"a/B", b"word", b"tag", b"-DOCSTART-", b"\xc3\xa9"),
        *(b'{"text": "a"', b"====="),
    ]
)


@pytest.mark.parametrize("format", [None, *FORMATS])
@settings(max_examples=120)
@given(
    st.lists(PIECES | st.binary(max_size=2), max_size=30).map(b"".join), st.sampled_from(FORMATS)
)
def test_any_bytes_are_read_or_refused(format, data, to):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a").write_bytes(data)
        corpus = tagsmith.read(Path(folder, "a"), format=format)
        problems = list(map(str, Check(corpus)))
        try:
            assert all(sentence.words for sentence in corpus)
        except TagsmithError as error:
            assert str(error) in problems
            return
        try:
            convert(corpus, Target(Path(folder, "b"), to))
        except TagsmithError as error:
            assert "jsonl" in str(error) or "--to" in str(error)
