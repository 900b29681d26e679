"""How to train: the keywords of `train`, which are also the flags of the training commands."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from tagsmith.core.errors import InputError
from tagsmith.core.options import check_choices, option

ALGORITHMS = ("crf", "perceptron", "hmm")
_ONLY_HMM = ("smoothing", "unknown", "lowercase")
_NOT_TEXTBOOK = ("features", "templates", "inputs", "vectors", "gazetteer", "margin", "dropout")
_NOT_HMM = (*_NOT_TEXTBOOK, "init", "hidden", "textbook")
_RANGES = {
    "epochs": (1, 10_000),
    "seed": (0, 2**32 - 1),
    "holdout": (0, 0.99),
    "margin": (0, 1000),
    "dropout": (0, 0.95),
    "hidden": (0, 1024),
}


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the learner. Files appear here by name only."""

    algorithm: str | None = option(None, "The learner. [default: crf]", choices=ALGORITHMS)
    epochs: int | None = option(
        None, "Passes over the corpus. [default: by its size]", parse=int, metavar="N"
    )
    seed: int = option(0, "The same seed gives the same model.", parse=int, metavar="N")
    holdout: float | None = option(
        None, "Set this last share of the corpus aside and score on it.", parse=float
    )
    features: Sequence[str] | None = option(
        None, "Feature groups, such as basic or default,ngrams.", metavar="GROUP,..."
    )
    templates: str | None = option(None, "TOML file of more feature templates.", metavar="FILE")
    inputs: Sequence[str] = option((), "Other columns to learn from.", metavar="COLUMN,...")
    vectors: str | None = option(
        None, "Word vectors: en, or a word2vec, GloVe or fastText text file.", metavar="FILE"
    )
    lexicon: str | None = option(
        None, "Words with their possible tags: en, a table or Moby's file.", metavar="FILE"
    )
    gazetteer: Sequence[str] = option(
        (), "A list of names, one a line. Give it again for more.", metavar="FILE", multiple=True
    )
    init: str | None = option(None, "Go on training this model.", metavar="MODEL")
    hidden: int | None = option(
        None, "Size of the CRF's hidden layer. [default: by the task]", parse=int, metavar="N"
    )
    margin: float | None = option(None, "How far right tags should lead.", parse=float)
    dropout: float | None = option(None, "Share of features hidden at each token.", parse=float)
    textbook: bool = option(False, "The plain averaged perceptron.")
    smoothing: str = option(
        "witten-bell", "How an HMM smooths its counts.", choices=["witten-bell", "add-one"]
    )
    unknown: str = option(
        "suffixes", "How an HMM scores unknown words.", choices=["suffixes", "shapes", "ignore"]
    )
    lowercase: bool = option(False, "Make an HMM fold letter case.")

    def __post_init__(self) -> None:
        self._set("features", None if self.features is None else _names(self.features))
        self._set("inputs", _names(self.inputs))
        self._set("gazetteer", tuple(self.gazetteer))
        given = {field.name for field in fields(self) if getattr(self, field.name) != field.default}
        if self.algorithm is None:
            implied = "hmm" if given & {*_ONLY_HMM} else "perceptron" if self.textbook else "crf"
            self._set("algorithm", implied)
        check_choices(self)
        for field in fields(self):
            _check_range(field.name, getattr(self, field.name), field.metadata)
        learner = "textbook perceptron" if self.textbook else self.algorithm
        foreign = {
            "hmm": _NOT_HMM,
            "crf": (*_ONLY_HMM, "textbook"),
            "perceptron": (*_ONLY_HMM, "hidden"),
        }[str(self.algorithm)]
        if clashing := sorted(given & {*foreign}):
            raise InputError(f"--{clashing[0]} does not apply to --algorithm {self.algorithm}")
        if self.textbook and (clashing := sorted(given & {*_NOT_TEXTBOOK, "lexicon"})):
            raise InputError(f"--{clashing[0]} does not apply to the {learner}")
        if self.lexicon and self.unknown != "suffixes":
            raise InputError(f"--lexicon is for unknown words, but so is --unknown {self.unknown}")

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    @property
    def is_classroom(self) -> bool:
        """Whether tags and transitions must stay just as a textbook defines them."""
        varied = self.smoothing == "add-one" or self.unknown != "suffixes" or self.lowercase
        return varied or self.textbook


def _names(given: str | int | Sequence[str | int]) -> tuple[str, ...]:
    parts = str(given).split(",") if isinstance(given, str | int) else given
    return tuple(name for part in parts if (name := str(part).strip()))


def _check_range(name: str, value: Any, flag: Any) -> None:
    if name in _RANGES and value is not None:
        low, high = _RANGES[name]
        whole = flag["parse"] is int
        if not low <= value <= high or (whole and not hasattr(value, "__index__")):
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{name} must be {kind} from {low} to {high}, not {value!r}")
