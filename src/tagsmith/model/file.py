"""Which entries of a model file hold which parameters."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import ModelError
from tagsmith.features.plan import Plan
from tagsmith.features.vectors import Vectors
from tagsmith.features.wordlists import WordList
from tagsmith.lattice.scores import LEAST_POSSIBLE
from tagsmith.model import hmm
from tagsmith.model.archive import Archive, sparse_arrays, strings, write_archive
from tagsmith.model.counts import HmmCounts
from tagsmith.model.parameters import Parameters, Weights
from tagsmith.model.settings import Settings
from tagsmith.model.states import MAX_DENSE_STATES, States

Table = Vectors | WordList
Shared = Callable[[str], Table]
"""Gives the `vectors` or the `lexicon` that the bundled models have in common."""

Manifest = dict[str, Any]
Arrays = dict[str, NDArray[Any]]
_TABLES = ("vectors", "lexicon", "gazetteer")


def write(file: IO[bytes], parameters: Parameters, shared: tuple[str, ...] = ()) -> None:
    """The tables named in `shared` are left out."""
    plan, counts = parameters.plan, parameters.counts
    manifest: Manifest = {
        "settings": asdict(parameters.settings),
        "tags": parameters.states.tags,
        "column": parameters.column,
        "trained_on": parameters.trained_on,
        "history": parameters.history,
        "dictionary": parameters.dictionary,
        "shared": shared,
    }
    arrays: Arrays = {}
    for name in _TABLES:
        if (table := getattr(plan, name)) is not None and name not in shared:
            _add_table(name, table, manifest, arrays)
    if counts is not None:
        manifest["words"] = counts.words
        arrays |= sparse_arrays("emissions", counts.emissions)
        arrays |= sparse_arrays("transitions", counts.transitions)
        arrays["frequencies"] = counts.frequencies
    if parameters.weights is not None:
        _add_weights(parameters, parameters.weights, manifest, arrays)
    write_archive(file, manifest, arrays)


def _add_weights(
    parameters: Parameters, weights: Weights, manifest: Manifest, arrays: Arrays
) -> None:
    states = parameters.states
    manifest |= {
        "groups": parameters.groups,
        "templates": parameters.plan.features,
        "described": parameters.plan.described,
        "needs_function": parameters.needs_function,
        "states": states.names,
        "units": states.units,
        "basic_units": states.basic_units,
        "prior_weight": weights.prior_weight,
        "sharpness": weights.sharpness,
        "names": weights.names,
    }
    arrays |= {"known": parameters.known, "tag_of": states.tag_of, "parts": states.parts}
    for name in ("keys", "vector_weights", "hidden_weights", "links", "peaks"):
        if (array := getattr(weights, name)) is not None:
            arrays[name] = array
    arrays |= sparse_arrays("rows", weights.rows)
    if weights.pairs is not None:
        arrays |= sparse_arrays("pairs", weights.pairs)


def _add_table(name: str, table: Table, manifest: Manifest, arrays: Arrays) -> None:
    for part, value in vars(table).items():
        (arrays if isinstance(value, np.ndarray) else manifest)[f"{name}.{part}"] = value


def write_table(file: IO[bytes], name: str, table: Table) -> None:
    manifest: Manifest = {}
    arrays: Arrays = {}
    _add_table(name, table, manifest, arrays)
    write_archive(file, manifest, arrays)


def read_table(archive: Archive, name: str) -> Table:
    keys, values = (
        archive.array(f"{name}.keys", np.uint64),
        archive.array(f"{name}.values", np.int32),
    )
    if name != "vectors":
        return WordList(keys, values, strings(archive.manifest[f"{name}.labels"]))
    codes = archive.array("vectors.codes", np.uint8, 2)
    levels, scales = (archive.array(f"vectors.{part}", np.float32) for part in ("levels", "scales"))
    return Vectors(keys, values, codes, levels, scales)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Turn whatever a bad file sets off into a `ModelError` that names it."""
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except ModelError as error:
        raise ModelError(f"{name}: {error}") from None
    except KeyError as error:
        raise ModelError(f"{name}: the model is damaged: it lacks {error}") from None
    except (ValueError, TypeError, IndexError, ArithmeticError, RecursionError) as error:
        raise ModelError(f"{name}: the model is damaged: {error}") from None


def read(file: IO[bytes], shared: Shared | None = None) -> Parameters:
    """Use it within `blaming`. What is not checked here is checked as the engine is built."""
    archive = Archive(file)
    manifest = archive.manifest
    settings = _settings(manifest["settings"])
    tags = strings(manifest["tags"])
    tables: dict[str, Any] = {
        name: read_table(archive, name) for name in _TABLES if f"{name}.keys" in archive
    }
    for name in strings(manifest["shared"]):
        if shared is None or name not in _TABLES[:2]:
            raise ValueError(f"it lacks its {name}")
        tables[name] = shared(name)
    counts = _read_counts(archive, tags) if "frequencies" in archive else None
    if settings.algorithm != "hmm":
        parameters = _read_weighted(archive, settings, tags, counts, tables)
    elif counts is None:
        raise ValueError("it lacks its counts")
    else:
        parameters = hmm.parameters_of(counts, settings, tables.get("lexicon"), None)
    column = manifest["column"]
    return replace(
        parameters,
        column=None if column is None else strings([column])[0],
        trained_on={key: int(value) for key, value in dict(manifest["trained_on"]).items()},
        history=[_epoch(dict(epoch)) for epoch in manifest["history"]],
        dictionary={word: strings(entry) for word, entry in dict(manifest["dictionary"]).items()},
    )


def _settings(saved: Manifest) -> Settings:
    settings = Settings(**saved)
    strings(list(settings.gazetteer))
    if not {type(settings.textbook), type(settings.lowercase)} <= {bool, int}:
        raise ValueError("a switch is neither on nor off")
    return settings


def _epoch(epoch: Mapping[str, Any]) -> dict[str, float | None]:
    scores = {key: None if epoch[key] is None else float(epoch[key]) for key in ("loss", "dev")}
    return {"epoch": int(epoch["epoch"]), **scores}


def _read_counts(archive: Archive, tags: tuple[str, ...]) -> HmmCounts:
    matrices = [archive.sparse(name) for name in ("emissions", "transitions")]
    emissions, transitions = (each._replace(values=each.values.astype(float)) for each in matrices)
    frequencies = archive.array("frequencies", np.float64)
    counts = HmmCounts(
        tags, strings(archive.manifest["words"]), emissions, transitions, frequencies
    )
    counts.check()
    return counts


def _check_sizes(weights: Weights, vectors: Vectors | None) -> None:
    """Kernels are compiled on the promise that no sum or product of these overflows."""
    links = (
        weights.links[weights.links > LEAST_POSSIBLE] if weights.pairs is None else weights.links
    )
    summed = [weights.rows.values, links, weights.vector_weights]
    summed += [] if weights.pairs is None else [weights.pairs.values]
    summed += [] if weights.peaks is None else [weights.peaks]
    factors = [weights.hidden_weights, *([vectors.levels, vectors.scales] if vectors else [])]
    for arrays, limit in ((summed, 1e12), (factors, 1e3)):
        if any(float(max(-each.min(initial=0), each.max(initial=0))) > limit for each in arrays):
            raise ValueError("a weight is out of range")


def _read_weighted(
    archive: Archive,
    settings: Settings,
    tags: tuple[str, ...],
    counts: HmmCounts | None,
    tables: Mapping[str, Any],
) -> Parameters:
    manifest = archive.manifest
    states = States(
        tags,
        strings(manifest["states"]),
        archive.array("tag_of", np.int32),
        strings(manifest["units"]),
        archive.array("parts", np.int32, 2),
        int(manifest["basic_units"]),
    )
    weights = Weights(
        archive.array("keys", np.uint64),
        archive.sparse("rows"),
        archive.array("vector_weights", np.float32, 2),
        archive.array("hidden_weights", np.float32, 2),
        archive.array("links", np.float32, 2),
        archive.sparse("pairs") if "pairs.values" in archive else None,
        archive.array("peaks", np.float32) if "peaks" in archive else None,
        float(manifest["prior_weight"]),
        float(manifest["sharpness"]),
        {int(feature): str(name) for feature, name in dict(manifest["names"]).items()},
    )
    listed = weights.pairs is not None
    if counts is None if listed else len(states) > MAX_DENSE_STATES:
        raise ValueError("its counts do not fit its tags")
    if listed and manifest["described"] and not manifest["needs_function"]:
        raise ValueError("it lists candidates by words, yet takes no words")
    if not abs(weights.prior_weight) < 1e9 or weights.hidden_weights.shape[1] != states.unit_width:
        raise ValueError("its weights do not fit its tags")
    _check_sizes(weights, tables.get("vectors"))
    if not all(0 <= feature < len(weights.keys) for feature in weights.names):
        raise ValueError("it names a feature that it lacks")
    levels = hmm.levels_of(settings, lexicon="lexicon" in tables) if listed else []
    plan = Plan(
        strings(manifest["templates"]),
        tuple(level.template for level in levels),
        len(settings.inputs),
        bool(manifest["described"]),
        **tables,
    )
    return Parameters(
        settings,
        states,
        plan,
        archive.array("known", np.uint64),
        counts,
        weights,
        groups=strings(manifest["groups"]),
        needs_function=bool(manifest["needs_function"]),
    )
