"""`tagsmith inspect`"""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import click
from rich.console import Console

from tagsmith import api
from tagsmith.cli.reading import INPUT
from tagsmith.cli.results import drawn
from tagsmith.cli.writing import OUTPUT
from tagsmith.core.output import require_writable
from tagsmith.core.tables import Table
from tagsmith.formats.dialect import Dialect
from tagsmith.formats.source import suffix_of
from tagsmith.formats.stream import open_output
from tagsmith.model import inspecting
from tagsmith.model.tagger import Tagger

_TABLES = {
    "transitions": (inspecting.transitions, ("previous", "tag")),
    "emissions": (inspecting.emissions, ("tag", "word")),
}
_SHOWN_TAGS = 60
# After a sign, only a call, a link or arithmetic counts: -LRB-, -5 and @name stay as they are.
_FORMULA = re.compile(r"'*(=.|[-+@].*(\w *\(|\|.*!)|[-+]+\(*[\d.]+[-+*/^&]\(*\d)", re.DOTALL)


@click.command("inspect", short_help="Show how a model was trained.")
@click.argument("model", type=INPUT)
@click.option("--table", type=click.Choice(list(_TABLES)), help="Export this table of an HMM.")
@click.option("--negative-log", is_flag=True, help="Export -ln P instead of P.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON instead of text or TSV.")
@click.option("--top", default=20, type=click.IntRange(0), help="How many weights to list.")
@click.option("-o", "--output", default="-", type=OUTPUT, help="Write here.")
def command(
    model: str, table: str | None, negative_log: bool, as_json: bool, top: int, output: str
) -> None:
    """Show how a model was trained and its heaviest weights, or export an HMM's tables.

    \b
    Example:
      tagsmith inspect en-hmm --table transitions --negative-log -o transitions.tsv
    """
    require_writable(output, sparing=[model])
    tagger = api.load(model)
    if negative_log and not table:
        raise click.UsageError("--negative-log needs --table")
    if table:
        text = _export(tagger, table, negative_log, as_json, is_csv=suffix_of(output) == ".csv")
    elif as_json:
        text = _json({**inspecting.summary(tagger), "heaviest": inspecting.heaviest(tagger, top)})
    else:
        console = Console(force_terminal=None if output == "-" else False)
        text = drawn(_overview(tagger, top), console) + "\n"
    with open_output(output) as write:
        write(text.encode(errors="backslashreplace"))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1) + "\n"


def _export(tagger: Tagger, table: str, negative_log: bool, as_json: bool, *, is_csv: bool) -> str:
    entries, headers = _TABLES[table]
    rows = [(a, b, 0.0 - math.log(p) if negative_log else p) for a, b, p in entries(tagger)]
    if as_json:
        nested: dict[str, dict[str, float]] = {}
        for given, outcome, value in rows:
            nested.setdefault(given, {})[outcome] = value
        return _json(nested)
    dialect = Dialect("," if is_csv else "\t", quoted=True)
    lines = [[*headers, "negative_log" if negative_log else "probability"]]
    lines += [[_cell(a, dialect), _cell(b, dialect), f"{value:.9g}"] for a, b, value in rows]
    return "".join(dialect.separator.join(line) + "\n" for line in lines)


def _cell(text: str, dialect: Dialect) -> str:
    """An apostrophe keeps a spreadsheet from running a word such as `=1+1`. CSV adds its own."""
    return dialect.escape("'" + text if not dialect.is_csv and _FORMULA.match(text) else text)


def _overview(tagger: Tagger, top: int) -> Iterator[Table]:
    facts = inspecting.summary(tagger)
    history, tags = facts.pop("history"), facts.pop("tags")
    facts |= facts.pop("settings")
    more = " ..." if len(tags) > _SHOWN_TAGS else ""
    facts[f"{len(tags):,} tags"] = " ".join(tags[:_SHOWN_TAGS]) + more
    rows = [(name, _text(value)) for name, value in facts.items() if value not in (None, [])]
    yield Table("Model", ["", ""], rows)
    if history:
        epochs = [(each["epoch"], f"{each['loss'] or 0:.4f}", each["dev"]) for each in history]
        yield Table("Training", ["epoch", "loss a token", "dev score"], epochs)
    if weights := inspecting.heaviest(tagger, top):
        shown = [(feature, tag, f"{weight:+.2f}") for feature, tag, weight in weights]
        yield Table("Heaviest weights", ["feature", "for", "weight"], shown)


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(value)
    return f"{value:,}" if type(value) is int else str(value)
