"""`tagsmith worksheet`"""

from typing import Any

import click

from tagsmith import api
from tagsmith.cli.adopt import dictionary_flags
from tagsmith.cli.reading import FOR_TAGS, INPUT, announce, read_corpus, reading_flags
from tagsmith.cli.writing import OUTPUT
from tagsmith.core.output import require_writable
from tagsmith.formats.summary import counted
from tagsmith.transfer.worksheet import DEFAULT_TOP, worksheet


@click.command("worksheet", short_help="List the words most worth labelling.")
@click.argument("name", type=INPUT, metavar="MODEL")
@click.argument("paths", nargs=-1, required=True, type=INPUT, metavar="TEXT...")
@click.option(
    "-o",
    "--output",
    default="-",
    type=OUTPUT,
    metavar="FILE",
    help="An .xlsx, .csv or .tsv file. Answers already in it are kept. [default: standard output]",
)
@click.option(
    "--top", default=DEFAULT_TOP, show_default=True, metavar="N", help="Words to ask about."
)
@dictionary_flags
@reading_flags(without=FOR_TAGS)
def command(
    name: str,
    paths: tuple[str, ...],
    output: str,
    top: int,
    dictionary: tuple[str, ...],
    dictionary_encoding: str,
    **flags: Any,
) -> None:
    """List the words most worth labelling, for `adopt --dictionary` to read back.

    \b
    Example:
      tagsmith worksheet low-saxon.model low-saxon.txt --top 300 -o words.xlsx
    """
    require_writable(output, sparing=[name, *paths])
    model = api.load(name)
    corpus = read_corpus(paths, flags, gaps=True, prefer_text=True, needs_tags=False)
    announce(corpus, needs_tags=False)
    lines = worksheet(
        model,
        corpus,
        output,
        top=top,
        dictionary=dictionary,
        tag_map=flags["tag_map"],
        dictionary_encoding=dictionary_encoding,
    )
    answered = sum(bool(line.tags) for line in lines)
    share = lines[-1].share if lines else 0
    to_label = counted(len(lines) - answered, "word")
    click.echo(f"{to_label} to label and {answered:,} answered: {share:.0%} of the text", err=True)
