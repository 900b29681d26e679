"""The numbers that steer training, chosen on the dev sets of several corpora and tasks."""

from dataclasses import dataclass, replace

from tagsmith.features.plan import Plan
from tagsmith.lattice.scores import UNLIMITED
from tagsmith.model.settings import Settings


@dataclass(frozen=True)
class Schedule:
    """The rate falls linearly to `last_rate` times its start; other rates are relative to it.

    `damping` is AdaGrad's first sum of squares, and `matrix_damping` that of a column of vector or
    hidden weights, which sums over many inputs. `piece_rate` slows affixes and n-grams, which are
    so many that they would leave words nothing to learn. `slack`, `reach` and `beam` prune.
    Changes under `least` are skipped, one under `least_new` makes no new weight, and a weight
    under `least_kept` is not saved. The defaults are the CRF's for a small set of plain tags.
    """

    is_crf: bool = True
    textbook: bool = False
    epochs: int = 7
    rate: float = 0.5
    last_rate: float = 0.2
    damping: float = 1.0
    margin: float = 4.0
    dropout: float = 0.15
    vector_dropout: float = 0.15
    forgetting: float = 0.0
    hidden: int = 0
    vector_rate: float = 15.0
    matrix_damping: float = 300.0
    piece_rate: float = 1.0
    hidden_rate: float = 1.0
    inner_rate: float = 0.3
    hidden_start: float = 0.15
    link_rate: float = 0.3
    prior_weight: float = 0.5
    slack: float = 5.0
    reach: float = 8.0
    beam: int = 1 << 20
    longest_rest: int = 3
    unrivalled_rest: int = 1
    safe_lead: float = 3.0
    least: float = 0.05
    least_new: float = 0.2
    least_kept: float = 0.2
    sharpness: float = 0.55


_WITH_VECTORS = Schedule(
    epochs=8,
    rate=0.15,
    damping=0.01,
    margin=2,
    dropout=0.2,
    forgetting=1,
    vector_rate=40,
    slack=5,
    least_kept=0.06,
    safe_lead=5,
    sharpness=0.75,
)
_SPANS = replace(
    _WITH_VECTORS,
    epochs=10,
    rate=0.11,
    margin=2.5,
    dropout=0.25,
    forgetting=2,
    piece_rate=0.3,
    vector_rate=22,
    slack=8,
    safe_lead=8,
    least_kept=0.015,
    sharpness=0.6,
)
_SPANS_WITH_VECTORS = replace(_SPANS, epochs=16, dropout=0.33)
_LISTED = replace(
    _WITH_VECTORS,
    epochs=4,
    rate=0.2,
    damping=0.3,
    margin=2.5,
    forgetting=0,
    slack=4.5,
    beam=8,
    least_new=0.1,
    least_kept=0.05,
    sharpness=0.65,
)
_PERCEPTRON = Schedule(
    is_crf=False,
    epochs=8,
    rate=1,
    last_rate=1,
    margin=25,
    dropout=0.08,
    vector_rate=3,
    slack=50,
    safe_lead=20,
    least=0.5,
    least_new=0,
    least_kept=0.4,
    sharpness=0.07,
)
_TAGS_PERCEPTRON = replace(_PERCEPTRON, longest_rest=8, unrivalled_rest=3)
_SPANS_PERCEPTRON = replace(_PERCEPTRON, slack=100, dropout=0.2)
_LISTED_PERCEPTRON = replace(
    _SPANS_PERCEPTRON, epochs=4, margin=50, prior_weight=10, link_rate=0.1, reach=150, beam=8
)
TEXTBOOK = replace(
    _PERCEPTRON,
    textbook=True,
    epochs=10,
    margin=0,
    dropout=0,
    slack=UNLIMITED,
    longest_rest=0,
    least_kept=0,
    sharpness=1,
)
_ENOUGH_STEPS = 300_000  # tokens learnt from, below which a small corpus gets more epochs
_MOST_EPOCHS = 30
_USUAL_TOKENS = 200_000


def schedule_of(
    settings: Settings, plan: Plan, tokens: int, *, spans: bool, listed: bool
) -> Schedule:
    if settings.textbook:
        schedule = TEXTBOOK
    elif settings.algorithm == "perceptron":
        unlisted = _SPANS_PERCEPTRON if spans else _TAGS_PERCEPTRON
        schedule = _LISTED_PERCEPTRON if listed else unlisted
    elif listed:
        schedule = _LISTED
    elif spans:
        schedule = _SPANS_WITH_VECTORS if plan.vectors else _SPANS
    else:
        schedule = _WITH_VECTORS if plan.vectors else Schedule()
    # A small corpus spreads little weight over many features, so all of it counts. So may a
    # small weight of a user's feature, whose values can be large.
    scale = 0 if plan.described else min(tokens / _USUAL_TOKENS, (tokens / _USUAL_TOKENS) ** 0.3)
    epochs = max(schedule.epochs, min(_ENOUGH_STEPS // tokens, _MOST_EPOCHS))
    schedule = replace(
        schedule,
        least_kept=schedule.least_kept * scale,
        epochs=schedule.epochs if settings.textbook else epochs,
    )
    options = ("epochs", "margin", "dropout", "hidden")
    chosen = {name: getattr(settings, name) for name in options}
    return replace(schedule, **{name: value for name, value in chosen.items() if value is not None})
