"""The flags that say where a command writes."""

import click

from tagsmith.cli.options import Function
from tagsmith.formats.detect import NOT_TEXT
from tagsmith.formats.options import FORMATS
from tagsmith.formats.source import suffix_of

OUTPUT = click.Path(allow_dash=True, readable=False)

model_output_flag = click.option(
    "-o", "--output", required=True, type=OUTPUT, metavar="MODEL", help="The model file to write."
)


def _named_as_text(ctx: click.Context, param: click.Parameter, name: str) -> str:
    if (suffix := suffix_of(name)) in NOT_TEXT:
        raise click.BadParameter(f"a corpus is text, not {suffix}; for a spreadsheet write .csv")
    return name


def output_flags(command: Function) -> Function:
    """Give a command `output` (-o) and `to`, which make a `Target`."""
    to = click.option(
        "--to",
        type=click.Choice(FORMATS),
        help="Format of the output. [default: from its name, or else from the input]",
    )
    output = click.option(
        "-o",
        "--output",
        type=OUTPUT,
        default="-",
        callback=_named_as_text,
        help="File to write, which may be the input. [default: standard output]",
    )
    return output(to(command))
