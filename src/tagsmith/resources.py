"""Reads what training options name: vectors, a lexicon, lists of names, templates, a model."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from tagsmith.core.errors import InputError
from tagsmith.english import bundled, load_lexicon
from tagsmith.features.templates import load_templates, parse
from tagsmith.features.vectors import Vectors
from tagsmith.features.wordlists import WordList
from tagsmith.formats.names import read_names
from tagsmith.formats.vectors import read_vectors
from tagsmith.learn.planning import Resources
from tagsmith.model.settings import Settings
from tagsmith.model.tagger import Tagger
from tagsmith.text import tokenize

_INHERITED = ("features", "templates", "inputs", "vectors", "lexicon", "gazetteer", "hidden")
_FILES = ("templates", "vectors", "lexicon")
_GIVEN = "(given in Python)"


def resolve(options: Mapping[str, Any]) -> tuple[Settings, Resources]:
    """`init` must be a `Tagger` by now. The settings keep no more of a path than its last name."""
    given = {name: value for name, value in options.items() if value is not None}
    function = given.pop("feature_function", None)
    if "init" in given:
        return _going_on(given.pop("init"), given, function)
    lists = _lists(given.get("gazetteer", ()))
    names: dict[str, Any] = {name: _name(given[name]) for name in _FILES if name in given}
    named: dict[str, Any] = {**given, "gazetteer": [*lists]}
    settings = Settings(**named | names)
    try:
        return settings, _read(given, lists, function)
    except OSError as error:
        raise InputError(str(error.strerror), error.filename) from None


def _read(given: Mapping[str, Any], lists: Mapping[str, Any], function: Any) -> Resources:
    templates, vectors, lexicon = map(given.get, _FILES)
    if isinstance(templates, str | os.PathLike):
        templates = load_templates(templates)
    gazetteer = {name: _names(source) for name, source in lists.items()}
    return Resources(
        [parse(text).text for text in templates or ()],
        None if vectors is None else _vectors(vectors),
        None if lexicon is None else _lexicon(lexicon),
        WordList.of_names(gazetteer) if gazetteer else None,
        feature_function=function,
    )


def _going_on(model: Tagger, given: dict[str, Any], function: Any) -> tuple[Settings, Resources]:
    if model.algorithm == "hmm":
        raise InputError("an HMM has no weights to go on from; merge --counts adds to its counts")
    old = asdict(model.settings)
    for name in (*_INHERITED, "algorithm", "textbook"):
        if given.get(name) and _as_setting(name, given[name]) != old[name]:
            raise InputError(f"--{name} cannot change with --init; the model keeps its own")
    kept = {name: old[name] for name in (*_INHERITED, "algorithm", "textbook")}
    function = function or model.parameters.feature_function
    settings = Settings(**{**given, **kept, "init": "an earlier model"})
    return settings, Resources(init=model.parameters, feature_function=function)


def _as_setting(name: str, value: Any) -> object:
    if name in _FILES:
        return _name(value)
    if name == "gazetteer":
        return tuple(_lists(value))
    return getattr(Settings(**{name: value}), name)


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _name(source: Any) -> str:
    return Path(source).name if _is_path(source) else _GIVEN


def _vectors(source: Any) -> Vectors:
    if isinstance(source, str) and source == "en":
        source = bundled.table("vectors")
    if isinstance(source, Vectors):
        return source
    if isinstance(source, Mapping):
        shapes = {np.shape(vector) for vector in source.values()}
        if len(shapes) != 1 or len(shape := shapes.pop()) != 1 or not shape[0]:
            raise InputError("vectors must give each word a list of numbers, all of one length")
        return Vectors.compress(list(source), np.array(list(source.values()), np.float32))
    return Vectors.compress(*read_vectors(source))


def _lexicon(source: Any) -> WordList:
    if isinstance(source, str) and source == "en":
        source = bundled.table("lexicon")
    if isinstance(source, WordList):
        return source
    return WordList.of_lexicon(load_lexicon(source) if _is_path(source) else source)


def _lists(given: Any) -> dict[str, Any]:
    """Each list by its label: a file, or names."""
    if isinstance(given, Mapping):
        return dict(given)
    paths = [given] if _is_path(given) else list(given)
    names = [_name(path) for path in paths]
    if len(set(names)) < len(names):
        names = [f"{number}:{name}" for number, name in enumerate(names, 1)]
    return dict(zip(names, paths, strict=True))


def _names(source: Any) -> Iterable[Sequence[str]]:
    """A name counts both as split at its spaces and as the tokenizer would split it."""
    if _is_path(source):
        source = read_names(source)
    for name in source:
        if not isinstance(name, str):
            yield list(name)
            continue
        yield name.split()
        if not name.replace(" ", "").isalpha():
            yield [word for sentence in tokenize(name) for word in sentence.words]
