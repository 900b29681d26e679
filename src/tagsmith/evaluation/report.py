"""The report: one self-contained HTML page about one or two runs on the same gold."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from numpy.typing import NDArray

from tagsmith.core._numbering import number
from tagsmith.core.metrics import Counts
from tagsmith.core.output import atomic_output
from tagsmith.core.sentence import Sentence
from tagsmith.core.spans import SpanArrays
from tagsmith.core.sparse import bounds_of
from tagsmith.evaluation import significance
from tagsmith.evaluation.run import Run


def write_report(
    path: str | Path, title: str, gold: Sequence[Sentence], runs: Sequence[tuple[str, Run]]
) -> None:
    """Write the page for `runs`, each with its name. Two runs are compared."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tagsmith.evaluation", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["percent"] = lambda ratio: f"{100 * ratio:.2f}"
    environment.filters["signed"] = lambda ratio: f"{100 * ratio:+.2f}".replace("-", "−")
    environment.filters["grouped"] = "{:,}".format
    models = [run for _, run in runs]
    comparisons = [run.comparison for run in models]
    page = environment.get_template("report.html").render(
        title=title,
        names=[name for name, _ in runs],
        runs=models,
        headlines=_side_by_side([_headlines(run) for run in models]),
        vocabulary=_side_by_side([_known_and_unknown(run) for run in models]),
        difference=significance.difference(*comparisons) if len(runs) == 2 else None,
        types=_side_by_side([run.scores.by_type for run in models], Counts(0, 0, 0)),
        features=_side_by_side([run.scores.by_feature for run in models], Counts(0, 0, 0)),
        tags=_side_by_side([run.scores.by_tag for run in models], Counts(0, 0, 0)),
        columns=_side_by_side([run.scores.by_column for run in models]),
        errors=_errors(gold, models),
    )
    with atomic_output(path) as output:
        output.write(page.encode("utf-8", "backslashreplace"))


def _side_by_side(
    mappings: Sequence[Mapping[str, object]], missing: object = None
) -> dict[str, list[object]]:
    names = dict.fromkeys(name for mapping in mappings for name in mapping)
    return {name: [mapping.get(name, missing) for mapping in mappings] for name in names}


def _headlines(run: Run) -> dict[str, significance.Interval]:
    shares = significance.headline_shares(run.comparison)
    return {name: significance.interval(rows) for name, rows in shares.items()}


def _known_and_unknown(run: Run) -> dict[str, dict[str, Any]]:
    if run.known is None:
        return {}
    groups = (("known", run.known, run.scores.known), ("unknown", ~run.known, run.scores.unknown))
    return {
        name: {
            "tally": tally,
            "interval": significance.interval(significance.token_shares(run.comparison, among)),
        }
        for name, among, tally in groups
        if tally and tally.total
    }


def _errors(gold: Sequence[Sentence], runs: Sequence[Run]) -> dict[str, Any]:
    """Every sentence that holds an error, as flat arrays of numbers for the page's script.

    Tags are given only for the `wrong` tokens, which keeps the page small.
    """
    first = runs[0].comparison
    faulty = first.per_sentence(np.logical_or.reduce([run.comparison.wrong for run in runs])) > 0
    lengths = np.diff(first.bounds)
    kept = np.repeat(faulty, lengths)
    sentences = np.flatnonzero(faulty).tolist()
    words: dict[str, int] = {}
    word_numbers = number([gold[index].words for index in sentences], words)
    tags: dict[str, int] = {}
    models = []
    for run in runs:
        comparison, spans = run.comparison, run.comparison.spans
        renumbered = number([comparison.tags], tags)
        wrong = comparison.wrong
        models.append(
            {
                "wrong": np.flatnonzero(wrong[kept]).tolist(),
                "gold": renumbered[comparison.gold[wrong]].tolist(),
                "predicted": renumbered[comparison.predicted[wrong]].tolist(),
                "unknown": None if run.known is None else np.flatnonzero(~run.known[kept]).tolist(),
                "types": spans and spans.types,
                "goldSpans": spans and _kept_spans(spans.gold, spans.found, kept),
                "spans": spans and _kept_spans(spans.predicted, spans.right, kept),
            }
        )
    return {
        "words": list(words),
        "tags": list(tags),
        "tokens": word_numbers.tolist(),
        "sentences": sentences,
        "bounds": bounds_of(lengths[faulty]).tolist(),
        "models": models,
    }


def _kept_spans(
    spans: SpanArrays, matched: NDArray[np.bool_], kept: NDArray[np.bool_]
) -> dict[str, list[int]]:
    shown = kept[spans.starts]
    spans = spans.where(shown)
    dropped_before = np.cumsum(~kept)[spans.starts]
    return {
        "types": spans.types.tolist(),
        "starts": (spans.starts - dropped_before).tolist(),
        "ends": (spans.ends - dropped_before).tolist(),
        "matched": matched[shown].astype(int).tolist(),
    }
