"""What the commands that score share: tables, JSON, and a bar that counts trained models."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click
import rich.progress
from rich.console import Console

from tagsmith.core.metrics import SHOWN_ROWS
from tagsmith.core.tables import Table
from tagsmith.core.workers import Progress

_UNFOLDED = 10_000

json_flag = click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
top_flag = click.option(
    "--top",
    type=click.IntRange(1),
    default=SHOWN_ROWS,
    show_default=True,
    metavar="N",
    help="Rows to show in the tables of tags, types and features.",
)
threads_flag = click.option(
    "--threads",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    metavar="N",
    help="Models to train at once. The result is the same.",
)


def print_tables(tables: Iterable[Table]) -> None:
    click.echo(drawn(tables, Console()))


def drawn(tables: Iterable[Table], console: Console) -> str:
    if not console.is_terminal:
        console.width = _UNFOLDED  # a row stays on one line, for grep and awk
    with console.capture() as shown:
        for table in tables:
            console.print(table)
            console.line()
    return "\n".join(map(str.rstrip, shown.get().splitlines())).rstrip()


def print_json(results: Mapping[str, Any]) -> None:
    click.echo(json.dumps(results, indent=2))


@contextmanager
def models_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    with rich.progress.Progress(
        rich.progress.TextColumn("Training models"),
        rich.progress.BarColumn(),
        rich.progress.MofNCompleteColumn(),
        rich.progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
