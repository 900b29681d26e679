"""Rebuilds the bundled models. Each is trained on training splits only.

python recipes/models.py en en-upos en-hmm --corpora FOLDER
python recipes/models.py en-ner --corpora FOLDER --cache FOLDER
"""

import argparse
import os
from pathlib import Path

import entities

import tagsmith
from tagsmith import Sentence
from tagsmith.english.bundled import DATA, MODELS
from tagsmith.model import file

SHARED = ("vectors", "lexicon")
MASC_MARKUP = {"CODE", "SU"}
MASC_BRACKETS = {"-LSB-": "-LRB-", "-RSB-": "-RRB-"}


def treebanks(corpora, column):
    paths = [corpora / name / "train.conllu.xz" for name in ("ewt", "gum")]
    return list(tagsmith.read(paths, column=column))


def masc(corpora):
    """MASC, with a choice of tags or none where its conventions are not those of the others."""
    for sentence in tagsmith.read(corpora / "masc" / "train.mrg.xz"):
        pairs = zip(sentence.words, sentence.tags, strict=True)
        kept = [
            (word, _masc_tag(word.lower(), tag)) for word, tag in pairs if tag not in MASC_MARKUP
        ]
        if kept:
            yield Sentence(*zip(*kept, strict=True))


def _masc_tag(word, tag):
    if (word, tag) == ("to", "TO"):
        return frozenset({"TO", "IN"})
    if (word, tag) in {("so", "CC"), ("now", "UH")}:
        return "RB"
    if tag == "XX" or word in ('"', "/", "--"):
        return None
    return MASC_BRACKETS.get(tag, tag)


def en(corpora, cache):
    sentences = [*treebanks(corpora, "xpos"), *masc(corpora)]
    return tagsmith.train(sentences, column="xpos", vectors="en", lexicon="en")


def en_upos(corpora, cache):
    return tagsmith.train(treebanks(corpora, "upos"), column="upos", vectors="en", lexicon="en")


def en_hmm(corpora, cache):
    web_again = tagsmith.read(corpora / "ewt" / "train.conllu.xz", column="xpos")
    sentences = [*treebanks(corpora, "xpos"), *masc(corpora), *web_again]
    return tagsmith.train(sentences, "hmm", column="xpos", lexicon="en")


def en_ner(corpora, cache):
    return tagsmith.train(entities.training_sentences(corpora, cache), **entities.SETTINGS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", choices=MODELS)
    parser.add_argument("--corpora", type=Path, default=os.environ.get("TAGSMITH_CORPORA"))
    parser.add_argument("--cache", type=Path, help="where en-ner keeps its model-labelled text")
    arguments = parser.parse_args()
    if arguments.corpora is None:
        parser.error("give --corpora or set TAGSMITH_CORPORA")
    recipes = {"en": en, "en-upos": en_upos, "en-hmm": en_hmm, "en-ner": en_ner}
    for name in arguments.models:
        parameters = recipes[name](arguments.corpora, arguments.cache).parameters
        shared = tuple(table for table in SHARED if getattr(parameters.plan, table))
        with (DATA / f"{name}.model").open("wb") as output:
            file.write(output, parameters, shared)


if __name__ == "__main__":
    main()
