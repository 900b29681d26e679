"""Scores the tokenizer against treebanks whose sentences are joined back into paragraphs.

    python benchmarks/tokenization.py --corpora CORPORA [--split dev] [--spacy]

A word or sentence is right when both of its ends are.
"""

import lzma
import re
from itertools import accumulate

import tagsmith

TREEBANKS = ["ewt", "gum", "de_gsd", "nl_alpino", "fi_tdt", "af_afribooms"]
SENTENCES_IN_PARAGRAPH = 10  # where a treebank marks no paragraphs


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


def main():
    from common import arguments_parser  # here, since others load this file by its path

    parser = arguments_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--spacy", action="store_true", help="also run spaCy's blank English")
    arguments = parser.parse_args()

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
