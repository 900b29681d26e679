"""CoNLL-U: a column file with ten named columns, word IDs and `KEY=value` pairs in MISC."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from string import digits

import numpy as np

from tagsmith.core.batch import Strings
from tagsmith.core.sentence import ALWAYS_TAGGED, BLANK, Column, Tag
from tagsmith.core.spans import OUTSIDE, are_span_tags
from tagsmith.formats._cells import find_attribute
from tagsmith.formats.block import Reader
from tagsmith.formats.columns import ColumnsBlock, ColumnsReader, Edit
from tagsmith.formats.dialect import Dialect, find_dialect, sample_lines
from tagsmith.formats.layout import Layout
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import Choice, Flags, decode, edit, encode, equals, holds
from tagsmith.formats.tag_cells import escaped
from tagsmith.formats.tags import (
    Layer,
    Texts,
    new_key,
    parts_of,
    per_tag_set,
    plain_tags,
    split_joined,
)

NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
MISC = NAMES.index("misc")
SPAN_COLUMN = "misc:NER"
PREDICTED = "Predicted"

_UNIVERSAL_TAGS = re.compile(
    "ADJ|AD[PV]|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
)
_PREDICTED_KEY = re.compile(rf'[\t|"]({PREDICTED}[^\s=|]+)=')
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


def placed(layers: Sequence[Layer], keys: Iterable[str] = ()) -> list[Layer]:
    """One layer for each column or attribute to fill, in a file that has these MISC `keys`.

    CoNLL-U cannot gain a column, so tags that must leave theirs alone go to MISC:
    `PredictedXPOS` for `xpos`.
    """
    taken = {f"misc:{key}" for key in keys}
    singles = []
    for layer in layers:
        column = layer.column or ""
        if layer.is_new or not column:
            column = conllu_column(column, layer.tags)
        parts = parts_of(column)
        if layer.is_new or not taken.isdisjoint(parts):
            parts = [new_key(f"misc:{_predicted_key(part)}", taken) for part in parts]
        taken.update(parts)
        columns = zip(parts, split_joined(layer.spelt(), column), strict=True)
        singles += [Layer(texts, layer.indices, part) for part, texts in columns]
    return singles


def _predicted_key(part: str) -> str:
    return PREDICTED + (attribute_key(part) or part.upper())


@per_tag_set
def attribute_values(tags: Texts) -> Texts:
    r"""`|` divides attributes, so a value has `\p` for it, as in UD's `SpacesAfter`."""
    values = tuple(tag.replace("\\", r"\\").replace("|", r"\p") for tag in tags)
    return escaped(values, Dialect("\t"))


def _unescape_value(value: str) -> str:
    return "\\".join(piece.replace(r"\p", "|") for piece in value.split(r"\\"))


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
        width = max(len(NAMES), min(widths, default=0))  # some tools add columns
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
        if not self.cells_of(column) <= ALWAYS_TAGGED:
            return False
        cells = self.scan(self._head).column_texts(column)
        return {part for cell in {*cells} for part in cell.split("|")} == {BLANK}

    def cells_of(self, column: str) -> set[Hashable]:
        return set(map(self.canonical, parts_of(column)))

    def place(self, column: str | None, tags: Sequence[Tag]) -> str:
        if column and column == self.column and self.options.column is not None:
            return column
        return conllu_column(column, tuple(tags))

    @cached_property
    def predicted_keys(self) -> list[str]:
        return list(dict.fromkeys(_PREDICTED_KEY.findall(self._head.data.decode())))

    def appended_to(self, original: Reader) -> str | None:
        older: list[str] = []
        if isinstance(original, ConlluReader) and original.file != self.file:
            older = original.predicted_keys
        added = [key for key in self.predicted_keys if key not in older]
        newest = {key.rstrip(digits): key for key in added}
        wanted = [_predicted_key(part).rstrip(digits) for part in parts_of(original.column or "")]
        if newest.keys() & wanted:
            added = [newest.get(key, key) for key in wanted]
        keys = added[-len(wanted) :]
        return "+".join(f"misc:{key}" for key in keys) or super().appended_to(original)

    def predicts(self) -> str | None:
        names = (key.removeprefix(PREDICTED) for key in self.predicted_keys)
        return next(
            (name.lower() if name.lower() in NAMES else f"misc:{name}" for name in names), None
        )

    def scan(self, chunk: Chunk) -> "ConlluBlock":
        return ConlluBlock(self, chunk)

    def notes(self) -> list[str]:
        return []


class ConlluBlock(ColumnsBlock):
    reader: ConlluReader

    def cells(self, part: str) -> Strings:
        key = attribute_key(part)
        if key is None:
            return super().cells(part)
        values = self._attribute(key)
        return edit(values, holds(values, "\\"), _unescape_value)

    def _attribute(self, key: str) -> Strings:
        cells = super().cells("misc")
        starts, ends = find_attribute(cells, encode(f"{key}="))
        absent = starts < 0
        starts[absent], ends[absent] = len(cells.data), len(cells.data) + len(BLANK)
        return Strings(cells.data + encode(BLANK), starts, ends)

    def glued(self) -> Flags:
        return equals(self._attribute("SpaceAfter"), "No")

    def texts(self) -> list[str | None]:
        data, first_rows = self.chunk.data, self.rows.starts[self.bounds[:-1]]
        places = zip(self.edges.tolist(), first_rows.tolist(), strict=False)
        comments = [_TEXT_COMMENT.search(data, start, end) for start, end in places]
        return [decode(comment[1]).rstrip("\t") if comment else None for comment in comments]

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        is_new = any(layer.is_new for layer in layers)
        layers = placed(layers, self.reader.predicted_keys if is_new else ())
        in_misc = [layer for layer in layers if attribute_key(layer.column or "")]
        if len(in_misc) < 2:
            return super().rewritten(layers)
        # Where the second key goes depends on the first.
        block = self.reader.scan(Chunk.of(super().rewritten(in_misc[:1]), self.chunk.file))
        return block.rewritten([layer for layer in layers if layer is not in_misc[0]])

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
            [*attribute_values(texts), ""],
            np.where(absent & ~annotated, len(texts), layer.indices),
        )
        keys = Choice(["", f"|{key}=", f"{key}="], (absent & annotated) * (1 + unused))
        return Strings(places.data, starts, ends), [keys, values]
