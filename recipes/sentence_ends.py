"""Rebuilds the bundled model of sentence ends, a logistic regression over hashed features.

pip install scikit-learn
python recipes/sentence_ends.py --corpora CORPORA
"""

import argparse
import os
import random
import re
import runpy
from itertools import accumulate
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from tagsmith.text._sentences import FEATURE_COUNT, WEIGHT_COUNT, examples
from tagsmith.text._words import find_words
from tagsmith.text.default import CONVENTIONS, SENTENCE_MODEL_FILE

rebuild = runpy.run_path(Path(__file__).parents[1] / "benchmarks" / "tokenization.py")["rebuild"]

# The other languages teach it that an unknown word with a capital need not open a sentence.
TREEBANKS = {
    "ewt/train": 1,
    "gum/train": 1,
    "af_afribooms/train": 0.3,
    "nds_lsdc/train": 0.3,
    "nl_lassysmall/dev": 0.3,
    "de_gsd/dev": 0.5,
}
LOWER_CASE_WEIGHT = 0.1
ABBREVIATED = ["the U.S.", "Acme Inc.", "the U.K.", "5 p.m.", "Main St.", "Acme Corp.", "Acme Co."]
ABBREVIATED += ["9 a.m.", "D.C.", "et al.", "etc.", "John Doe Jr.", "vitamin C.", "plan B."]


def labelled(text, sentences):
    """The features of each place in doubt, and whether a sentence begins there."""
    data = text.encode()
    starts, ends, keys = find_words(data, CONVENTIONS.table())
    sizes = (len("".join("".join(words).split()).encode()) for words in sentences)
    begins = np.isin(np.cumsum(ends - starts) - (ends - starts), [0, *accumulate(sizes)])
    places, features = examples(starts, ends, keys, begins.view(np.uint8))
    return features, begins[places]


def with_abbreviations(sentences, count):
    """Treebanks have few abbreviations at a sentence's end or before a name, so make some."""
    choose = random.Random(0).choice
    texts = [" ".join(words) for words in sentences if len(words) > 6]
    texts = [text[:-2] for text in texts if re.fullmatch(r"[A-Z][^.?!]* [a-z]+ \.", text)]
    names = sorted({name for text in texts for name in re.findall(r"(?<= )[A-Z][a-z]+", text)})
    paragraphs = []
    for _ in range(count):
        inside = choose(["the U.S.", "St.", "the U.N.", "J.", "John F.", "J. R.", "A.B."])
        ending = choose(ABBREVIATED)
        opening = " ".join(choose(texts).split()[: choose([2, 3, 5, 30])])
        paragraphs += [
            [f"{opening} in {ending}", f"{choose(texts)}."],
            [f"{choose(texts)} of {inside} {choose(names)} {choose(['today', 'Center'])}."],
            [f"{choose(texts)} in {ending} {choose(choose(texts).split()[1:]).lower()} today."],
        ]
    text = "\n\n".join(map(" ".join, paragraphs))
    return text, [[sentence] for paragraph in paragraphs for sentence in paragraph]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = os.environ.get("TAGSMITH_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--output", type=Path, default=SENTENCE_MODEL_FILE)
    arguments = parser.parse_args()

    parts = []
    for name, weight in TREEBANKS.items():
        text, sentences = rebuild(arguments.corpora / f"{name}.conllu.xz")
        parts.append((*labelled(text, sentences), weight))
        if name in ("ewt/train", "gum/train"):
            lowered = re.sub("[A-Z]", lambda letter: letter[0].lower(), text)
            parts.append((*labelled(lowered, sentences), LOWER_CASE_WEIGHT))
            parts.append((*labelled(*with_abbreviations(sentences, 500)), 0.5))
    features = np.concatenate([features for features, _, _ in parts]).ravel().astype(np.int32)
    labels = np.concatenate([labels for _, labels, _ in parts])
    importance = np.concatenate([np.full(len(labels), weight) for _, labels, weight in parts])
    rows = np.arange(0, len(features) + 1, FEATURE_COUNT, dtype=np.int32)
    matrix = csr_array((np.ones(len(features)), features, rows), (len(labels), WEIGHT_COUNT))
    learner = LogisticRegression(C=0.5, fit_intercept=False, solver="liblinear", random_state=0)
    weights = learner.fit(matrix, labels, importance).coef_[0]
    np.rint(weights * 127 / np.abs(weights).max()).astype(np.int8).tofile(arguments.output)
    print(f"{len(labels):,} places, {labels.sum():,} of them sentence ends")


if __name__ == "__main__":
    main()
