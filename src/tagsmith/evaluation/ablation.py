"""Ablation: what each group of features does to the score."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.pairs import Tagged
from tagsmith.core.sentence import Sentence
from tagsmith.core.tables import Table
from tagsmith.core.workers import Progress, map_in_order
from tagsmith.evaluation.scoring import Gold, Scoring, run
from tagsmith.features.templates import GROUPS
from tagsmith.learn.train import hold_out
from tagsmith.model.settings import Settings
from tagsmith.model.tagger import Tagger

BASIC = "basic"
HOLDOUT = 0.1

Groups = tuple[str, ...]


class Effect(NamedTuple):
    """The score with a group `added`, its `gain`, the score with it `removed`, and the `loss`."""

    group: str
    added: float
    gain: float
    removed: float
    loss: float
    rationale: str


@dataclass(frozen=True)
class Ablation:
    """The scores with the `basic` features and with the `full` set, and each group's effect."""

    measure: str
    basic: float
    full: float
    cumulative: bool
    groups: Sequence[Effect]

    def as_dict(self) -> dict[str, Any]:
        return {**vars(self), "groups": [effect._asdict() for effect in self.groups]}

    def table(self) -> Table:
        how = "added to those above it" if self.cumulative else "added to basic"
        return Table(
            f"Ablation of {self.measure}: each group {how}, and removed from all",
            Effect._fields,
            [
                (BASIC, self.basic, None, None, None, GROUPS[BASIC].rationale),
                *self.groups,
                ("all", self.full, self.full - self.basic, None, None, ""),
            ],
        )

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def ablate_groups(
    trainer: Callable[..., Callable[[Sequence[Sentence]], Tagger]],
    options: Mapping[str, Any],
    corpus: Gold,
    dev: Iterable[Tagged] | None,
    scoring: Scoring,
    cumulative: bool = False,
    threads: int = 1,
    progress: Progress | None = None,
) -> Ablation:
    """Take apart the groups of the model that `trainer(**options)` makes."""
    training, scored = _split(corpus, dev, options.get("holdout"))
    options = {**options, "holdout": None}
    full = trainer(**options)(training)
    groups = tuple(group for group in full.groups if group != BASIC)
    if not groups:
        raise InputError("there is nothing to ablate: this model has no groups beyond basic")
    best = run(full, scored, scoring).scores
    plan = full.parameters.plan
    options |= {"vectors": plan.vectors, "lexicon": plan.lexicon}  # so that files are read once

    def score(chosen: Groups) -> float:
        # An option that supplies a group's data would turn that group on.
        unused = {group.needs for name, group in GROUPS.items() if name not in chosen}
        kept = {name: value for name, value in options.items() if name not in unused}
        model = trainer(**kept | {"features": chosen})(training)
        return run(model, scored, scoring).scores.headline

    bases = [(BASIC, *groups[: place if cumulative else 0]) for place in range(len(groups))]
    added = [(*base, group) for base, group in zip(bases, groups, strict=True)]
    removed = [tuple(one for one in full.groups if one != group) or (BASIC,) for group in groups]
    scores = {tuple(full.groups): best.headline}
    jobs = [one for one in dict.fromkeys([(BASIC,), *added, *removed]) if one not in scores]
    scores.update(zip(jobs, map_in_order(score, jobs, threads, progress), strict=True))
    effects = [
        Effect(
            group,
            added=scores[with_it],
            gain=scores[with_it] - scores[base],
            removed=scores[without_it],
            loss=best.headline - scores[without_it],
            rationale=GROUPS[group].rationale,
        )
        for group, base, with_it, without_it in zip(groups, bases, added, removed, strict=True)
    ]
    return Ablation(best.measure, scores[BASIC,], best.headline, cumulative, effects)


def _split(
    corpus: Gold, dev: Iterable[Tagged] | None, holdout: float | None
) -> tuple[Sequence[Sentence], Gold]:
    if dev is None:
        training, dev = hold_out(corpus, Settings(holdout=holdout).holdout or HOLDOUT)
        return training, Gold(dev)
    if holdout:
        raise InputError("give either --dev or --holdout, not both")
    return corpus, Gold(dev, corpus.column)
