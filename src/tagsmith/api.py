"""The library's functions. They turn the names of bundled things into objects."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tagsmith.core.output import StrPath
    from tagsmith.core.pairs import Tagged
    from tagsmith.core.sentence import Column
    from tagsmith.evaluation.ablation import Ablation
    from tagsmith.evaluation.folds import CrossValidation
    from tagsmith.formats.corpus import Corpus
    from tagsmith.learn.weighted import Progress
    from tagsmith.model.parameters import FeatureFunction
    from tagsmith.model.tagger import Tagger


def load(model: "StrPath" = "en", *, feature_function: "FeatureFunction | None" = None) -> "Tagger":
    """A bundled model by its name (read once), or a model file. Write `./en` for a file `en`."""
    from tagsmith.core.errors import ModelError
    from tagsmith.english import bundled
    from tagsmith.model.tagger import Tagger

    if model in bundled.MODELS:
        return bundled.model(str(model))
    name = os.fspath(model)
    try:
        with open(name, "rb") as source:
            if not source.seekable():
                raise ModelError(f"{name}: a model cannot be read from a pipe; save it as a file")
            return Tagger.read(source, name, bundled.table, feature_function)
    except OSError as error:
        known = ", ".join(bundled.MODELS)
        raise ModelError(f"{name}: {error.strerror}; the bundled models are {known}") from None


def train(
    sentences: "Iterable[Tagged]",
    algorithm: str | None = None,
    *,
    dev: "Iterable[Tagged] | None" = None,
    progress: "Progress | None" = None,
    **options: Any,
) -> "Tagger":
    """Train a CRF, a perceptron or an HMM. With `dev`, the best epoch is kept.

    The options are the fields of `tagsmith.model.settings.Settings`, `column` (by default that
    of the sentences) and `feature_function`.
    """
    return trainer(algorithm=algorithm, **options)(sentences, dev=dev, progress=progress)


def trainer(*, column: "Column | None" = None, **options: Any) -> "Callable[..., Tagger]":
    """`train` with its options checked and its files read, for training many models alike."""
    from tagsmith.learn.train import train
    from tagsmith.resources import resolve

    if isinstance(options.get("init"), str | os.PathLike):
        options["init"] = load(options["init"])
    settings, resources = resolve(options)

    named = None if column is None else str(column)
    preferred = named or (resources.init.column if resources.init else None)

    def run(
        sentences: "Iterable[Tagged]", dev: "Iterable[Tagged] | None" = None, **more: Any
    ) -> "Tagger":
        sentences = _to_learn_from(sentences, preferred, settings.inputs)
        source = getattr(sentences, "column", None)
        if dev is not None:
            dev = _to_learn_from(dev, source or preferred, settings.inputs)
        return train(sentences, settings, resources, column=named or source, dev=dev, **more)

    return run


def _to_learn_from(
    sentences: "Iterable[Tagged]", column: "Column | None", inputs: Any
) -> "Iterable[Tagged]":
    """A corpus that names no column is read by this one, and must suit the `inputs` option."""
    from tagsmith.formats.corpus import Corpus
    from tagsmith.model.settings import Settings

    if isinstance(sentences, Corpus):
        if column is not None:
            sentences = sentences.preferring(str(column))
        if inputs:
            sentences.check_inputs(Settings(inputs=inputs).inputs)
    return sentences


def read(
    paths: "StrPath | Iterable[StrPath]", column: "Column | None" = None, **options: Any
) -> "Corpus":
    """The sentences of files, folders or `-`, streamed afresh each time they are iterated.

    The options are the fields of `tagsmith.formats.options.ReadOptions`, such as `format`,
    `encoding` and `tag_map`.
    """
    from tagsmith.formats.corpus import Corpus
    from tagsmith.formats.options import ReadOptions

    return Corpus(paths, ReadOptions(column=column, **options))


def crossval(
    sentences: "Iterable[Tagged]",
    *,
    threads: int = 1,
    progress: "Callable[[int, int], None] | None" = None,
    **options: Any,
) -> "CrossValidation":
    """Score a learner on each of `folds` parts of a corpus, training on the others.

    The options are `folds`, `split`, and those of `train` and `evaluate`.
    """
    from tagsmith.core.options import take
    from tagsmith.evaluation.folds import Folding, cross_validate
    from tagsmith.evaluation.scoring import Gold, Scoring

    sentences = _to_learn_from(sentences, options.get("column"), options.get("inputs"))
    folding, scoring, gold = take(Folding, options), take(Scoring, options), Gold(sentences)
    return cross_validate(trainer(**options), gold, folding, scoring, threads, progress)


def ablate(
    sentences: "Iterable[Tagged]",
    *,
    dev: "Iterable[Tagged] | None" = None,
    cumulative: bool = False,
    threads: int = 1,
    progress: "Callable[[int, int], None] | None" = None,
    **options: Any,
) -> "Ablation":
    """Score on `dev`, or on the last tenth, with each feature group added and removed.

    The options are those of `train` and `evaluate`.
    """
    from tagsmith.core.options import take
    from tagsmith.evaluation.ablation import ablate_groups
    from tagsmith.evaluation.scoring import Gold, Scoring

    sentences = _to_learn_from(sentences, options.get("column"), options.get("inputs"))
    if dev is not None:
        dev = _to_learn_from(dev, getattr(sentences, "column", None), options.get("inputs"))
    scoring = take(Scoring, options)
    return ablate_groups(
        trainer, options, Gold(sentences), dev, scoring, cumulative, threads, progress
    )
