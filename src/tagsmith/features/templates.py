"""Feature templates, such as `suffix3[0]` or `lower[-1]+lower[0]`, and their named groups."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.features._extractor import MAX_ATOMS, MAX_OFFSET
from tagsmith.features._spelling import Attribute
from tagsmith.features._windows import Source

_ATOM = re.compile(r"(?:(mention|sentence|input\d\d?)\.)?([a-z]+)(\d{0,3})\[([+-]?\d{1,3})\]")
_MARKS = {"gazetteer": Source.GAZETTEER, "context": Source.CONTEXT}
_SCOPES = {"mention": Source.MENTION, "sentence": Source.SENTENCE}
_SIZES = {  # the numbers that may follow a name; none is 0
    "prefix": range(1, 33),
    "suffix": range(1, 33),
    "ngrams": range(2, 9),
    "shape": range(9),
    "classroom": range(2),
    "word": range(2),  # 1 keeps curly and straight quotes apart
    "lower": range(2),
    "vector": range(2, 129, 2),
}


class Atom(NamedTuple):
    """One attribute of the token `offset` places away, in the words or another `Source`."""

    source: int
    attribute: Attribute
    size: int
    offset: int


class Template(NamedTuple):
    text: str
    atoms: tuple[Atom, ...]

    def uses(self, *attributes: Attribute) -> bool:
        return any(atom.attribute in attributes for atom in self.atoms)

    def looks_at(self, *sources: Source) -> bool:
        return any(atom.source in sources for atom in self.atoms)

    @property
    def has_ngrams(self) -> bool:
        return self.uses(Attribute.NGRAMS)

    @property
    def is_vector(self) -> bool:
        return self.uses(Attribute.VECTOR)

    @property
    def scope(self) -> Source:
        """Whether it looks from the token, from its other mentions or from all its sentence."""
        return next(filter(self.looks_at, _SCOPES.values()), Source.TOKEN)

    @property
    def slot(self) -> tuple[int, int] | None:
        """The source and offset of the one word that it depends on, if there is just one."""
        places = {(atom.source, atom.offset) for atom in self.atoms} or {(Source.TOKEN, 0)}
        place = places.pop()
        return place if not places and place[0] in (Source.TOKEN, self.scope) else None


@lru_cache(maxsize=1024)
def parse(text: str) -> Template:
    text = "".join(text.split()).lower().replace("[+", "[")
    atoms = () if text == "bias" else tuple(_atom(part, text) for part in text.split("+"))
    template = Template(text, atoms)
    if len(atoms) > MAX_ATOMS:
        raise InputError(f"the template {text} joins more than {MAX_ATOMS} parts")
    if (template.has_ngrams or template.is_vector) and (len(atoms) > 1 or not template.slot):
        raise InputError(f"in {text}: n-grams and vectors are of a word, and join nothing else")
    if template.looks_at(Source.SENTENCE) and template.slot != (Source.SENTENCE, 0):
        raise InputError(f"in {text}: a sentence's word joins only its own parts, at offset 0")
    if template.looks_at(Source.MENTION) and not template.slot:
        raise InputError(f"in {text}: a mention joins only parts of the same mention and offset")
    return template


def _atom(text: str, template: str) -> Atom:
    found = _ATOM.fullmatch(re.sub(r"^(input\d+)\[", r"\1.word[", text))
    if not found:
        raise InputError(f"cannot read the template {template}; one looks like suffix3[-1]")
    scope, name, size, offset = found[1], found[2], int(found[3] or 0), int(found[4])
    if name.upper() not in Attribute.__members__ and (scope or name not in _MARKS):
        known = ", ".join([*map(str.lower, Attribute.__members__), *_MARKS, "input0"])
        raise InputError(f"in {template}: there is no attribute {name}; choose from {known}")
    sizes = _SIZES.get(name, range(1))
    if size not in sizes:
        wanted = f"a size from {sizes[0]} to {sizes[-1]}" if sizes[-1] else "no size"
        raise InputError(f"in {template}: {name} takes {wanted}")
    if abs(offset) > MAX_OFFSET:
        raise InputError(f"in {template}: an offset is at most {MAX_OFFSET}")
    if name in _MARKS:
        return Atom(_MARKS[name], Attribute.WORD, 0, offset)
    source = _SCOPES[scope] if scope in _SCOPES else int(scope[5:]) + 1 if scope else Source.TOKEN
    return Atom(source, Attribute[name.upper()], size, offset)


class Group(NamedTuple):
    """`needs` is the option that supplies its data. `{input}` stands for each input column.

    For names with word vectors, a group drops its `spare` templates, which then add only to the
    cost, and gains those `of_vectors`.
    """

    rationale: str
    templates: str
    needs: str | None = None
    spare: str = ""
    of_vectors: str = ""

    def texts(self, *, beside_vectors: bool) -> list[str]:
        texts = self.templates.split()
        if not beside_vectors:
            return texts
        return [text for text in texts if text not in self.spare.split()] + self.of_vectors.split()


_SHAPE_TRIPLES = (
    "shape[-2]+shape[-1]+shape[0] shape[-1]+shape[0]+shape[1] shape[0]+shape[1]+shape[2]"
)
GROUPS = {
    "basic": Group("The word as it is written, and nothing else", "word[0]"),
    "word": Group(
        "Most words nearly always take one tag",
        "bias word[0] lower[0] digitless[0]",
        spare="digitless[0]",
    ),
    "affixes": Group(
        "Endings and beginnings give away unseen words",
        "prefix1[0] prefix2[0] prefix3[0] prefix4[0] "
        "suffix1[0] suffix2[0] suffix3[0] suffix4[0] suffix5[0]",
        spare="prefix1[0] prefix2[0] prefix4[0] suffix1[0] suffix2[0] suffix5[0]",
    ),
    "shape": Group(
        "Capitals, digits and punctuation mark names and numbers",
        "shape[0] shape4[0] surface[0] case[0]+suffix1[0] case[0]+suffix3[0] "
        "case[-1]+shape[0]+case[1]",
        spare="surface[0] case[0]+suffix1[0] case[0]+suffix3[0]",
    ),
    "window": Group(
        "The words around settle ambiguous ones",
        "lower[-2] lower[-1] lower[1] lower[2] shape[-2] shape[-1] shape[1] shape[2] "
        "suffix2[-1] suffix3[-1] suffix2[1] suffix3[1]",
        spare="suffix2[-1] suffix2[1]",
    ),
    "pairs": Group(
        "Fixed phrases behave unlike their words",
        "lower[-1]+lower[0] lower[0]+lower[1] lower[-1]+lower[1]",
    ),
    "phrases": Group(
        "Two words to one side tell whether a phrase goes on",
        "lower[-2]+lower[-1] lower[1]+lower[2]",
    ),
    "ngrams": Group("Names and terms share pieces anywhere in the word", "ngrams5[0]"),
    "edges": Group(
        "A name starts and ends where the look of the words changes",
        "shape[-1]+shape[0] shape[0]+shape[1] lower[-1]+shape[0] shape[0]+lower[1] "
        + _SHAPE_TRIPLES,
        spare=_SHAPE_TRIPLES,
    ),
    "sentence": Group(
        "What a sentence is about tells what its names are",
        "sentence.lower[0]",
        of_vectors="sentence.vector32[0]",
    ),
    "document": Group(
        "A name is clearer at its other mentions, and headlines hide capitals",
        "context[0]+case[0] mention.lower[-1] mention.lower[1] mention.shape[-1] mention.shape[1] "
        "mention.lower[-2] mention.lower[2]",
        of_vectors="mention.vector64[-1] mention.vector64[1] "
        "mention.vector32[-2] mention.vector32[2]",
    ),
    "inputs": Group(
        "Other columns, such as parts of speech, generalise over words",
        "{input}[-2] {input}[-1] {input}[0] {input}[1] {input}[2] {input}[-2]+{input}[-1] "
        "{input}[-1]+{input}[0] {input}[0]+{input}[1] {input}[1]+{input}[2] "
        "{input}[-2]+{input}[-1]+{input}[0] {input}[-1]+{input}[0]+{input}[1] "
        "{input}[0]+{input}[1]+{input}[2] lower[0]+{input}[-1] lower[0]+{input}[1] "
        "lower[-1]+{input}[0] lower[1]+{input}[0] lower[0]+{input}[0]",
        "inputs",
    ),
    "lexicon": Group(
        "A dictionary knows the tags of words that training lacks",
        "lexicon[-2] lexicon[-1] lexicon[0] lexicon[1] lexicon[2] lexicon[0]+case[0] "
        "lexicon[0]+suffix2[0] lexicon[0]+lexicon[1] lower[0]+lexicon[1] lower[-1]+lexicon[0] "
        "lexicon[0]+lower[1] lexicon[-1]+lower[0]",
        "lexicon",
    ),
    "gazetteer": Group(
        "Lists know names that training lacks",
        "gazetteer[0] gazetteer[0]+case[0] gazetteer[-1] gazetteer[1]",
        "gazetteer",
    ),
    "vectors": Group(
        "Words used alike take alike tags",
        "vector128[0] vector64[-1] vector64[1] vector32[-2] vector32[2] casing[0]+case[0]",
        "vectors",
    ),
    "custom": Group("Your own templates", "", "templates"),
}


def expand(groups: Iterable[str], input_count: int, *, beside_vectors: bool = False) -> list[str]:
    """The templates of these groups, each once."""
    texts = [
        text.format(input=f"input{number}")
        for group in groups
        for number in range(max(input_count, 1))
        for text in GROUPS[group].texts(beside_vectors=beside_vectors)
    ]
    return list(dict.fromkeys(texts))


def load_templates(path: StrPath) -> list[str]:
    """The list called `templates` in a TOML file."""
    import tomllib

    try:
        with open(path, encoding="utf-8-sig") as file:
            document = tomllib.loads(file.read())
        texts = document.pop("templates", None)
        if document or not isinstance(texts, list) or not all(isinstance(t, str) for t in texts):
            raise InputError('expected just one list, as in templates = ["suffix6[0]"]')
        return [parse(text).text for text in texts]
    except ValueError as error:
        raise InputError(str(error), str(path)) from None
