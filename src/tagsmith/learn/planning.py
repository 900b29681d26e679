"""Chooses a model's features from the settings and from a look at the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Sentence
from tagsmith.core.spans import OUTSIDE, are_span_tags
from tagsmith.features.plan import Plan
from tagsmith.features.templates import GROUPS, expand
from tagsmith.features.vectors import Vectors
from tagsmith.features.wordlists import WordList
from tagsmith.model import hmm
from tagsmith.model.parameters import FeatureFunction, Parameters
from tagsmith.model.settings import Settings

_USUAL = ("word", "affixes", "shape", "window")


class Task(Enum):
    """Spans are chunks if they cover most of the text, and names if mostly capitalised."""

    TAGS = auto()
    CHUNKS = auto()
    NAMES = auto()
    TERMS = auto()

    @classmethod
    def of(cls, preview: Sequence[Sentence]) -> "Task":
        tags = {tag for sentence in preview for tag in sentence.tags if isinstance(tag, str)}
        if not are_span_tags(tags):
            return cls.TAGS
        inside = [
            word
            for sentence in preview
            for word, tag in zip(sentence.words, sentence.tags, strict=True)
            if tag not in (None, OUTSIDE)
        ]
        if 2 * len(inside) > sum(map(len, preview)):
            return cls.CHUNKS
        capitalised = sum(isinstance(word, str) and word[:1].isupper() for word in inside)
        return cls.NAMES if 2 * capitalised > len(inside) else cls.TERMS


@dataclass(frozen=True)
class Resources:
    """What the files named in the settings hold, and the user's feature function."""

    templates: Sequence[str] = ()
    vectors: Vectors | None = None
    lexicon: WordList | None = None
    gazetteer: WordList | None = None
    init: Parameters | None = None
    feature_function: FeatureFunction | None = None


def plan_of(
    preview: Sequence[Sentence], settings: Settings, resources: Resources
) -> tuple[tuple[str, ...], Plan]:
    """The feature groups and the plan. It has guesses, in case the tag set turns out large."""
    if resources.init:
        return resources.init.groups, resources.init.plan
    takes_dicts = any(not isinstance(each.words[0], str) for each in preview if each.words)
    described = takes_dicts or resources.feature_function is not None
    task = Task.of(preview)
    usual = _default_groups(task, preview, vectors=bool(settings.vectors))
    groups = ["basic"] if settings.textbook else _groups(settings, usual)
    if takes_dicts:
        wordly = [name for name, group in GROUPS.items() if group.needs and name in groups]
        if settings.features or wordly or resources.feature_function:
            raise InputError("tokens that are feature dicts have no words to take features from")
        groups = []
    beside_vectors = task is Task.NAMES and "vectors" in groups
    templates = [
        *expand(groups, len(settings.inputs), beside_vectors=beside_vectors),
        *resources.templates,
    ]
    plan = Plan(
        tuple(dict.fromkeys(templates)),
        (),
        len(settings.inputs),
        described,
        resources.vectors,
        resources.lexicon,
        resources.gazetteer,
    )
    levels = hmm.levels_of(settings, lexicon=resources.lexicon is not None)
    return tuple(groups), replace(plan, guesses=tuple(level.template for level in levels))


def _groups(settings: Settings, usual: Sequence[str]) -> list[str]:
    """An option that supplies a group's data always turns that group on."""
    groups: list[str] = []
    for name in ("default",) if settings.features is None else settings.features:
        if name != "default" and name not in GROUPS:
            known = ", ".join(["default", *GROUPS])
            raise InputError(f"there is no feature group {name}; choose from {known}")
        groups += usual if name == "default" else [name]
    for name, group in GROUPS.items():
        if group.needs and getattr(settings, group.needs):
            groups.append(name)
        elif group.needs and name in groups:
            raise InputError(f"the feature group {name} needs --{group.needs}")
    return list(dict.fromkeys(groups))


def _default_groups(task: Task, preview: Sequence[Sentence], *, vectors: bool) -> list[str]:
    spans = task is not Task.TAGS
    wanted = {
        "pairs": not (vectors and task is Task.NAMES),
        "phrases": task is Task.CHUNKS,
        "ngrams": task is Task.TERMS or (spans and not vectors),
        "edges": spans,
        "sentence": task in (Task.NAMES, Task.TERMS),
        "document": spans and any(sentence.document is not None for sentence in preview),
    }
    return [*_USUAL, *filter(wanted.get, wanted)]
