"""Which features a model has, with the word lists that they draw on, laid out for the kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.features._spelling import Attribute
from tagsmith.features._types import WordTable
from tagsmith.features._windows import Source
from tagsmith.features.templates import Atom, Template, parse
from tagsmith.features.vectors import Vectors
from tagsmith.features.wordlists import WordList

MAX_TEMPLATES = 1000
MAX_VECTOR_TEMPLATES = 16


@dataclass(frozen=True, eq=False)
class Plan:
    """`features` have weights. `guesses` give a word's likely tags, most telling first.

    `described` says that the caller gives features of their own for each token.
    """

    features: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    input_count: int = 0
    described: bool = False
    vectors: Vectors | None = None
    lexicon: WordList | None = None
    gazetteer: WordList | None = None

    def __post_init__(self) -> None:
        if len(self.templates) > MAX_TEMPLATES or len(self.vector_templates) > MAX_VECTOR_TEMPLATES:
            raise InputError(
                f"at most {MAX_TEMPLATES} templates fit, and {MAX_VECTOR_TEMPLATES} of vectors"
            )
        for template in (*self.templates, *self.vector_templates):
            if lacking := self._lacking(template):
                raise InputError(f"the template {template.text} needs --{lacking}")
        if len({template.atoms[0].size for template in self.templates if template.has_ngrams}) > 1:
            raise InputError("all n-gram templates must have the same size")
        for guess in map(parse, self.guesses):
            if guess.slot != (Source.TOKEN, 0) or guess.has_ngrams or guess.is_vector:
                raise InputError(f"the template {guess.text} cannot guess a word's tags")

    def _lacking(self, template: Template) -> str | None:
        if self.vectors is None and (template.is_vector or template.uses(Attribute.CASING)):
            return "vectors"
        if self.lexicon is None and template.uses(Attribute.LEXICON):
            return "lexicon"
        if self.gazetteer is None and template.looks_at(Source.GAZETTEER):
            return "gazetteer"
        if any(atom.source > self.input_count for atom in template.atoms):
            return "inputs with more columns"
        return None

    @cached_property
    def keyed_templates(self) -> list[Template]:
        return [template for template in map(parse, self.features) if not template.is_vector]

    @cached_property
    def vector_templates(self) -> list[Template]:
        return [template for template in map(parse, self.features) if template.is_vector]

    @cached_property
    def templates(self) -> list[Template]:
        """Those that the extractor makes keys for: the features, then the guesses."""
        return [*self.keyed_templates, *map(parse, self.guesses)]

    @cached_property
    def uses_documents(self) -> bool:
        texts = self.features
        return any(parse(text).looks_at(Source.CONTEXT, Source.MENTION) for text in texts)

    @cached_property
    def uses_bags(self) -> bool:
        """Whether any feature comes from all the words of a sentence."""
        return any(parse(text).looks_at(Source.SENTENCE) for text in self.features)

    @cached_property
    def has_values(self) -> bool:
        """Whether any feature outside a bag can have a value other than 1."""
        return self.described or any(parse(text).looks_at(Source.MENTION) for text in self.features)

    @cached_property
    def _atoms(self) -> list[Atom]:
        """Those read at every token come first, so that their values lie together in memory."""
        ordered = sorted(self.templates, key=lambda template: template.slot is not None)
        return [atom for template in ordered for atom in template.atoms]

    @cached_property
    def _attributes(self) -> list[tuple[Attribute, int]]:
        used = [(atom.attribute, atom.size) for atom in self._atoms]
        return list(dict.fromkeys([(Attribute.LOWER, 0), *used]))

    @property
    def attribute_array(self) -> NDArray[np.int32]:
        return np.array(self._attributes, np.int32)

    def place_of(self, atom: Atom) -> int:
        return self._attributes.index((atom.attribute, atom.size))

    @cached_property
    def _lanes(self) -> list[tuple[int, int]]:
        return list(dict.fromkeys(map(self._lane, self._atoms)))

    def _lane(self, atom: Atom) -> tuple[int, int]:
        source = Source.TOKEN if atom.source in (Source.MENTION, Source.SENTENCE) else atom.source
        return source, self.place_of(atom)

    @property
    def lane_array(self) -> NDArray[np.int32]:
        """Each source and attribute that some atom looks at."""
        return np.array(self._lanes, np.int32).reshape(-1, 2)

    def lane_of(self, atom: Atom) -> int:
        return self._lanes.index(self._lane(atom))

    @property
    def reach(self) -> int:
        """How far from a token the templates look."""
        atoms = [*self._atoms, *(template.atoms[0] for template in self.vector_templates)]
        return max((abs(atom.offset) for atom in atoms), default=0)

    @cached_property
    def vector_terms(self) -> NDArray[np.int32]:
        """For each vector template: source, offset, first input, size."""
        terms, first = [], 0
        for template in self.vector_templates:
            assert self.vectors is not None
            source, _, size, offset = template.atoms[0]
            size = min(size, self.vectors.dimensions)
            terms.append((source, offset, first, size))
            first += size
        return np.array(terms, np.int32).reshape(-1, 4)

    @property
    def vector_inputs(self) -> int:
        return int(self.vector_terms[:, 3].sum())

    @cached_property
    def tables(self) -> Sequence[WordTable | None]:
        """The rows of the vectors, the classes of the lexicon, and the gazetteer's names."""
        lists = (self.vectors, self.lexicon, self.gazetteer)
        return [None if each is None else WordTable(each.keys, each.values) for each in lists]
