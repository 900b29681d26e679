"""`tagsmith ablate`"""

from typing import Any

import click

from tagsmith import api
from tagsmith.cli.options import flags_of, keywords_of
from tagsmith.cli.reading import INPUT, announce, read_corpus, reading_flags
from tagsmith.cli.results import json_flag, models_bar, print_json, print_tables, threads_flag
from tagsmith.evaluation.scoring import Scoring
from tagsmith.model.settings import Settings


@click.command("ablate")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=INPUT)
@click.option("--dev", type=INPUT, help="Corpus to score on. [default: the last tenth]")
@click.option(
    "--cumulative", is_flag=True, help="Add each group to those before it, not to basic alone."
)
@threads_flag
@json_flag
@click.option("--markdown", is_flag=True, help="Print the table as Markdown.")
@flags_of(Settings, without=("init", "textbook", "smoothing", "unknown", "lowercase"))
@flags_of(Scoring)
@reading_flags()
def command(
    paths: tuple[str, ...],
    dev: str | None,
    cumulative: bool,
    threads: int,
    as_json: bool,
    markdown: bool,
    **flags: Any,
) -> None:
    """Show what each group of features does to the score.

    Each group is added to the basic features, and removed from the whole set.

    \b
    Examples:
      tagsmith ablate train.conllu --dev dev.conllu --threads 2
      tagsmith ablate train.tsv --features word,affixes,shape --markdown
    """
    if as_json and markdown:
        raise click.UsageError("choose one of --json and --markdown")
    corpus = read_corpus(paths, flags)
    announce(corpus)
    scored_on = None
    if dev:
        scored_on = read_corpus(dev, flags).preferring(corpus.column)
        announce(scored_on, needs_tags=False)
    options = keywords_of(Settings, flags) | keywords_of(Scoring, flags)
    with models_bar() as progress:
        found = api.ablate(
            corpus,
            dev=scored_on,
            cumulative=cumulative,
            threads=threads,
            progress=progress,
            **options,
        )
    if as_json:
        print_json(found.as_dict())
    elif markdown:
        click.echo(found.table().markdown())
    else:
        print_tables([found.table()])
