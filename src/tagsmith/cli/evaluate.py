"""`tagsmith evaluate`"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import click

from tagsmith import api
from tagsmith.cli.options import flags_of
from tagsmith.cli.reading import INPUT, announce, read_corpus, reading_flags
from tagsmith.cli.results import json_flag, print_json, print_tables, top_flag
from tagsmith.cli.writing import OUTPUT
from tagsmith.core.agreement import require_no_other_change
from tagsmith.core.options import take
from tagsmith.core.output import STANDARD_OUTPUT, require_writable
from tagsmith.core.tables import Table
from tagsmith.evaluation.run import Run
from tagsmith.evaluation.scoring import Gold, Scoring, remembered_column, run
from tagsmith.evaluation.significance import difference
from tagsmith.formats.corpus import Corpus


@click.command("evaluate")
@click.argument("paths", metavar="GOLD...", nargs=-1, required=True, type=INPUT)
@click.option(
    "-m", "--model", "models", multiple=True, type=INPUT, help="A model's file or bundled name."
)
@click.option(
    "--predicted", "predictions", multiple=True, type=INPUT, help="The gold's words, tagged."
)
@click.option(
    "--predicted-column",
    metavar="COLUMN",
    help="Column of the predicted tags. [default: what tag --append added, else the gold's]",
)
@flags_of(Scoring)
@click.option("--calibration", is_flag=True, help="Also check a model's probabilities.")
@json_flag
@click.option("--html", type=OUTPUT, help="Also write a report to this file.")
@top_flag
@reading_flags()
def command(
    paths: tuple[str, ...],
    models: tuple[str, ...],
    predictions: tuple[str, ...],
    calibration: bool,
    as_json: bool,
    html: str | None,
    top: int,
    **flags: Any,
) -> None:
    """Score a model, or a file of predictions, against gold tags.

    Give two to compare them. The gold's column is by default the one that the model learnt.

    \b
    Examples:
      tagsmith evaluate test.conllu -m pos.model
      tagsmith evaluate test.conllu -m old.model -m new.model --html report.html
      tagsmith evaluate gold.tsv --predicted output.tsv --strict --json
    """
    names = [*models, *predictions]
    if len(names) not in (1, 2):
        raise click.UsageError("give -m MODEL or --predicted FILE, or two of them to compare")
    if calibration and not models:
        raise click.UsageError("--calibration needs a model: a file has no probabilities")
    if html:
        require_writable(html, sparing=[*paths, *names])
    scoring = take(Scoring, flags)
    taggers = [api.load(name) for name in models]
    column = flags["predicted_column"]
    predicted = [read_corpus(path, flags, column=column, tag_map=None) for path in predictions]
    columns = [remembered_column(*taggers), *(one.first_reader.predicts() for one in predicted)]
    corpus = read_corpus(paths, flags).preferring(next(filter(None, columns), None))
    title = announce(corpus, needs_tags=False).name
    gold = Gold(corpus)
    runs = [run(one, gold, scoring, calibrate=calibration or bool(html)) for one in taggers]
    runs += [_run_of_file(one, gold, corpus, scoring) for one in predicted]
    if html:
        from tagsmith.evaluation.report import write_report

        write_report(html, title, gold, list(zip(names, runs, strict=True)))
        if html in STANDARD_OUTPUT:
            return
    if not calibration:
        runs = [replace(one, calibration=None) for one in runs]
    if as_json:
        print_json(_as_dict(names, runs))
    else:
        print_tables(_tables(names, runs, top))


def _run_of_file(file: Corpus, gold: Gold, source: Corpus, scoring: Scoring) -> Run:
    """A tagged copy of the gold keeps most of its columns, which would score 100%."""
    if file.options.column is None:
        file = file.with_options(column=file.first_reader.appended_to(source.first_reader))
    file = file.preferring(source.column)
    announce(file, needs_tags=False)
    result = run(file, gold, scoring)
    is_guess = not (source.options.preferred_column or source.options.column or file.options.column)
    if is_guess and not result.scores.tokens.errors:
        require_no_other_change(gold, file)
    return result


def _as_dict(names: Sequence[str], runs: Sequence[Run]) -> dict[str, Any]:
    results = [
        one.scores.as_dict()
        | ({"calibration": one.calibration.as_dict()} if one.calibration else {})
        for one in runs
    ]
    if len(runs) == 1:
        return results[0]
    first, second = ({"name": name, **result} for name, result in zip(names, results, strict=True))
    gap = difference(*(one.comparison for one in runs))
    return {"first": first, "second": second, "difference": gap.as_dict()}


def _tables(names: Sequence[str], runs: Sequence[Run], top: int) -> Iterator[Table]:
    for name, one in zip(names, runs, strict=True):
        for table in (
            *one.scores.tables(top),
            *(one.calibration.tables() if one.calibration else ()),
        ):
            yield replace(table, title=f"{name}: {table.title}") if len(runs) > 1 else table
    if len(runs) > 1:
        yield difference(*(one.comparison for one in runs)).table()
