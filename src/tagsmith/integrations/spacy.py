"""A spaCy component: `nlp.add_pipe("tagsmith", config={"model": "en"})`.

spaCy imports this module whenever it makes a pipeline, so the rest of tagsmith loads late.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

import tagsmith
from tagsmith.core.sentence import Column, Sentence
from tagsmith.core.spans import are_span_tags, find_spans
from tagsmith.integrations import needs_extra

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.parts_of_speech import IDS
    from spacy.tokens import Doc, Span, Token
    from spacy.util import minibatch
    from spacy.vocab import Vocab

if TYPE_CHECKING:
    from tagsmith.model.tagger import Tagger

TARGETS = ("tag", "pos", "morph", "ents")
MODEL_FILE = "tagger.model"

_UPOS = IDS.keys() - {"", "EOL", "SPACE"}
_WHITE_SPACE = {"tag": "_SP", "pos": "SPACE", "morph": "_"}


@Language.factory(  # type: ignore[untyped-decorator]
    "tagsmith", default_config={"model": "en", "sets": [], "inputs": []}
)
def make_component(
    nlp: Language, name: str, model: str, sets: list[str], inputs: list[str]
) -> "Component":
    return Component(nlp.vocab, model, sets, inputs)


class Component:
    """Sets those of `TARGETS` that `sets` names, or by default those that the model's tags spell.

    `inputs` names a token attribute, such as `tag_`, for each input column of the model.
    """

    def __init__(
        self, vocab: Vocab, model: str, sets: Sequence[str], inputs: Sequence[str]
    ) -> None:
        if not set(sets) <= set(TARGETS):
            raise ValueError(f"sets must be among {', '.join(TARGETS)}, not {sets}")
        self.vocab, self.model, self.sets, self.inputs = vocab, model, sets, inputs

    @cached_property
    def tagger(self) -> "Tagger":
        """Loaded late, because a saved pipeline brings its own copy of the model."""
        return tagsmith.load(self.model)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        if len(self.inputs) != len(self.tagger.inputs):
            raise tagsmith.TagsmithError(
                f"the model reads {len(self.tagger.inputs)} input columns; name a token attribute "
                'for each, as in config={"inputs": ["tag_"]}'
            )
        for docs in minibatch(stream, batch_size):
            split = list(map(_split, docs))
            sentences = (
                self._sentence(tokens, number) for number, doc in enumerate(split) for tokens in doc
            )
            tagged = iter(self.tagger.tag_many(sentences))
            for doc, tokens in zip(docs, split, strict=True):
                self._annotate(doc, tokens, list(islice(tagged, len(tokens))))
            yield from docs

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.tagger.save(Path(path, MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, MODEL_FILE).read_bytes())

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.tagger.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        for derived in ("_targets", "_numbers", "_values"):
            vars(self).pop(derived, None)
        self.tagger = tagsmith.Tagger.from_bytes(data)
        return self

    def _sentence(self, tokens: list[Token], document: int) -> Sentence:
        columns: dict[Column, list[str]] = {
            name: [getattr(token, attribute) for token in tokens]
            for name, attribute in zip(self.tagger.inputs, self.inputs, strict=True)
        }
        return Sentence([token.text for token in tokens], columns=columns, document=document)

    def _annotate(self, doc: Doc, sentences: list[list[Token]], tags: list[list[str]]) -> None:
        if "ents" in self._targets:
            _add_entities(doc, sentences, tags)
        if attributes := [target.upper() for target in self._targets if target != "ents"]:
            rows = [-1] * len(doc)
            for token, tag in zip(chain(*sentences), chain(*tags), strict=True):
                rows[token.i] = self._numbers[tag]
            doc.from_array(attributes, self._values.take(rows, axis=0))

    @cached_property
    def _targets(self) -> Collection[str]:
        if self.sets:
            return self.sets
        if are_span_tags(self.tagger.tags):
            return ["ents"]
        parts = [_parts(tag) for tag in self.tagger.tags]
        spelt = {
            "pos": all(part["pos"] for part in parts),
            "morph": any(part["morph"] != "_" for part in parts),
        }
        return [name for name, is_spelt in spelt.items() if is_spelt] or ["tag"]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {tag: number for number, tag in enumerate(self.tagger.tags)}

    @cached_property
    def _values(self) -> NDArray[np.uint64]:
        """`values[tag, attribute]` as spaCy's numbers. The last row is for white space."""
        rows = [*map(_parts, self.tagger.tags), _WHITE_SPACE]
        if "pos" in self._targets and not all(row["pos"] for row in rows):
            raise tagsmith.TagsmithError("spaCy's pos takes only UPOS tags; this model has others")
        names = [target for target in self._targets if target != "ents"]
        stores = dict.fromkeys(names, self.vocab.strings) | {"morph": self.vocab.morphology}
        return np.array(
            [[stores[name].add(row[name]) for name in names] for row in rows], np.uint64
        )


def _parts(tag: str) -> dict[str, str]:
    """`NOUN|Case=Nom` has a part of speech and morphology."""
    parts = tag.split("|")
    return {
        "tag": tag,
        "pos": next((part for part in parts if part in _UPOS), ""),
        "morph": "|".join(part for part in parts if "=" in part.strip("=")) or "_",
    }


def _split(doc: Doc) -> list[list[Token]]:
    """The pipeline's sentences, or else tagsmith's own, without their white space."""
    tokens = list(doc)
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start for sentence in doc.sents]
    else:
        from tagsmith.text import default_tokenizer

        text = "".join([token.text_with_ws for token in tokens])
        found = default_tokenizer().scan(text.encode(errors="surrogatepass"))
        offsets = set(found.offsets[found.batch.bounds[:-1], 0].tolist())
        starts = [token.i for token in tokens if token.idx in offsets]
    return [
        [token for token in tokens[start:end] if not token.is_space]
        for start, end in pairwise(sorted({0, *starts, len(tokens)}))
    ]


def _add_entities(doc: Doc, sentences: list[list[Token]], tags: list[list[str]]) -> None:
    """Entities that an earlier component set stay, and win where they overlap."""
    entities = list(doc.ents)
    for tokens, sentence_tags in zip(sentences, tags, strict=True):
        for kind, start, end in find_spans(sentence_tags):
            span = Span(doc, tokens[start].i, tokens[end - 1].i + 1, kind or "ENTITY")
            if not any(token.ent_type for token in span):
                entities.append(span)
    doc.set_ents(entities)
