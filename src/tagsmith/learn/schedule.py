"""The numbers that steer training, chosen on the dev sets of several corpora and tasks."""

from dataclasses import dataclass, replace

from tagsmith.features.plan import Plan
from tagsmith.model.engine import UNLIMITED
from tagsmith.model.settings import Settings


@dataclass(frozen=True)
class Schedule:
    """Rates fall linearly to `last_rate` times their start. Scores are in the learner's own units.

    Changes under `least` are skipped; one under `least_new` makes no new weight; and a weight
    under `least_kept` is not saved. `damping` is AdaGrad's first sum of squares. The other rates
    are relative to `rate`.
    """

    is_crf: bool = True
    textbook: bool = False
    epochs: int = 6
    rate: float = 0.5
    last_rate: float = 0.2
    damping: float = 1.0
    margin: float = 4.0
    dropout: float = 0.15
    vector_dropout: float = 0.15
    forgetting: float = 0.0
    hidden: int = 0
    vector_rate: float = 50.0
    hidden_rate: float = 1.0
    inner_rate: float = 0.3
    hidden_start: float = 0.15
    link_rate: float = 0.3
    prior_weight: float = 0.5
    slack: float = 4.0
    reach: float = 8.0
    beam: int = 1 << 20
    longest_rest: int = 3
    least: float = 0.05
    least_new: float = 0.2
    least_kept: float = 0.25
    sharpness: float = 0.8


_PERCEPTRON = Schedule(
    is_crf=False,
    rate=1,
    last_rate=1,
    margin=20,
    vector_rate=3,
    prior_weight=5,
    slack=30,
    reach=60,
    least=0.5,
    least_new=0,
    least_kept=0.2,
    sharpness=0.1,
)
TEXTBOOK = replace(
    _PERCEPTRON,
    textbook=True,
    epochs=10,
    longest_rest=0,
    forgetting=0,
    margin=0,
    dropout=0,
    slack=UNLIMITED,
    least_kept=0,
    sharpness=1,
)
_ENOUGH_STEPS = 400_000  # tokens learnt from, below which a small corpus gets more epochs


def schedule_of(
    settings: Settings, plan: Plan, tokens: int, *, spans: bool, listed: bool
) -> Schedule:
    schedule = TEXTBOOK if settings.textbook else Schedule()
    if settings.algorithm == "perceptron" and not settings.textbook:
        schedule = _PERCEPTRON
    if not settings.textbook:
        epochs = 10 if spans or plan.vectors else 6
        schedule = replace(schedule, epochs=max(epochs, min(_ENOUGH_STEPS // tokens, 30)))
    if schedule.is_crf and spans:
        schedule = replace(
            schedule,
            slack=8,
            rate=0.1,
            damping=0.01,
            margin=2,
            dropout=0.25,
            forgetting=1,
            least_kept=0.06,
        )
    if schedule.is_crf and listed:
        schedule = replace(schedule, rate=0.2, margin=2, damping=0.3, least_kept=0.1)
    if listed:
        schedule = replace(schedule, beam=8)
    chosen = {
        name: value
        for name in ("epochs", "margin", "dropout", "hidden")
        if (value := getattr(settings, name)) is not None
    }
    if plan.described:  # a small weight may belong to a large value
        chosen["least_kept"] = 0
    return replace(schedule, **chosen)
