"""`tagsmith adopt`"""

from typing import Any

import click

from tagsmith import api
from tagsmith.cli.options import Function, flags_of, keywords_of
from tagsmith.cli.reading import INPUT, announce, read_corpus, reading_flags
from tagsmith.cli.writing import model_output_flag
from tagsmith.core.output import require_writable
from tagsmith.formats.summary import counted
from tagsmith.transfer.adopt import adopt
from tagsmith.transfer.merge import hmm_of
from tagsmith.transfer.options import Adoption


def dictionary_flags(command: Function) -> Function:
    command = click.option(
        "--dictionary-encoding",
        default="utf-8",
        show_default=True,
        metavar="NAME",
        help="Encoding of dictionaries that are text files.",
    )(command)
    return click.option(
        "--dictionary",
        multiple=True,
        type=INPUT,
        metavar="FILE",
        help="Words with their possible tags: .xlsx, .csv or .tsv. Give it again for more.",
    )(command)


@click.command("adopt")
@click.argument("name", type=INPUT, metavar="MODEL")
@click.argument("paths", nargs=-1, required=True, type=INPUT, metavar="TEXT...")
@model_output_flag
@dictionary_flags
@flags_of(Adoption)
@reading_flags(without=("alternatives", "gaps"))
def command(
    name: str,
    paths: tuple[str, ...],
    output: str,
    dictionary: tuple[str, ...],
    dictionary_encoding: str,
    **flags: Any,
) -> None:
    """Port an HMM to a related language, given text in it.

    The text may be raw, tokenized or partly tagged, with alternatives written NOUN|VERB.

    \b
    Examples:
      tagsmith adopt both.model low-saxon.txt -o low-saxon.model
      tagsmith adopt both.model low-saxon.txt --dictionary words.xlsx -o low-saxon.model
    """
    require_writable(output, sparing=[*paths, *dictionary, flags["tag_map"]])
    model = api.load(name)
    hmm_of(model, name)
    # `adopt` splits alternatives itself, since only the model knows whether A|B is one tag.
    corpus = read_corpus(paths, flags, gaps=True, prefer_text=True, preferred_column=model.column)
    announce(corpus, needs_tags=False)
    adopted = adopt(
        model,
        corpus,
        dictionary=dictionary,
        tag_map=flags["tag_map"],
        dictionary_encoding=dictionary_encoding,
        **keywords_of(Adoption, flags),
    )
    adopted.save(output)
    words, listed = len(adopted.counts.words), len(adopted.dictionary)
    click.echo(f"{output}: {counted(words, 'word')}, {listed:,} in its dictionary", err=True)
