"""NLTK's tagger interface, and stand-ins for its `pos_tag` and `pos_tag_sents`."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from tagsmith import api
from tagsmith.core.pairs import Tagged
from tagsmith.english import PennTag
from tagsmith.integrations import needs_extra
from tagsmith.model.tagger import Tagger

with needs_extra("nltk"):
    from nltk.tag.api import TaggerI

Pairs = list[tuple[str, str]]

# NLTK's "universal" is the set of twelve tags that came before Universal Dependencies.
_OLDER_NAMES = {"AUX": "VERB", "CCONJ": "CONJ", "INTJ": "X", "PART": "PRT", "PROPN": "NOUN"}
_UNIVERSAL: dict[str, str] = {
    **{tag: _OLDER_NAMES.get(tag.universal, tag.universal) for tag in PennTag},
    **{tag: "." for tag in PennTag if tag.universal in ("PUNCT", "SYM")},
    PennTag.EX: "DET",
    PennTag.RP: "PRT",
    PennTag.SYM: "X",
}


class NLTKTagger(TaggerI):  # type: ignore[misc]
    """A `Tagger` wherever NLTK expects one of its own."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger

    @classmethod
    def train(cls, tagged_sentences: Iterable[Tagged], **settings: Any) -> Self:
        """From lists of (word, tag). The keywords are those of `tagsmith.train`."""
        return cls(api.train(tagged_sentences, **settings))

    def tag(self, tokens: Iterable[str]) -> Pairs:
        words = _listed(tokens)
        return list(zip(words, self.tagger.tag(words), strict=True))

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[Pairs]:
        listed = list(map(_listed, sentences))
        return [
            list(zip(words, tags, strict=True))
            for words, tags in zip(listed, self.tagger.tag_many(listed), strict=True)
        ]


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> Pairs:
    """(word, tag) pairs from the bundled `en` model: Penn tags, or NLTK's `universal` ones."""
    return _renamed(_english(tagset, lang).tag(tokens), tagset)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[Pairs]:
    """`pos_tag` for many sentences."""
    return [_renamed(pairs, tagset) for pairs in _english(tagset, lang).tag_sents(sentences)]


def _english(tagset: str | None, lang: str) -> NLTKTagger:
    if lang != "eng":
        raise NotImplementedError(f"no model is bundled for {lang!r}; give yours to NLTKTagger")
    if tagset not in (None, "universal"):
        raise ValueError(f"tagset must be None or 'universal', not {tagset!r}")
    return NLTKTagger(api.load("en"))


def _renamed(pairs: Pairs, tagset: str | None) -> Pairs:
    return [(word, _UNIVERSAL[tag]) for word, tag in pairs] if tagset else pairs


def _listed(tokens: Iterable[str]) -> Sequence[str]:
    return tokens if isinstance(tokens, str) else list(tokens)  # the tagger explains a string
