"""CoNLL-U: a column file with ten named columns, word IDs and `KEY=value` pairs in MISC."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from tagsmith.core.batch import Strings
from tagsmith.core.sentence import BLANK, Column, Tag
from tagsmith.core.spans import OUTSIDE, are_span_tags
from tagsmith.formats._cells import find_attribute
from tagsmith.formats.columns import ColumnsBlock, ColumnsReader, Edit
from tagsmith.formats.dialect import find_dialect, sample_lines
from tagsmith.formats.layout import Layout
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import Choice, Flags, decode, encode, equals
from tagsmith.formats.tag_cells import escaped, new_column_names
from tagsmith.formats.tags import Layer, Texts, parts_of, per_tag_set, plain_tags

NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
MISC = NAMES.index("misc")
SPAN_COLUMN = "misc:NER"

_UNIVERSAL_TAGS = re.compile(
    "ADJ|AD[PV]|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
)
_NOT_A_WORD = re.compile(rb"^\d+[-.]\d+\t[^\r\n]*[^\t\r\n]", re.MULTILINE)
_TEXT_COMMENT = re.compile(rb"^# text ?= ?([^\r\n]*)", re.MULTILINE)


def attribute_key(part: str) -> str | None:
    """`NER` for `misc:NER`."""
    name, _, key = part.strip().partition(":")
    return key if name.lower() == "misc" and key else None


@per_tag_set
def conllu_column(column: str | None, tags: tuple[Tag, ...]) -> str:
    """The CoNLL-U column for tags that were learnt from `column`, perhaps of another format."""
    parts = parts_of(column or "")
    if all(part.lower() in NAMES[2:] or attribute_key(part) for part in parts):
        return "+".join(part if attribute_key(part) else part.lower() for part in parts)
    distinct = plain_tags(tags)
    if are_span_tags(distinct):
        return SPAN_COLUMN
    heads = {tag.partition("|")[0] for tag in distinct}
    first = "upos" if all(map(_UNIVERSAL_TAGS.fullmatch, heads)) else "xpos"
    has_features = len(parts) > 1 or any("|" in tag and "=" in tag for tag in distinct)
    return f"{first}+feats" if has_features else first


class ConlluReader(ColumnsReader):
    format = "conllu"
    chunk_scale = 6

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        super().__init__(head, options)
        self._head = head
        if self.column and len(parts_of(self.column)) == 1 and attribute_key(self.column):
            self._read_absent_as_outside(head, self.column)

    def _read_absent_as_outside(self, head: Chunk, column: str) -> None:
        """Many files mark only the tokens within spans."""
        values = set(self.scan(head).column_texts(column)) - {BLANK}
        if OUTSIDE not in values and are_span_tags(values):
            self.parser.blank = OUTSIDE

    def _find_layout(self, head: Chunk) -> Layout:
        text = head.data.decode()
        rows = [line for line in sample_lines(text) if not line.lstrip('"').startswith("#")]
        widths = {row.rstrip("\t ").count("\t") + 1 for row in rows if re.match(r"\d+\t", row)}
        width = max(len(NAMES), min(widths, default=0))  # `--append` adds columns
        dialect = find_dialect(text, head.file, "\t")
        names = NAMES + ("",) * (width - len(NAMES))
        return Layout(dialect, width, names, word=NAMES.index("form"), conllu=True)

    def default_column(self) -> str:
        return "upos"

    def canonical(self, part: str) -> str:
        if key := attribute_key(part):
            return f"misc:{key}"
        return self.layout.names[self.index(part)] or str(self.index(part))

    def index(self, part: str) -> int:
        return MISC if attribute_key(part) else self.layout.index(part)

    def _tag_column(self) -> str | None:
        preferred = self.options.preferred_column
        if self.options.column is None and preferred and re.search(r"(^|\+)-?\d", preferred):
            return self.default_column()  # an index into some other kind of file
        return super()._tag_column()

    def has_column(self, column: Column) -> bool:
        return super().has_column(column) and 0 not in map(self.index, parts_of(column))

    def is_unfilled(self, column: str) -> bool:
        if not self.cells_of(column) <= {"upos", "xpos"}:  # elsewhere `_` is a value
            return False
        cells = self.scan(self._head).column_texts(column)
        return {part for cell in {*cells} for part in cell.split("|")} == {BLANK}

    def cells_of(self, column: str) -> set[Hashable]:
        return set(map(self.canonical, parts_of(column)))

    def place(self, column: str | None, tags: Sequence[Tag]) -> str:
        if column and column == self.column and self.options.column is not None:
            return column
        return conllu_column(column, tuple(tags))

    def scan(self, chunk: Chunk) -> "ConlluBlock":
        return ConlluBlock(self, chunk)

    def notes(self) -> list[str]:
        return []


class ConlluBlock(ColumnsBlock):
    def cells(self, part: str) -> Strings:
        cells = super().cells(part)
        key = attribute_key(part)
        if key is None:
            return cells
        starts, ends = find_attribute(cells, encode(f"{key}="))
        absent = starts < 0
        starts[absent], ends[absent] = len(cells.data), len(cells.data) + len(BLANK)
        return Strings(cells.data + encode(BLANK), starts, ends)

    def glued(self) -> Flags:
        return equals(self.cells("misc:SpaceAfter"), "No")

    def texts(self) -> list[str | None]:
        data, first_rows = self.chunk.data, self.rows.starts[self.bounds[:-1]]
        places = zip(self.edges.tolist(), first_rows.tolist(), strict=False)
        comments = [_TEXT_COMMENT.search(data, start, end) for start, end in places]
        return [decode(comment[1]).rstrip("\t") if comment else None for comment in comments]

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        in_misc = [
            layer for layer in layers if "misc:" in (layer.column or "") and not layer.is_new
        ]
        if len(in_misc) > 1:  # where the second key goes depends on the first
            block = self.reader.scan(Chunk.of(super().rewritten(in_misc[:1]), self.chunk.file))
            return block.rewritten([layer for layer in layers if layer is not in_misc[0]])
        data = super().rewritten(layers)
        added = sum(len(new_column_names(layer)) for layer in layers if layer.is_new)
        return _NOT_A_WORD.sub(rb"\g<0>" + b"\t_" * added, data) if added else data

    def _edit(self, part: str, texts: Texts, layer: Layer) -> Edit:
        key = attribute_key(part)
        if key is None:
            return super()._edit(part, texts, layer)
        places = self.layout.places(self.rows, MISC)
        if self.layout.dialect.quoted:  # stay within the quotation marks
            quoted = np.frombuffer(places.data + b" ", np.uint8)[places.starts] == ord('"')
            places = Strings(places.data, places.starts + quoted, places.ends - quoted)
        starts, ends = find_attribute(places, encode(f"{key}="))
        absent = starts < 0
        unused = equals(places, BLANK) | (places.starts == places.ends)
        annotated = np.array([text != BLANK for text in texts], bool).take(layer.indices)
        starts[absent] = np.where(unused & annotated, places.starts, places.ends)[absent]
        ends[absent] = places.ends[absent]
        values = Choice(
            [*attribute_values(texts, self.layout), ""],
            np.where(absent & ~annotated, len(texts), layer.indices),
        )
        keys = Choice(["", f"|{key}=", f"{key}="], (absent & annotated) * (1 + unused))
        return Strings(places.data, starts, ends), [keys, values]


def attribute_values(tags: Texts, layout: Layout) -> Texts:
    return escaped(tags, layout.dialect._replace(separator="|", quoted=False))
