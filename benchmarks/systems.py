"""The taggers under comparison. Peers are imported in the process that measures them."""

import pickle
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import tagsmith


def _pickle(model, path):
    path.write_bytes(pickle.dumps(model))


def _unpickle(path):
    return pickle.loads(path.read_bytes())


def _save(model, path):
    model.save(str(path))


def _tag_many(model, sentences):
    return model.tag_many(sentences)


def _tag_sents(model, sentences):
    return [[tag for _, tag in pairs] for pairs in model.tag_sents(sentences)]


class System(NamedTuple):
    """`prepare` turns a sentence's words into what the tagger takes, and is not timed."""

    name: str
    train: Callable
    tag: Callable = _tag_many
    save: Callable = _pickle
    load: Callable = _unpickle
    prepare: Callable | None = None


def ours(name, prepare=None, **options):
    def train(sentences):
        return tagsmith.train(sentences, **options)

    return System(f"tagsmith {name}", train, save=_save, load=tagsmith.load, prepare=prepare)


def _crfsuite(name, method, prepare=None):
    def train(sentences):
        import crfsuite

        extract = list if prepare else crfsuite.features
        return crfsuite.CRFsuite(sentences, getattr(crfsuite, method), extract)

    return System(name, train, prepare=prepare)


def _feature_dicts(words):
    from crfsuite import feature_dicts

    return feature_dicts(words)


def _pairs(sentences):
    return [list(zip(one.words, one.tags, strict=True)) for one in sentences]


def _rustling(path=None):
    from rustling.perceptron_pos_tagger import AveragedPerceptron

    model = AveragedPerceptron(random_seed=0)
    if path:
        model.load(str(path))
    return model


def _train_rustling(sentences):
    model = _rustling()
    model.fit([one.words for one in sentences], [one.tags for one in sentences])
    return model


def _train_nltk_perceptron(sentences):
    import random

    from nltk.tag import PerceptronTagger

    random.seed(0)
    model = PerceptronTagger(load=False)
    model.train(_pairs(sentences))
    # Left over from averaging; NLTK's own files leave them out too.
    model.model._totals.clear()
    model.model._tstamps.clear()
    return model


def _train_tnt(sentences):
    from nltk.tag.tnt import TnT

    model = TnT(C=True)
    model.train(_pairs(sentences))
    return model


class Hmmlearn:
    """hmmlearn only decodes, so this counts for it. Words seen once stand for unknown words."""

    def __init__(self, sentences):
        import numpy as np
        from hmmlearn.hmm import CategoricalHMM

        counts = Counter(word for one in sentences for word in one.words)
        frequent = (word for word, count in counts.items() if count > 1)
        self.numbers = {word: number for number, word in enumerate(frequent, 1)}
        self.tags = sorted({tag for one in sentences for tag in one.tags})
        size, state = len(self.tags), {tag: at for at, tag in enumerate(self.tags)}
        starts, moves = np.ones(size), np.ones((size, size))
        emissions = np.zeros((size, len(self.numbers) + 1))
        for one in sentences:
            states = [state[tag] for tag in one.tags]
            starts[states[0]] += 1
            for pair in pairwise(states):
                moves[pair] += 1
            for word, at in zip(one.words, states, strict=True):
                emissions[at, self.numbers.get(word, 0)] += 1
        self.hmm = CategoricalHMM(size)
        self.hmm.startprob_, self.hmm.transmat_, self.hmm.emissionprob_ = (
            table / table.sum(axis=-1, keepdims=True) for table in (starts, moves, emissions)
        )

    def tag_many(self, sentences):
        import numpy as np

        numbers = np.array([self.numbers.get(word, 0) for words in sentences for word in words])
        lengths = [len(words) for words in sentences]
        states = iter(self.hmm.predict(numbers[:, None], lengths).tolist())
        return [[self.tags[next(states)] for _ in words] for words in sentences]


def _commonest_tags(sentences):
    counts = Counter(pair for pairs in _pairs(sentences) for pair in pairs)
    return dict(pair for pair, _ in reversed(counts.most_common()))


def _look_up(table, sentences):
    get = table.get
    return [[get(word, "NN") for word in words] for words in sentences]


def _load_spacy(model):
    import spacy

    others = ["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    return spacy.load(model, exclude=others)


def _tag_spacy(pipeline, sentences):
    from spacy.tokens import Doc

    documents = pipeline.pipe(Doc(pipeline.vocab, words) for words in sentences)
    return [[token.tag_ for token in document] for document in documents]


CRF = ours("CRF")
PERCEPTRON = ours("perceptron", algorithm="perceptron")
HMM = ours("HMM", algorithm="hmm")
CRF_WITH_VECTORS = ours("CRF with vectors", vectors="en")
CRF_ON_DICTS = ours("CRF on dicts", _feature_dicts)
PERCEPTRON_ON_DICTS = ours("perceptron on dicts", _feature_dicts, algorithm="perceptron")

CRFSUITE = _crfsuite("CRFsuite", "PERCEPTRON")
CRFSUITE_LBFGS = _crfsuite("CRFsuite L-BFGS", "LBFGS")
CRFSUITE_ON_DICTS = _crfsuite("CRFsuite on dicts", "PERCEPTRON", _feature_dicts)
RUSTLING = System(
    "rustling perceptron",
    _train_rustling,
    lambda model, sentences: model.predict(sentences),
    _save,
    _rustling,
)
NLTK_PERCEPTRON = System("NLTK perceptron", _train_nltk_perceptron, _tag_sents)
TNT = System("NLTK TnT", _train_tnt, _tag_sents)
HMMLEARN = System("hmmlearn", Hmmlearn)
LOOK_UP = System("`dict` look-up", _commonest_tags, _look_up)
SPACY = System("spaCy small", None, _tag_spacy, load=_load_spacy)
