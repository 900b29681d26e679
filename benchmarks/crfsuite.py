"""python-crfsuite as its users run it: features made in Python, from lists of strings."""

import re
import tempfile
from functools import lru_cache
from pathlib import Path

import pycrfsuite

PERCEPTRON = ("ap", {"max_iterations": 10, "epsilon": 0})
LBFGS = ("lbfgs", {"max_iterations": 100, "c1": 0.1, "c2": 0.1})


@lru_cache(maxsize=1 << 16)
def shape(word):
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return re.sub(r"(.)\1+", r"\1", "".join(classes))


def features(words):
    """Word, lower case, affixes of 1 to 4 letters, shapes at ±1, words at ±2 and both pairs."""
    lower = ["<s>", "<s>", *map(str.lower, words), "</s>", "</s>"]
    shapes = ["<s>", *map(shape, words), "</s>"]
    tokens = []
    for at, word in enumerate(words):
        far_before, before, own, after, far_after = lower[at : at + 5]
        tokens.append(
            [
                *("bias", f"w={word}", f"l={own}"),
                *(f"p1={own[:1]}", f"p2={own[:2]}", f"p3={own[:3]}", f"p4={own[:4]}"),
                *(f"s1={own[-1:]}", f"s2={own[-2:]}", f"s3={own[-3:]}", f"s4={own[-4:]}"),
                *(f"h-1={shapes[at]}", f"h={shapes[at + 1]}", f"h+1={shapes[at + 2]}"),
                *(f"l-2={far_before}", f"l-1={before}", f"l+1={after}", f"l+2={far_after}"),
                *(f"b-={before} {own}", f"b+={own} {after}"),
            ]
        )
    return tokens


def feature_dicts(words):
    return [dict(feature.partition("=")[::2] for feature in token) for token in features(words)]


def items(words):
    """Features in the engine's own form, which leaves it nothing to convert."""
    return pycrfsuite.ItemSequence(features(words))


class CRFsuite:
    """`extract` makes each sentence's features; give `list` where they are made already."""

    def __init__(self, sentences, method=PERCEPTRON, extract=features):
        trainer = pycrfsuite.Trainer(*method, verbose=False)
        for sentence in sentences:
            trainer.append(extract(sentence.words), sentence.tags)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            trainer.train(str(path))
            self.__setstate__((path.read_bytes(), extract))

    def __getstate__(self):
        return self.model, self.extract

    def __setstate__(self, state):
        self.model, self.extract = state
        self.engine = pycrfsuite.Tagger()
        self.engine.open_inmemory(self.model)

    def tag_many(self, sentences):
        return [self.engine.tag(self.extract(words)) for words in sentences]

    def marginals(self, words):
        self.engine.set(self.extract(words))
        labels, marginal = self.engine.labels(), self.engine.marginal
        return [[marginal(label, at) for label in labels] for at in range(len(words))]
