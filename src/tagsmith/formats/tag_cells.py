"""Tags as the cells of a column file."""

from tagsmith.core.errors import InputError
from tagsmith.formats.dialect import Dialect
from tagsmith.formats.strings import Choice
from tagsmith.formats.tags import Layer, Texts, parts_of, per_tag_set, split_joined


@per_tag_set
def escaped(tags: Texts, dialect: Dialect) -> Texts:
    forbidden = "\t\r\n" + ("" if dialect.quoted else dialect.separator)
    for tag in tags:
        if any(character in tag for character in forbidden):
            raise InputError(f"the tag {tag!r} would not stay in one cell; write --to jsonl")
    return tuple(map(dialect.escape, tags))


def own_columns(layer: Layer, dialect: Dialect) -> list[Choice]:
    """A layer gets as many new columns as its tags were joined from, if those had numbers."""
    column = layer.column or ""
    is_numbered = all(map(str.isdigit, parts_of(column)))
    columns = split_joined(layer.spelt(), column) if is_numbered else [layer.spelt()]
    return [Choice(escaped(texts, dialect), layer.indices) for texts in columns]
