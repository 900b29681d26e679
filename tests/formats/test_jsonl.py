import json

import pytest

import tagsmith
from tagsmith import TagsmithError

TEXT = "Visit New York."
VISIT = ["Visit/O New/B-LOC York/I-LOC ./O"]
WORDS = ["Visit", "New", "York", "."]


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


@pytest.mark.parametrize(
    "record",
    [
        {"words": WORDS, "tags": ["O", "B-LOC", "I-LOC", "O"]},
        {"id": 1, "tokens": WORDS, "ner_tags": ["O", "B-LOC", "I-LOC", "O"]},
        {"text": TEXT, "spans": [{"start": 6, "end": 14, "label": "LOC"}]},
        {"text": TEXT, "spans": [{"start": 5, "end": 14, "type": "LOC"}]},
        {"text": TEXT, "label": [[6, 14, "LOC"]]},
        {"text": TEXT, "labels": [[6, 14, "LOC"]]},
        {"text": TEXT, "entities": [{"start_offset": 6, "end_offset": 14, "label": "LOC"}]},
        {"text": TEXT, "tokens": WORDS, "entities": [[6, 14, "LOC"]]},
    ],
)
def test_the_shapes_that_tools_write(read, record):
    assert read(lines(record)) == VISIT


def test_a_text_is_a_document_whose_spans_hold_sentences_together(file):
    text = "We saw it. Help! It Is Me was on. Then 🦉 left."
    record = {"text": text, "spans": [[11, 25, "FILM"], [39, 40, "BIRD"]]}
    *sentences, other = tagsmith.read(file(lines(record, {"text": "No.", "spans": []})))
    assert [[span.text for span in one.spans] for one in sentences] == [
        [],
        ["Help! It Is Me"],
        ["🦉"],
    ]
    assert {one.document for one in sentences} - {other.document} == {sentences[0].document}
    assert other.tags == ["O", "O"]


def test_a_span_that_misses_token_edges_is_reported_or_widened(read):
    text = "\n" + lines({"text": TEXT, "spans": [[7, 12, "LOC"]]})
    with pytest.raises(TagsmithError, match=r"line 2: .*'ew Yo' misses token edges.*'New York'"):
        read(text)
    assert read(text, widen_spans=True) == VISIT


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"words": ["a"]', "not one JSON object"),
        ("[" * 100_000, "not one JSON object"),
        ("[1]", "must be a JSON object"),
        ('{"id": 1}', "needs"),
        ('{"words": "a", "spans": []}', "list of strings"),
        ('{"text": "a b", "spans": [[0, 3, "X"], [2, 3, "Y"]]}', "overlaps"),
        ('{"text": "a b", "spans": [[0, 9, "X"]]}', "not within"),
        ('{"text": "a b", "spans": [[1, 2, "X"]]}', "holds no word"),
        ('{"text": "a b", "spans": [{"start": 0}]}', "needs a start, an end and a label"),
        ('{"text": "a", "words": ["a"], "offsets": [[1, 0]]}', "offsets"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_records(read, line, message):
    with pytest.raises(TagsmithError, match=f"line 2: .*{message}"):
        read(lines({"text": "a", "spans": []}) + line, "a.jsonl")


def test_tags_must_match_the_words(read):
    with pytest.raises(TagsmithError, match=r"line 1: .*each of the 2 words"):
        read(lines({"words": ["a", "b"], "tags": ["X"]}))


def test_tags_are_found_beyond_the_first_chunk(read, small_chunks):
    assert read(lines({"id": "x" * 5000, "words": ["a"], "tags": ["X"]})) == ["a/X"]
    text = lines(*[{"text": "No."}] * 200, {"text": TEXT, "spans": [[6, 14, "LOC"]]})
    with pytest.raises(TagsmithError, match=r"line 201: .*-c spans"):
        read(text)
    assert read(text, column="spans")[-1:] == VISIT


def test_any_list_is_a_column(read):
    text = lines({"tokens": ["a", "b"], "pos": [3, None], "case": ["Nom", "Acc"]})
    assert read(text) == ["a/3 b/None"]
    assert read(text, column="pos+case") == ["a/3|Nom b/_|Acc"]
    with pytest.raises(TagsmithError, match="no list ner; the records have pos, case"):
        read(text, column="ner")


def test_spans_are_written_with_character_offsets(run, file):
    record = json.loads(
        run("convert", file("Ñu\tO\nLa\tB-LOC\nPaz\tI-LOC\n"), "--to", "jsonl").stdout
    )
    assert record == {
        "text": "Ñu La Paz",
        "words": ["Ñu", "La", "Paz"],
        "offsets": [[0, 2], [3, 5], [6, 9]],
        "tags": ["O", "B-LOC", "I-LOC"],
        "spans": [{"start": 3, "end": 9, "label": "LOC", "text": "La Paz"}],
    }


def test_raw_text_keeps_its_places(run, file, small_chunks):
    text = "  Gö to\n Bern.  Go.\n\n" * 100
    records = [
        json.loads(line) for line in run("convert", file(text), "--to", "jsonl").stdout.splitlines()
    ]
    assert len(records) == 200
    for record in records:
        assert text.startswith(record["text"], record["start"])
        assert [record["text"][start:end] for start, end in record["offsets"]] == record["words"]
    for sentence in tagsmith.read(file(text)):
        assert [text[start:end] for start, end in sentence.offsets] == sentence.words


def test_a_second_list_of_spans_may_be_empty(read):
    record = '{"text": "Owls hoot", "spans": [], "spans2": []}'
    assert read(record, "a.jsonl", column="spans2") == ["Owls/O hoot/O"]
