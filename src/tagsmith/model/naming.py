"""Features are hashes. This gives them names that people can read, such as `suffix3[0]=ing`."""

from collections.abc import Mapping
from typing import NamedTuple

from tagsmith.core.surface import Surface
from tagsmith.features._context import Mark
from tagsmith.features._listing import Listing
from tagsmith.features._spelling import Attribute, Spelling
from tagsmith.features._windows import Source
from tagsmith.features.plan import Plan
from tagsmith.features.templates import Atom

_CASINGS = {7: "only lower", 8: "only capitalised", 9: "capitals", 10: "unknown"}


class Namer(NamedTuple):
    """`given` has the names of the user's own features, by key."""

    plan: Plan
    listing: Listing
    given: Mapping[int, str]

    def name(self, feature: int, key: int) -> str:
        """Empty for a feature that the listing inherited rather than saw."""
        number, place, subjects = self.listing.witness(feature)
        if number < 0:
            return self.given.get(key, "")
        text, atoms = self.plan.keyed_templates[number]
        values = [self._value(*pair, place) for pair in zip(atoms, subjects, strict=False)]
        return f"{text}={' '.join(values)}" if atoms else text

    def _value(self, atom: Atom, subject: int, place: int) -> str:
        if atom.source == Source.CONTEXT:
            return ",".join(mark.name.lower() for mark in Mark if subject & mark) or "none"
        if atom.source == Source.GAZETTEER:
            labels = self.plan.gazetteer.labels if self.plan.gazetteer else ()
            lists = [label for bit, label in enumerate(labels) if subject >> 2 + bit & 1]
            return f"{'IBES'[subject & 3]}-{','.join(lists)}" if lists else "none"
        if subject == 0:
            return "<edge>"
        types = self.listing.extractor.types
        lexicon, casing = types.codes(subject)
        if atom.attribute == Attribute.LEXICON:
            classes = dict(enumerate(self.plan.lexicon.labels if self.plan.lexicon else (), 1))
            return "/".join(classes.get(code, "-") for code in divmod(lexicon, 1 << 15))
        if atom.attribute == Attribute.CASING:
            return _CASINGS.get(casing, f"capitalised {casing} in 6")
        text = Spelling().text(types.words[subject], atom.attribute, atom.size, place)
        return Surface(int(text)).name.lower() if atom.attribute == Attribute.SURFACE else text
