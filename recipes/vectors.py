"""Rebuilds the word vectors and the lexicon table that the bundled models share.

    python recipes/vectors.py PATH/TO/en_core_web_lg-3.8.0

The vectors are those of spaCy's large English pipeline (CC0, by Explosion).
"""

import argparse

import numpy as np
from spacy.vocab import Vocab

from tagsmith import english
from tagsmith.english.bundled import DATA
from tagsmith.features.vectors import Vectors
from tagsmith.features.wordlists import WordList
from tagsmith.model.file import write_table

ROWS = 140_000


def commonest_vectors(pipeline: str) -> Vectors:
    vocabulary = Vocab().from_disk(f"{pipeline}/vocab")
    words, rows, distinct = [], [], set()
    for key, row in vocabulary.vectors.key2row.items():  # commonest first
        distinct.add(row)
        if len(distinct) > ROWS:
            break
        words.append(vocabulary.strings[key])
        rows.append(row)
    return Vectors.compress(words, np.asarray(vocabulary.vectors.data)[rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="the folder of en_core_web_lg that holds vocab/")
    tables = {
        "vectors": commonest_vectors(parser.parse_args().pipeline),
        "lexicon": WordList.of_lexicon(english.lexicon.without_corpora),
    }
    for name, table in tables.items():
        with (DATA / f"en.{name}").open("wb") as file:
            write_table(file, name, table)


if __name__ == "__main__":
    main()
