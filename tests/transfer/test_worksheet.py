import csv
from pathlib import Path

import pytest
from openpyxl import load_workbook
from pytest import approx

import tagsmith
from tagsmith import TagsmithError

AWKWARD = ["=1+1", "-", "007", "true", "+49", "@home", "1/2", "mar-1", "#N/A", "1e5", "'t"]
AWKWARD += ['"', ",", ";", "a b", "word", "tag", "süht", "'90", "'=x"]


def rows_of(path):
    if path.suffix == ".xlsx":
        return [[cell or "" for cell in row] for row in load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def fill(path, column, values):
    """Type into a column, from the header down."""
    if path.suffix == ".xlsx":
        book = load_workbook(path)
        for line, value in enumerate(values, 1):
            book.active.cell(line, column + 1, value)
        return book.save(path)
    rows = rows_of(path)
    for row, value in zip(rows, values, strict=False):
        row[column : column + 1] = [value]
    with path.open("w", encoding="utf-8", newline="") as file:
        return csv.writer(file, delimiter=";" if path.suffix == ".csv" else "\t").writerows(rows)


@pytest.fixture(params=["xlsx", "csv", "tsv"])
def sheet(request, tmp_path):
    return tmp_path / f"words.{request.param}"


def test_lines(german):
    text = [["das", "Kind", "trinkt", "."], ["Das", "schmeckt", "."], ["das", "Schiff"], ["er"]]
    first, second = tagsmith.worksheet(german, text, top=2)
    assert first[:5] == ("das", 3, approx(0.3), ("DET", "PRON"), ())
    assert first.examples == ("[das] Kind trinkt .", "[Das] schmeckt .", "[das] Schiff")
    assert second[:3] == (".", 2, approx(0.5))


def test_words_stay_text_both_ways(german, sheet):
    tagsmith.worksheet(german, [AWKWARD], sheet)
    if sheet.suffix == ".xlsx":
        cells = load_workbook(sheet).active["A"][1:-2]
        assert [(cell.value, cell.data_type) for cell in cells] == [
            (word, "s") for word in AWKWARD[:-2]
        ]
    else:
        assert [row[0] for row in rows_of(sheet)[1:5]] == ["'=1+1", "-", "'007", "'true"]
    fill(sheet, 4, ["tag", *["verb"] * len(AWKWARD)])
    adopted = tagsmith.adopt(german, [AWKWARD], dictionary=sheet)
    assert adopted.dictionary == dict.fromkeys(AWKWARD, ("VERB",))


def test_a_second_round_keeps_answers_and_notes(german, saxon, sheet):
    tagsmith.worksheet(german, saxon, sheet, top=3)
    fill(sheet, 8, ["note", "", "", "ask Jan"])
    if sheet.suffix == ".csv":
        sheet.write_text(sheet.read_text("utf-8").replace(";", ","), "utf-8")
    fill(sheet, 4, ["tag", "punct", "det|pron"])
    tagsmith.worksheet(german, saxon, sheet, top=1, dictionary={"elsewhere": "NOUN"})
    assert [(row[0], row[4], row[8]) for row in rows_of(sheet)[1:]] == [
        (".", "PUNCT", ""),
        ("de", "DET|PRON", ""),
        ("dat", "", "ask Jan"),
        ("Mann", "", ""),
        ("elsewhere", "NOUN", ""),
    ]


def test_answers_come_from_an_adopted_model(german, saxon):
    adopted = tagsmith.adopt(german, saxon, dictionary={"de": "DET"})
    lines = tagsmith.worksheet(adopted, saxon, top=2)
    assert [(line.word, line.tags) for line in lines] == [(".", ()), ("de", ("DET",)), ("dat", ())]


def test_words_that_no_cell_can_hold_are_left_out(german, sheet):
    lines = tagsmith.worksheet(german, [["a\x01", "ok", "", "b" * 40_000, "\ud800"]], sheet)
    assert [line.word for line in lines] == [row[0] for row in rows_of(sheet)[1:]] == ["ok"]


def test_another_file_is_not_replaced(german, saxon, tmp_path):
    (tmp_path / "thesis.txt").write_text("Chapter\n")
    with pytest.raises(TagsmithError, match="not a worksheet"):
        tagsmith.worksheet(german, saxon, tmp_path / "thesis.txt")
    assert (tmp_path / "thesis.txt").read_text() == "Chapter\n"


def test_commands(run):
    assert run("worksheet de.model nds.txt --top 1").stdout.splitlines()[1].startswith(".\t4\t")
    assert "2 words to label" in run("worksheet de.model nds.txt --top 2 -o words.xlsx").stderr
    fill(Path("words.xlsx"), 4, ["tag", "", "verb"])
    assert "1 in its" in run("adopt de.model nds.txt --dictionary words.xlsx -o nds.model").stderr
    assert tagsmith.load("nds.model").tag(["de", "Mann"])[0] == "VERB"
