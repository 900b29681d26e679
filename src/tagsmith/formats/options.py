"""How to read a corpus: the keywords of `read`, which are also every reading command's flags."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tagsmith.core.errors import InputError
from tagsmith.core.options import option
from tagsmith.core.output import StrPath
from tagsmith.core.sentence import Column

if TYPE_CHECKING:
    from tagsmith.text import Tokenizer

FORMATS = ("text", "lines", "conllu", "columns", "slashed", "trees", "jsonl")

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def require_format(format: str | None) -> None:
    if format not in (None, *FORMATS):
        raise InputError(f"no format is called {format!r}; use {', '.join(FORMATS)}")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = option(
        None, "Format of the input. [default: found out]", choices=FORMATS, short="--from"
    )
    column: Column | None = option(
        None,
        "Column of the tags: a name (upos, xpos, feats, misc:KEY), an index from 0, or several "
        "joined by +. [default: upos in CoNLL-U, else the last]",
        metavar="COLUMN",
        short="-c",
    )
    encoding: str = option("utf-8", "Encoding of the input.", metavar="NAME")
    tag_map: StrPath | Mapping[str, str | None] | None = option(
        None, "Table of two columns: a tag, and the tag to read it as.", metavar="FILE"
    )
    alternatives: bool | None = option(
        None, "Read A|B as either tag. [default: only in Penn files]", parse=bool
    )
    separator: str | None = option(
        None, "What stands between columns (tab, space, ...) or in word/TAG.", metavar="TEXT"
    )
    header: bool | None = option(
        None, "Whether a column file has a header row. [default: found out]", parse=bool
    )
    word_column: Column | None = option(
        None, "Column of the words. [default: the first that is not a numbering]", metavar="COLUMN"
    )
    sentence_column: Column | None = option(
        None, "Column that numbers the sentences. [default: found out]", metavar="COLUMN"
    )
    gaps: bool = option(False, "Read a word that stands without a tag as not annotated.")
    widen_spans: bool = option(False, "Widen a character span that misses token edges.")
    abbreviations: Sequence[str] = option(
        (),
        "Words of raw text that keep their period and end no sentence, as in approx.,Abb.",
        metavar="WORDS",
        multiple=True,
    )

    # For callers rather than users:
    preferred_column: str | None = None  # a model's column, used where the file has it
    prefer_text: bool = False  # a short input that could be prose or tagged words is prose
    needs_tags: bool = True  # false where they are about to be replaced
    needs_documents: bool = False  # a pipe's short pause must not end one

    def __post_init__(self) -> None:
        require_format(self.format)
        try:
            b"    ".decode(self.encoding, "ignore")
        except (LookupError, UnicodeError):
            raise InputError(f"--encoding: {self.encoding!r} is not a known encoding") from None
        if self.separator is not None:
            if not self.separator or "\n" in self.separator:
                raise InputError("--separator cannot be empty or a line end")
            spelt = _SEPARATOR_NAMES.get(self.separator, self.separator)
            object.__setattr__(self, "separator", spelt)

    def tokenizer(self) -> "Tokenizer":
        from tagsmith.text import default_tokenizer

        given = [self.abbreviations] if isinstance(self.abbreviations, str) else self.abbreviations
        return default_tokenizer(" ".join(given).replace(",", " ").split())

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")
