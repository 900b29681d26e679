"""`tagsmith merge`"""

from typing import Any

import click

from tagsmith import api
from tagsmith.cli.reading import FOR_TAGS, INPUT, read_corpus, reading_flags
from tagsmith.cli.writing import model_output_flag
from tagsmith.core.output import require_writable
from tagsmith.transfer.merge import fit, hmm_of, merge


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise ValueError(f"{text!r} is not a list of numbers, such as 2,1") from None


@click.command("merge", short_help="Join the HMMs of related languages.")
@click.argument("names", nargs=-1, required=True, type=INPUT, metavar="MODEL...")
@model_output_flag
@click.option("--weights", type=_numbers, metavar="W,W,...", help="A weight for each model.")
@click.option(
    "--target", type=INPUT, metavar="TEXT", help="Weigh each model by how well it fits this text."
)
@click.option("--counts", is_flag=True, help="Add counts, as if training on the joined corpora.")
@reading_flags(without=FOR_TAGS)
def command(
    names: tuple[str, ...],
    output: str,
    weights: list[float] | None,
    target: str | None,
    counts: bool,
    **flags: Any,
) -> None:
    """Join the HMMs of related languages by averaging their probabilities.

    --tag-map renames the models' tags first. The other reading options are for --target.

    \b
    Examples:
      tagsmith merge german.model dutch.model -o both.model
      tagsmith merge german.model dutch.model --target low-saxon.txt -o both.model
    """
    require_writable(output, sparing=[target, flags["tag_map"]])
    models = [hmm_of(api.load(name), name) for name in names]
    text = None
    if target is not None:
        text = list(read_corpus(target, flags, prefer_text=True, needs_tags=False))
    merged = merge(models, weights=weights, target=text, counts=counts, tag_map=flags["tag_map"])
    merged.save(output)
    if text is not None:
        for name, share in zip(names, fit(models, text), strict=True):
            click.echo(f"{name} fits {share:.0%} of {target} best", err=True)
    click.echo(f"{output}: {len(merged.counts.words):,} words, {len(merged.tags):,} tags", err=True)
