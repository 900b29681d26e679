import pytest
from openpyxl import Workbook

from tagsmith import TagsmithError
from tagsmith.transfer import sheets
from tagsmith.transfer.dictionary import gather
from tagsmith.transfer.tagset import TagReader

TAGS = ["DET", "NOUN", "POS", "PRON", "VERB"]
EXPECTED = {"de": {"DET", "PRON"}, "süht": {"VERB"}}


def read(path, tags=TAGS, encoding="utf-8", tag_map=None):
    return gather({}, path, TagReader(tags, tag_map), encoding)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "de\tDET|PRON\nsüht\tVERB\n"),
        ("a.tsv", "de\tDET\nsüht\tVERB\nde\tPRON\nKind\t\nMann\t_\n"),
        ("a.tsv", "My words\n\nde\tdet, pron\tarticle\nsüht\tverb\tsees\n"),
        ("a.tsv", "1\tde\t70\tDET|PRON\n2\tsüht\t3\tVERB\n"),
        ("a.tsv", "DET|PRON\tde\nVERB\tsüht\n"),
        ("a.txt", "de DET PRON\nsüht VERB\n"),
        ("a.csv", '\ufeffword,tag\r\nde,"DET,PRON"\r\nsüht, Verb \r\n'),
        ("a.csv", "Round 1;;\n;;\nNote;Tag;Word\nx;det/pron;de\n;;\n;VERB;süht\ny;;Kind\n"),
        ("a.csv", ",Word,Guess,Tag 1,Tag 2\n,de,NOUN,DET,PRON\n,süht,NOUN,VERB,\n"),
        ("a.csv", "word,tag\nde,DET | PRON\nword,tag\nsüht,VERB\n"),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read(tmp_path / name) == EXPECTED


def test_a_row_that_looks_like_a_header_is_an_entry_among_entries(tmp_path):
    (tmp_path / "a.tsv").write_text("de\tDET\ntype\tPOS\n'90\tNOUN\n")
    assert read(tmp_path / "a.tsv") == {"de": {"DET"}, "type": {"POS"}, "'90": {"NOUN"}}


def test_tags_that_hold_separators():
    reader = TagReader([",", "NN", "NOUN|Case=Acc,Dat", "NOUN|Case=Nom", "nn"])
    assert reader.read("noun|case=nom") == {"NOUN|Case=Nom"}
    assert reader.read("NOUN|Case=Nom NOUN|Case=Acc,Dat") == {"NOUN|Case=Nom", "NOUN|Case=Acc,Dat"}
    assert reader.read(",|NN") == reader.read(", NN") == {",", "NN"}
    assert reader.read("nn") == {"nn"}


def test_a_tag_map_and_an_encoding(tmp_path):
    (tmp_path / "a.csv").write_bytes("de;art|PRON\nsüht;VVFIN\n".encode("cp1252"))
    tag_map = {"ART": "DET", "VVFIN": "VERB"}
    assert read(tmp_path / "a.csv", encoding="cp1252", tag_map=tag_map) == EXPECTED
    with pytest.raises(TagsmithError, match="--dictionary-encoding"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "word;tag\n\nde;DET\nKind;NUON\n", r"a.csv: row 4, 'Kind'.*nearest is NOUN"),
        ("a.tsv", "de\tDET|PRNO\n", "'PRNO'; the nearest is PRON"),
        ("a.csv", "word,tag\n,DET\n", "row 2 has a tag but no word"),
        ("a.csv", "Wort,Wortart\nde,DET\n", "call its columns word and tag"),
        ("a.txt", "de\nKind\n", "no word has a tag"),
        ("a.xlsx", "de,DET\n", "not a readable .xlsx"),
        ("a.ods", "", "use .xlsx"),
    ],
)
def test_faults_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(TagsmithError, match=message):
        read(tmp_path / name)


def test_a_workbook_with_a_cover_sheet_and_typed_cells(tmp_path, monkeypatch):
    book = Workbook()
    book.active.append(["Notes on this round"])
    sheet = book.create_sheet()
    for row in (
        ["Title"],
        [],
        [None, "Word", "Tag"],
        [None, 7, "det"],
        [None, True, "noun"],
        [None, "=1+1", "verb"],
    ):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == {"7": {"DET"}, "True": {"NOUN"}, "=1+1": {"VERB"}}
    monkeypatch.setattr(sheets, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(TagsmithError, match="unpacks to over"):
        read(tmp_path / "a.xlsx")
