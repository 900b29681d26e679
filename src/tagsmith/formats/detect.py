"""Finds out a file's format from its name and its first lines."""

import re
from collections.abc import Sequence

from tagsmith.formats.dialect import SPACES, Dialect, find_dialect, sample_lines, usual_width
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import suffix_of

CERTAIN_SUFFIXES = {
    ".conllu": "conllu",
    ".csv": "columns",
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".mrg": "trees",
}
LIKELY_SUFFIXES = {
    **dict.fromkeys((".tsv", ".tab", ".tag", ".conll", ".conllup", ".vrt"), "columns"),
    **dict.fromkeys((".iob", ".iob1", ".iob2", ".bio", ".bioes", ".bmes"), "columns"),
    **dict.fromkeys((".ptb", ".tree", ".trees", ".psd"), "trees"),
    ".pos": "slashed",
    ".tok": "lines",
}
NOT_TEXT = {".tar", ".tgz", ".zip", ".pdf", ".model", ".xlsx", ".xls", ".ods", ".docx"}

_SAMPLE_BYTES = 1 << 14
_CONLLU_ROW = re.compile(r'"?\d+([-.]\d+)?"?(\t[^\t]*){9}')
_TREE = re.compile(r"\s*\(\s*[^\s()]*\s*(\(\s*[^\s()]*\s*)+[^\s()]+\s+[^\s()]+\s*\)")
_PENN_MARKUP = re.compile(r"[\[\]]|={3,}")
_SPAN_TAG = re.compile(r"[BIESLU]-\S+")
_SENTENCE_END = re.compile(r"\w[.!?]$")
_WORD_AND_MARK = re.compile(r".*[^\W\d]{4}[.!?,]|.*[。，]\w.*|.{40,}")


def format_of_name(name: str) -> str | None:
    suffix = suffix_of(name)
    return CERTAIN_SUFFIXES.get(suffix) or LIKELY_SUFFIXES.get(suffix)


def detect_format(name: str, head: bytes, options: ReadOptions) -> str:
    """The format that the file plainly has; failing that, it is raw text."""
    suffix = suffix_of(name)
    if suffix in CERTAIN_SUFFIXES:
        return CERTAIN_SUFFIXES[suffix]
    sample = head[:_SAMPLE_BYTES]
    if len(head) > _SAMPLE_BYTES and b"\n" in sample:
        sample = sample[: sample.rfind(b"\n")]
    text = re.sub(r"(?m)^\*x\*.*", "", sample.decode(errors="replace"))
    lines = sample_lines(text)
    named = LIKELY_SUFFIXES.get(suffix)
    cautious = options.prefer_text and not named
    if _is_conllu(lines, text):
        return "conllu"
    if named == "lines":
        return named
    if re.match(r'\s*\{\s*"[^"]*"\s*:', text):
        return "jsonl"
    if _is_slashed(lines, options.separator or "/", cautious=cautious or named == "columns"):
        return "slashed"
    if _TREE.match(text):
        return "trees"
    asks_for_columns = (options.word_column, options.sentence_column, options.header) != (None,) * 3
    if asks_for_columns or _is_columns(lines, text, options, cautious=cautious):
        return "columns"
    return named or "text"


def _is_conllu(lines: Sequence[str], text: str) -> bool:
    rows = [line.rstrip("\t ") for line in lines if not line.lstrip('"').startswith("#")]
    matching = [row for row in rows if _CONLLU_ROW.match(row)]
    if not rows or 2 * len(matching) < len(rows) or "# global.columns" in text[:2000]:
        return False
    # Other corpora also have an index and nine more columns, but no HEAD in the seventh.
    return all(re.fullmatch(r'"?(\d+|_|)"?', row.split("\t")[6]) for row in matching)


def _is_slashed(lines: Sequence[str], separator: str, *, cautious: bool) -> bool:
    items = [item for line in lines for item in line.split() if not _PENN_MARKUP.fullmatch(item)]
    parts = [item.rpartition(separator) for item in items[:400] if "://" not in item[:9]]
    tags = [tag for word, _, tag in parts if word and tag and not tag[0].isdigit()]
    share = len(tags) / max(len(parts), 1)
    if not separator.isspace() and share > 0.8 and len(tags) >= (3 if cautious else 2):
        return True
    # Half of a column file's items may be like this too, but it has one tag on each line.
    capitals = sum(tag.isupper() or tag == "_" for tag in tags)
    return (
        not cautious and capitals > 0 and share >= 0.5 and not any("\t" in x.strip() for x in lines)
    )


def _is_columns(lines: Sequence[str], text: str, options: ReadOptions, *, cautious: bool) -> bool:
    if re.search(r"(?m)^(-DOCSTART-|# global\.columns =)", text):
        return True
    separator = options.separator if len(options.separator or "") == 1 else None
    dialect = find_dialect(text, "", separator)
    lines = [line for line in lines if any(dialect.split(line))]
    width, share = usual_width(lines, dialect)
    rows = [cells for cells in map(dialect.split, lines) if len(cells) == width]
    if options.gaps and dialect.separator == "\t":
        return all(" " not in line for line in lines)
    if not rows:
        return False
    if not any(cell for cells in rows for cell in cells[1:]):
        return share > 0.9 and _is_word_list([cells[0] for cells in rows], cautious=cautious)
    if not all(cells[0] for cells in rows) and dialect.separator == "\t" and width == 2:
        rows = [cells for cells in rows if cells[0]]  # indented prose has no first cell
        share *= len(rows) / len(lines)
    if cautious and len(rows) < 2:
        return dialect.separator == "\t" and share == 1 and " " not in lines[0]
    return share >= 0.5 and _has_tag_column(rows, dialect, share, cautious=cautious)


def _is_word_list(words: Sequence[str], *, cautious: bool) -> bool:
    """Whether lines without spaces are tokens, and not short remarks or unspaced prose."""
    prose = sum(bool(_WORD_AND_MARK.fullmatch(word)) or " " in word for word in words)
    return len(words) >= (3 if cautious else 2) and prose <= 0.2 * len(words)


def _has_tag_column(
    rows: list[list[str]], dialect: Dialect, share: float, *, cautious: bool
) -> bool:
    """Whether the cells are single words, and those of some column look like tags."""
    cells = [cell for row in rows for cell in row]
    if sum(cell.count(" ") for cell in cells) > max(len(cells) // 2, 3):
        return False
    if dialect.separator == "\t" and share > 0.8:
        return True
    if cautious and dialect.separator == SPACES and len(rows) < 3 and len(rows[0]) > 4:
        return False
    words, *columns = zip(*rows, strict=True)
    shouts = cautious and "".join(words).isupper()
    for column in columns:
        spans = sum(bool(_SPAN_TAG.fullmatch(cell)) or cell == "O" for cell in column)
        capitals = sum(cell.isupper() and cell[-1] not in ".!?," for cell in column) * (not shouts)
        coded, marks = max(spans, capitals), sum(not any(map(str.isalpha, cell)) for cell in column)
        if coded and coded >= marks and coded + marks >= 0.6 * len(column):
            return True
        stops = sum(bool(_SENTENCE_END.search(cell)) for cell in column)
        most = min(0.8 * len(column), len(set(words)) / 2 if cautious else len(column))
        repeats = (
            len(column) >= 5 and 1 < len(set(column)) <= most and marks + stops < len(column) / 2
        )
        if repeats and share > 0.9 and (len(rows[0]) <= 3 or len(rows) > 30):
            return True
    # Text seldom has the same few words on every line.
    return not cautious and share == 1 and len(rows[0]) == 2 and len(rows) > 1 and _no_prose(cells)


def _no_prose(cells: Sequence[str]) -> bool:
    return not any(
        _WORD_AND_MARK.fullmatch(cell) or _SENTENCE_END.search(cell) for cell in cells[1::2]
    )
