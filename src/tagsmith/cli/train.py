"""`tagsmith train`."""

from typing import Any

import click
from rich.console import Console
from rich.progress import Progress

from tagsmith import api
from tagsmith.cli.options import flags_of, keywords_of
from tagsmith.cli.reading import INPUT, announce, read_corpus, reading_flags
from tagsmith.cli.writing import model_output_flag
from tagsmith.core.output import STANDARD_OUTPUT, require_writable
from tagsmith.core.spans import are_span_tags
from tagsmith.learn.weighted import Epoch
from tagsmith.model.settings import Settings


@click.command("train")
@click.argument("paths", nargs=-1, required=True, type=INPUT)
@model_output_flag
@click.option("--dev", type=INPUT, help="Keep the epoch that is best on this corpus; stop early.")
@flags_of(Settings)
@reading_flags()
def command(paths: tuple[str, ...], output: str, dev: str | None, **flags: Any) -> None:
    """Train a model on tagged files or folders.

    \b
    Example:
      tagsmith train train.conllu -c xpos --dev dev.conllu -o pos.model
    """
    files = [flags[name] for name in ("tag_map", "lexicon", "vectors", "templates")]
    require_writable(output, sparing=[*paths, dev, *files, *flags["gazetteer"]])
    options = keywords_of(Settings, flags)
    if options["init"]:
        options["init"] = api.load(options["init"])
    train = api.trainer(**options)
    column = options["init"] and options["init"].column
    corpus = read_corpus(paths, flags).preferring(column)
    dev_corpus = read_corpus(dev, flags) if dev else None
    tags = [tag for tag in announce(corpus).tags if isinstance(tag, str)]
    measure = "span F1" if are_span_tags(tags) else "accuracy"

    console = Console(stderr=True, highlight=False)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Training", total=None)

        def report(number: int, total: int, epoch: Epoch) -> None:
            bar.update(task, completed=number, total=total)
            if epoch["dev"] is not None:
                console.print(f"Epoch {number}: dev {measure} {100 * epoch['dev']:.2f}")

        model = train(corpus, dev=dev_corpus, progress=report)
    model.save(output)
    click.echo(f"Wrote {output}: {model.algorithm}, {len(model.tags):,} tags", err=True)
    if scores := [epoch["dev"] for epoch in model.history if epoch["dev"] is not None]:
        result = f"{'Dev' if dev else 'Holdout'} {measure}: {100 * max(scores):.2f}"
        click.echo(result, err=output in STANDARD_OUTPUT)
