"""`tagsmith tag`"""

import sys
from typing import Any

import click

from tagsmith import api
from tagsmith.cli.chain import Chain
from tagsmith.cli.options import flags_of, keywords_of
from tagsmith.cli.reading import INPUT, read_corpus, reading_flags
from tagsmith.cli.writing import output_flags
from tagsmith.core.output import require_writable
from tagsmith.core.spans import are_span_tags
from tagsmith.formats.stream import Target, rewrite
from tagsmith.model.decoding import Decoding


@click.command("tag", short_help="Tag raw text or a corpus.")
@click.argument("paths", nargs=-1, type=INPUT, metavar="[PATH]...")
@click.option(
    "-m",
    "--model",
    "models",
    type=click.Path(readable=False),
    multiple=True,
    default=["en"],
    metavar="MODEL",
    help="A model file or a bundled name. Several run in order. [default: en]",
)
@output_flags
@click.option("--append", is_flag=True, help="Keep the old tags; add a column or MISC key.")
@click.option("--probabilities", is_flag=True, help="Give each span its probability, in jsonl.")
@click.option(
    "--threads", type=click.IntRange(1, 256), default=1, metavar="N", help="Threads to use."
)
@flags_of(Decoding)
@reading_flags()
def command(
    paths: tuple[str, ...],
    models: tuple[str, ...],
    output: str,
    to: str | None,
    append: bool,
    probabilities: bool,
    threads: int,
    **flags: Any,
) -> None:
    """Tag raw text or a corpus, from files, folders or standard input.

    In a corpus only the predicted column changes. -c chooses another than the model's own.

    \b
    Examples:
      echo "Owls hoot." | tagsmith tag
      tagsmith tag test.conllu -m pos.model -o tagged.conllu
      tagsmith tag news.txt -m en -m en-ner --to jsonl
    """
    decoding = keywords_of(Decoding, flags)
    Decoding(**decoding)  # refuses wrong flags before any input is awaited
    require_writable(output, sparing=models)
    chain = Chain([api.load(model) for model in models], decoding, append, probabilities)
    target = Target(output, to, adds_tags=True)
    if output == "-" and to is None and sys.stdout.isatty():
        from tagsmith.cli.view import aligned

        target = target._replace(view=aligned)
    if probabilities:
        if not any(are_span_tags(tagger.tags) for tagger in chain.taggers):
            raise click.UsageError("--probabilities needs a model of spans, such as -m en-ner")
        if target.named_format() not in (None, "jsonl"):
            raise click.UsageError("--probabilities are written only --to jsonl")
        target = target._replace(format="jsonl")
    corpus = read_corpus(
        paths or "-",
        flags,
        preferred_column=chain.taggers[-1].column,
        prefer_text=True,
        needs_tags=append,
        needs_documents=chain.uses_documents,
    )
    rewrite(corpus, target, chain, threads)
