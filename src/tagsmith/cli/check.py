"""`tagsmith check`"""

from typing import Any

import click

from tagsmith.cli.reading import INPUT, read_corpus, reading_flags
from tagsmith.formats.problems import Check
from tagsmith.formats.summary import counted


@click.command("check")
@click.argument("paths", nargs=-1, type=INPUT, metavar="[PATH]...")
@reading_flags()
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """List every problem in a corpus with its line.

    The exit status is 1 if there is any.

    \b
    Example:
      tagsmith check train.conllu -c xpos
    """
    check = Check(read_corpus(paths or "-", flags))
    count = 0
    for problem in check:
        click.echo(problem)
        count += 1
    if check.summary.tokens:
        click.echo(check.summary, err=True)
    click.echo(counted(count, "problem") if count else "no problems", err=True)
    if count:
        raise click.exceptions.Exit(1)
