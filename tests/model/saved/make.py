"""Trains a small model of each kind, and records the tags that it gives.

python tests/model/saved/make.py FOLDER

The files beside this script stand for the models that users have saved, so they are never made
again. A new kind of model, or a new file format, gets new files.
"""

import json
import sys
import zlib
from pathlib import Path

import numpy as np

import tagsmith
from tagsmith import Sentence

TEXT = """
The/DET/O owls/NOUN/O of/ADP/O Oslo/PROPN/B-LOC hoot/VERB/O ./PUNCT/O
Ada/PROPN/B-PER Berg/PROPN/I-PER counts/VERB/O 12/NUM/O owls/NOUN/O ./PUNCT/O
Berg/PROPN/B-PER rows/VERB/O to/ADP/O La/PROPN/B-LOC Paz/PROPN/I-LOC ./PUNCT/O
A/DET/O hoot/NOUN/O wakes/VERB/O José/PROPN/B-PER in/ADP/O Málaga/PROPN/B-LOC ./PUNCT/O
The/DET/O rows/NOUN/O of/ADP/O 3/NUM/O boats/NOUN/O drifted/VERB/O ./PUNCT/O
José/PROPN/B-PER painted/VERB/O the/DET/O café/NOUN/O in/ADP/O Oslo/PROPN/B-LOC ./PUNCT/O
"""
NEW = """
The owls of La Paz drifted .
Ada Berg painted 7 boats in Bergen .
Berg wakes the lighthousekeeper
A café in MÁLAGA counts rows .
"""
ROWS = [[token.split("/") for token in line.split()] for line in TEXT.strip().splitlines()]


def corpus(tag_of, token_of=str):
    return [
        Sentence(
            [token_of(word) for word, *_ in row],
            [tag_of(*token) for token in row],
            columns={"pos": [pos for _, pos, _ in row]},
            document=number // 3,
        )
        for number, row in enumerate(ROWS)
    ]


def as_dict(word):
    return {"word": word, "ending": word[-2:], "title": word.istitle(), "length": len(word) / 10}


def many_tags():
    """The sentences in 24 made-up inflections, which gives 144 tags."""
    return [
        sentence.with_tags([f"{tag}|Case={case}|Number={number}" for tag in sentence.tags])
        for case in range(8)
        for number in range(3)
        for sentence in corpus(lambda word, pos, _: pos, lambda word: f"{word}{case}{number}")  # noqa: B023
    ]


def trained():
    plain, spans = corpus(lambda word, pos, _: pos), corpus(lambda word, _, entity: entity)
    lexicon = {"lighthousekeeper": ["NOUN"], "rows": ["NOUN", "VERB"], "boats": ["NOUN"]}
    vectors = {
        word: np.random.RandomState(zlib.crc32(word.encode())).standard_normal(6)
        for word in sorted({*NEW.split(), *(word for each in plain for word in each.words)})
    }
    return {
        "hmm": tagsmith.train(plain, "hmm", lexicon=lexicon).with_dictionary({"rows": ["NOUN"]}),
        "hmm-classroom": tagsmith.train(plain, smoothing="add-one", unknown="shapes"),
        "hmm-spans": tagsmith.train(spans, "hmm"),
        "hmm-large": tagsmith.train(many_tags(), "hmm"),
        "perceptron": tagsmith.train(plain, "perceptron"),
        "perceptron-textbook": tagsmith.train(plain, textbook=True),
        "crf-resources": tagsmith.train(
            spans,
            features="default,document,ngrams",
            vectors=vectors,
            lexicon=lexicon,
            gazetteer={"places": ["La Paz", "Oslo", "Bergen"]},
            hidden=8,
        ),
        "crf-inputs": tagsmith.train(spans, features="basic", inputs="pos"),
        "crf-large": tagsmith.train(many_tags(), features="word", epochs=2, hidden=8),
        "crf-dicts": tagsmith.train(corpus(lambda word, pos, _: pos, as_dict)),
    }


def examples(name, tagger, pos_tagger):
    """Each is the words, the input columns and the tags of a sentence of one document."""
    rows = [line.split() for line in NEW.strip().splitlines()]
    columns = [{"pos": pos_tagger.tag(row)} if tagger.inputs else {} for row in rows]
    if "large" in name:
        rows = [[f"{word}{at}1" for word in row] for at, row in enumerate(rows)]
    if "dicts" in name:
        rows = [[*map(as_dict, row)] for row in rows]
    pairs = list(zip(rows, columns, strict=True))
    tagged = tagger.tag_many(Sentence(row, columns=more, document=0) for row, more in pairs)
    return [[*pair, tags] for pair, tags in zip(pairs, tagged, strict=True)]


if __name__ == "__main__":
    taggers = trained()
    for name, tagger in taggers.items():
        tagger.save(Path(sys.argv[1], f"{name}.model"))
        lines = [json.dumps(each) + "\n" for each in examples(name, tagger, taggers["hmm"])]
        Path(sys.argv[1], f"{name}.jsonl").write_text("".join(lines))
