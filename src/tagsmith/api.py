"""The library's functions. They turn the names of bundled things into objects."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tagsmith.core.output import StrPath
    from tagsmith.core.sentence import Column
    from tagsmith.formats.corpus import Corpus


def read(
    paths: "StrPath | Iterable[StrPath]", column: "Column | None" = None, **options: Any
) -> "Corpus":
    """The sentences of files, folders or `-`, streamed afresh each time they are iterated.

    The options are the fields of `tagsmith.formats.options.ReadOptions`, such as `format`,
    `encoding` and `tag_map`.
    """
    from tagsmith.formats.corpus import Corpus
    from tagsmith.formats.options import ReadOptions

    return Corpus(paths, ReadOptions(column=column, **options))
