"""Tags as people type them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from rapidfuzz.distance import OSA

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.core.sentence import BLANK
from tagsmith.formats.tag_parser import load_tag_map

TagMap = StrPath | Mapping[str, str | None] | None

# Ways to part alternatives. A tag may itself hold these marks, so the way that reads best is taken.
_SEPARATORS = (r"\s+", r"[,;]?\s+(?:[|/]\s+)?", r"\s*\|\s*", r"\s*[|,;/]\s*")


def tag_map_of(given: TagMap) -> Mapping[str, str | None]:
    return given or {} if given is None or isinstance(given, Mapping) else load_tag_map(given)


class TagReader:
    """Reads `NOUN`, `noun`, `NOUN|VERB` or `noun, verb` as tags of a model."""

    def __init__(self, tags: Sequence[str], tag_map: TagMap = None) -> None:
        self.tags = tags
        self._exact = {tag: tag for tag in tags} | dict(tag_map_of(tag_map))
        self._folded = {name.casefold(): tag for name, tag in self._exact.items()}

    def read(self, texts: str | Iterable[str]) -> frozenset[str]:
        """The tags named, or none for a blank. Raises `InputError` for a tag the model lacks."""
        texts = [texts] if isinstance(texts, str) else texts
        tags = {self._tag(name) for text in texts for name in self._names(text.strip())}
        return frozenset(tag for tag in tags if tag is not None)

    def knows(self, text: str) -> bool:
        return all(name.casefold() in self._folded for name in self._names(text))

    def _names(self, text: str) -> list[str]:
        if text.casefold() in self._folded:
            return [text]
        if text in ("", BLANK):
            return []
        splits = [[name for name in re.split(mark, text) if name] for mark in _SEPARATORS]
        return min(
            filter(None, splits),
            key=lambda names: sum(
                len(name) for name in names if name.casefold() not in self._folded
            ),
        )

    def _tag(self, name: str) -> str | None:
        tag = self._exact.get(name, self._folded.get(name.casefold(), name))
        if tag in self.tags:
            return tag
        if tag in (None, BLANK):
            return None
        nearest = min(self.tags, key=partial(OSA.normalized_distance, tag, processor=str.casefold))
        raise InputError(f"the model has no tag {tag!r}; the nearest is {nearest}")
