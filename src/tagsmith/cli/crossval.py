"""`tagsmith crossval`"""

from typing import Any

import click

from tagsmith import api
from tagsmith.cli.options import flags_of, keywords_of
from tagsmith.cli.reading import INPUT, announce, read_corpus, reading_flags
from tagsmith.cli.results import (
    json_flag,
    models_bar,
    print_json,
    print_tables,
    threads_flag,
    top_flag,
)
from tagsmith.evaluation.folds import Folding
from tagsmith.evaluation.scoring import Scoring
from tagsmith.model.settings import Settings


@click.command("crossval", short_help="Score a learner by cross-validation.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=INPUT)
@flags_of(Folding)
@threads_flag
@json_flag
@top_flag
@flags_of(Settings, without=("holdout",))
@flags_of(Scoring)
@reading_flags()
def command(paths: tuple[str, ...], threads: int, as_json: bool, top: int, **flags: Any) -> None:
    """Score a learner by cross-validation: each fold is tagged by a model of the others.

    \b
    Examples:
      tagsmith crossval corpus.conllu -c xpos -k 5 --threads 2
      tagsmith crossval corpus/ --algorithm hmm --json
    """
    corpus = read_corpus(paths, flags)
    announce(corpus)
    options = (
        keywords_of(Folding, flags) | keywords_of(Settings, flags) | keywords_of(Scoring, flags)
    )
    with models_bar() as progress:
        scores = api.crossval(corpus, threads=threads, progress=progress, **options)
    if as_json:
        print_json(scores.as_dict())
    else:
        print_tables(scores.tables(top))
