"""Scores the tokenizer against treebanks whose sentences are joined back into paragraphs.

    python benchmarks/tokenization.py --corpora CORPORA [--split dev] [--spacy] [--speed]

A word or sentence is right when both of its ends are. `--speed` times `oanc` instead.
"""

import argparse
import lzma
import os
import re
import time
from itertools import accumulate
from pathlib import Path

import tagsmith
from tagsmith.text import default_tokenizer

TREEBANKS = ["ewt", "gum", "de_gsd", "nl_alpino", "fi_tdt", "af_afribooms"]
SENTENCES_IN_PARAGRAPH = 10  # where a treebank marks no paragraphs
DOCUMENT_CHARACTERS = 20_000


def rebuild(path):
    """A CoNLL-U file's raw text, and its sentences as lists of words."""
    blocks = lzma.decompress(path.read_bytes()).decode().strip().split("\n\n")
    has_paragraphs = any("# newpar" in block for block in blocks)
    pieces, sentences = [], []
    for number, block in enumerate(blocks):
        opens = "# newpar" in block or "# newdoc" in block
        opens = opens if has_paragraphs else number % SENTENCES_IN_PARAGRAPH == 0
        pieces += ["\n\n" if opens else " ", re.search("^# text = (.*)", block, re.M)[1]]
        sentences.append(written_words(block))
    return "".join(pieces[1:]), sentences


def written_words(block):
    """Syntactic words, except where they do not spell their token, as with German `zum`."""
    rows = dict(line.split("\t")[:2] for line in block.split("\n") if line[0] != "#")
    for index, token in list(rows.items()):
        if "-" in index:
            first, last = map(int, index.split("-"))
            parts = [str(part) for part in range(first, last + 1)]
            spells = "".join(rows[part] for part in parts) == token
            for dropped in [index] if spells else parts:
                del rows[dropped]
    return [word for index, word in rows.items() if "." not in index]


def ranges(pieces):
    """Where each piece starts and ends, counting no white space."""
    ends = list(accumulate(len("".join(piece.split())) for piece in pieces))
    return {(start, end) for start, end in zip([0, *ends], ends, strict=False) if start < end}


def f1(gold, predicted):
    gold, predicted = ranges(gold), ranges(predicted)
    return 200 * len(gold & predicted) / (len(gold) + len(predicted))


def scores(gold, predicted):
    words = [[word for sentence in side for word in sentence] for side in (gold, predicted)]
    return f1(*words), f1(map("".join, gold), map("".join, predicted))


def spacy_pipeline():
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    return pipeline


def spacy_splitter():
    pipeline = spacy_pipeline()
    return lambda text: [
        [token.text for token in sentence]
        for paragraph in pipeline.pipe(text.split("\n\n"))
        for sentence in paragraph.sents
    ]


def speeds(corpora, *, with_spacy):
    """Megabytes a CPU second over one pass of `oanc`, cut into documents at line ends."""
    text = lzma.decompress((corpora / "oanc/raw.txt.xz").read_bytes()).decode()
    documents = re.findall(rf"(?s).{{1,{DOCUMENT_CHARACTERS}}}[^\n]*", text)
    scan = default_tokenizer().scan
    runs = {
        "tagsmith, `Tokenizer.scan`": (scan(document.encode()) for document in documents),
        "tagsmith, `tokenize`": map(tagsmith.tokenize, documents),
    }
    if with_spacy:
        runs["spaCy"] = (list(document.sents) for document in spacy_pipeline().pipe(documents))
    for name, run in runs.items():
        start = time.process_time()
        for _ in run:
            pass
        yield name, len(text.encode()) / 1e6 / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = os.environ.get("TAGSMITH_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--spacy", action="store_true", help="also run spaCy's blank English")
    parser.add_argument("--speed", action="store_true", help="measure speed, not accuracy")
    arguments = parser.parse_args()

    if arguments.speed:
        print("| Tokenizer | MB/s |\n|---|---|")
        for name, speed in speeds(arguments.corpora, with_spacy=arguments.spacy):
            print(f"| {name} | {speed:.2f} |")
        return

    splitters = {"tagsmith": lambda text: [each.words for each in tagsmith.tokenize(text)]}
    if arguments.spacy:
        splitters["spaCy"] = spacy_splitter()
    print("| Corpus | Tokenizer | Word F1 | Sentence F1 |\n|---|---|---|---|")
    for treebank in TREEBANKS:
        text, gold = rebuild(arguments.corpora / treebank / f"{arguments.split}.conllu.xz")
        for name, split in splitters.items():
            words, sentences = scores(gold, split(text))
            print(f"| `{treebank}` | {name} | {words:.2f} | {sentences:.2f} |")


if __name__ == "__main__":
    main()
