"""What a corpus holds, in a few figures, and whether its tags are tags at all."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_TAGS
from tagsmith.core.sentence import Sentence, Tag, spell
from tagsmith.formats.block import Block, Reader
from tagsmith.formats.corpus import Corpus
from tagsmith.formats.source import STANDARD_INPUT
from tagsmith.formats.tags import LAST_COLUMN, plain_tags

_SHOWN_TAGS = 6
_SAMPLE_TOKENS = 5_000


@dataclass
class Summary:
    corpus: Corpus
    sentences: int = 0
    tags: Counter[Tag] = field(default_factory=Counter)
    readers: dict[tuple[str, str | None], Reader] = field(default_factory=dict)
    sample: list[Sentence] = field(default_factory=list)

    @classmethod
    def of(cls, corpus: Corpus) -> "Summary":
        """Read the corpus once, without holding it."""
        summary = cls(corpus)
        for file in corpus.files:
            with corpus.open(file) as opened:
                for chunk in opened.chunks():
                    summary.add(opened.scan(chunk))
        return summary

    def add(self, block: Block) -> None:
        count = len(block.bounds) - 1
        if count:
            self.readers.setdefault((block.reader.format, block.reader.column), block.reader)
        if self.annotated < _SAMPLE_TOKENS:
            self.sample += [one for one in block.sentences([None] * count) if any(one.tags)]
        self.sentences += count
        layer = block.layer()
        for tag, uses in zip(layer.tags, np.bincount(layer.indices).tolist(), strict=False):
            self.tags[tag] += uses

    @property
    def tokens(self) -> int:
        return self.tags.total()

    @property
    def annotated(self) -> int:
        return self.tokens - self.tags[None]

    @property
    def name(self) -> str:
        paths = ["standard input" if path == STANDARD_INPUT else path for path in self.corpus.paths]
        return paths[0] + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")

    def __str__(self) -> str:
        layout = " and ".join(map(_layout, self.readers.values())) or "empty"
        sizes = [counted(self.sentences, "sentence"), counted(self.tokens, "token")]
        if len(self.corpus.files) > 1:
            sizes.insert(0, counted(len(self.corpus.files), "file"))
        if self.corpus.passed_over:
            sizes[0] += f" ({len(self.corpus.passed_over):,} passed over)"
        if self.annotated and self.tags[None]:
            sizes[-1] += f" ({self.tags[None]:,} not annotated)"
        return f"{self.name}: {layout}; {', '.join(sizes)}, {self._some_tags()}"

    def _some_tags(self) -> str:
        tags = [tag for tag, _ in self.tags.most_common() if isinstance(tag, str)]
        shown = [tag[:40] for tag in tags[:_SHOWN_TAGS]] + ["..."] * (len(tags) > _SHOWN_TAGS)
        return f"{counted(len(tags), 'tag')}: {' '.join(shown)}" if tags else "no tags"

    def require_tags(self) -> None:
        """Stop unless there are tags, and they could be what the user meant to learn or score."""
        if not self.tokens:
            raise InputError("there are no sentences", self.name)
        reader = next(iter(self.readers.values()))
        if not self.annotated:
            remedy = "choose the column with -c" if reader.column else "name the format with --from"
            raise InputError(f"read as {_layout(reader)}, no word has a tag; {remedy}", self.name)
        if error := self.doubt():
            raise error

    def doubt(self) -> InputError | None:
        """The error for a column that plainly holds something other than tags."""
        if not (content := self._other_content()):
            return None
        layout = _layout(next(iter(self.readers.values())))
        cause = f"read as {layout}, the tags are {content} ({self._some_tags()})"
        return InputError(f"{cause}; choose the column with -c, counting from 0", self.name)

    def _other_content(self) -> str | None:
        distinct = len(self.tags) - (None in self.tags)
        pairs = [
            (word.lower(), spell(tag).lower(), len(sentence))
            for sentence in self.sample
            for word, tag in zip(sentence.words, sentence.tags, strict=True)
            if tag is not None
        ]
        alike = [word[:3] == tag[:3] for word, tag, _ in pairs if len(word) > 2 and word.isalpha()]
        if len(alike) >= 8 and distinct >= 8 and sum(alike) > len(alike) / 2:
            return "words or lemmas"
        places = [(tag.partition(":")[0], length) for _, tag, length in pairs]
        within = sum(len(tag) < 9 and tag.isdecimal() and int(tag) <= size for tag, size in places)
        if distinct > 20 and within >= 0.999 * len(pairs):
            return "positions in the sentence"
        if distinct > MAX_TAGS or (self.annotated >= 100 and distinct > 0.8 * self.annotated):
            return "too varied to be tags"
        if self.annotated < 100:
            return None
        if distinct <= 3 and self.corpus.column == LAST_COLUMN and self._is_guess_among_columns():
            return "few and unlike tags"
        return "all the same" if distinct == 1 else None

    def _is_guess_among_columns(self) -> bool:
        """Whether a column of lower-case remarks was taken only because it is the last."""
        options = self.corpus.options
        unchosen = options.column is None and options.preferred_column is None
        remarks = "".join(plain_tags(self.tags)).islower()
        return unchosen and remarks and len(self.sample[0].columns) > 2


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _layout(reader: Reader) -> str:
    notes = reader.notes()
    layout = f"{reader.format} ({', '.join(notes)})" if notes else reader.format
    if reader.column is None:
        return layout
    return (
        f"{layout}, {'last column' if reader.column == LAST_COLUMN else f'column {reader.column}'}"
    )
