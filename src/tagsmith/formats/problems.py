"""Every problem in a corpus, where reading it would stop at the first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Tag
from tagsmith.core.spans import are_span_tags, closest_scheme, split_tag
from tagsmith.formats.block import Block
from tagsmith.formats.corpus import Corpus
from tagsmith.formats.source import Chunk
from tagsmith.formats.summary import Summary
from tagsmith.formats.tags import plain_tags

_EDGE = ""  # of a sentence; no tag is empty


class Check:
    """Iterating gives the problems, file by file and line by line.

    The corpus is read twice: a tag is odd only against the others.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.summary = Summary(corpus)
        pairs: Counter[tuple[Tag, Tag]] = Counter()
        for block, _ in self._blocks():
            if block is not None:
                self.summary.add(block)
                pairs.update(pair for pair, _ in _tag_pairs(block))
        self._odd_tags = _odd_tags(self.summary.tags)
        self._odd_pairs = _odd_pairs(pairs, plain_tags(self.summary.tags.keys() - self._odd_tags))

    def __iter__(self) -> Iterator[InputError]:
        for block, problems in self._blocks():
            if block is not None and (self._odd_tags or self._odd_pairs):
                for pair, token in _tag_pairs(block):
                    if cause := self._odd_tags.get(pair[1]) or self._odd_pairs.get(pair):
                        problems.append(block.error(cause, token))
            yield from sorted(problems, key=lambda problem: problem.line or 0)
        if error := self.summary.doubt():
            yield error

    def _blocks(self) -> Iterator[tuple[Block | None, list[InputError]]]:
        corpus = self.summary.corpus
        for file in corpus.files:
            try:
                with corpus.open(file) as opened:
                    for chunk in opened.chunks():
                        if problems := list(chunk.encoding_errors()):
                            chunk = replace(chunk, data=Chunk.of(chunk.data, chunk.file).data)
                        block = opened.reader.scan(chunk)
                        yield block, [*problems, *block.problems, *block.oversized()]
            except InputError as error:  # the rest of this file cannot be read
                yield None, [error]


def _tag_pairs(block: Block) -> Iterator[tuple[tuple[Tag, Tag], int]]:
    """Neighbouring tags, with the token at which to report them."""
    tags = block.layer().token_tags()
    for start, end in pairwise(block.bounds.tolist()):
        pairs = pairwise([_EDGE, *tags[start:end], _EDGE])
        yield from zip(pairs, [*range(start, end), end - 1], strict=True)


def _odd_tags(counts: Counter[Tag]) -> dict[Tag, str]:
    """Slips of the pen: a rare spelling of a common tag, or a plain tag among span tags."""
    tags = [tag for tag, _ in counts.most_common() if isinstance(tag, str)]
    odd: dict[Tag, str] = {}
    if are_span_tags(tags):
        odd = {tag: f"{tag} is not a span tag" for tag in tags if not split_tag(tag)[0]}
    usual: dict[str, str] = {}
    for tag in tags:
        common = usual.setdefault(tag.casefold(), tag)
        if 2 * counts[tag] <= counts[common]:
            odd[tag] = f"the tag {tag} is elsewhere spelt {common}"
    return odd


def _odd_pairs(counts: Counter[tuple[Tag, Tag]], tags: set[str]) -> dict[tuple[Tag, Tag], str]:
    """Neighbours that the corpus's span scheme does not allow."""
    if not are_span_tags(tags):
        return {}
    known = {_EDGE, *tags}
    pairs = {
        (first or None, second or None): count
        for (first, second), count in counts.items()
        if isinstance(first, str) and isinstance(second, str) and {first, second} <= known
    }
    scheme = closest_scheme(pairs)
    return {
        (first or _EDGE, second or _EDGE): f"in {scheme.name}, {_breach(first, second)}"
        for first, second in pairs
        if not scheme.allows(first, second)
    }


def _breach(first: str | None, second: str | None) -> str:
    if first and second:
        return f"{second} cannot follow {first}"
    return f"{first} cannot end a sentence" if first else f"{second} cannot start a sentence"
