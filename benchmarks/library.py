"""Training and tagging through the library."""

from functools import cache, partial
from importlib.resources import files

import systems
from cases import DOCUMENT_SENTENCES, FEW_WORDS, Model, brown, tagging_row, trained, training_row
from results import Report, Row, against, measured
from systems import CRF, CRFSUITE, HMM, PERCEPTRON

TAGGING = "Tagging"
SAMPLE = 5
"""A slow tagger gets one sentence in this many, or in a multiple of it."""
EWT_PEERS = {
    CRFSUITE: SAMPLE,
    systems.RUSTLING: 1,
    systems.NLTK_PERCEPTRON: 4 * SAMPLE,
    systems.TNT: 4 * SAMPLE,
    systems.HMMLEARN: SAMPLE,
    systems.LOOK_UP: 1,
}


def bundled(name):
    """By its path, since a model that is loaded by its name stays loaded."""
    return Model(systems.ours(f"`{name}`"), files("tagsmith") / f"english/data/{name}.model", "ewt")


@cache
def on_brown(bench, system, every=1):
    return tagging_row(bench, trained(bench, system), brown(bench), every=every)


def each_sentence(method, *arguments):
    """Work that calls a tagger's method on one sentence after another."""

    def work(tagger, sentences):
        call = getattr(tagger, method)
        return (call(words, *arguments) for words in sentences)

    return work


def tagging(bench):
    """Brown, with models trained on EWT, beside every peer"""
    row = partial(tagging_row, bench, text=brown(bench))
    loop = row(
        trained(bench, CRF),
        name="tagsmith CRF, a loop over `tag`",
        work=lambda tagger, sentences: [tagger.tag(words) for words in sentences],
    )
    peers = {system: on_brown(bench, system, every) for system, every in EWT_PEERS.items()}
    engine = row(_engine_alone(trained(bench, CRFSUITE)), every=4 * SAMPLE)
    rows = [on_brown(bench, CRF), loop, on_brown(bench, PERCEPTRON), on_brown(bench, HMM)]
    rows = against(peers[CRFSUITE], "× CRFsuite", [*rows, engine, *peers.values()])
    yield Report(
        TAGGING,
        "Brown, from lists of strings, with a newly loaded model trained on EWT's Penn tags. "
        "tagsmith runs `tag_many`. Slow taggers get an evenly spaced sample, whose size is under "
        "Tokens. The score is accuracy on EWT test. Peak memory includes imports and all of Brown.",
        against(peers[systems.RUSTLING], "× rustling", rows),
    )


def _engine_alone(model):
    def items(words):
        import crfsuite

        return crfsuite.items(words)

    def tag(model, sentences):
        return [model.engine.tag(features) for features in sentences]

    system = CRFSUITE._replace(name="CRFsuite, features made beforehand", tag=tag, prepare=items)
    return model._replace(system=system)


def training(bench):
    """each learner on EWT, beside the peers"""
    learners = [CRF, PERCEPTRON, HMM, *EWT_PEERS]
    rows = [training_row(bench, trained(bench, system)) for system in learners]
    yield Report(
        "Training",
        "EWT's Penn tags, from lists of strings, feature extraction included. CRFsuite makes ten "
        "perceptron passes; the others use their defaults. The score is accuracy on EWT test.",
        against(trained(bench, CRFSUITE).training, "× CRFsuite", rows),
    )


def decoders(bench):
    """each decoder, marginals and 5-best"""
    row = partial(tagging_row, bench, trained(bench, CRF), brown(bench))
    rows = [
        row(name=f"`tag_many`, {name}", work=partial(_tag_with, name))
        for name in ("viterbi", "greedy", "beam")
    ]
    loop = row(name="`tag`", work=each_sentence("tag"))
    marginals = row(
        name="`marginals`",
        work=each_sentence("marginals"),
        tags=lambda tagger, table: [tagger.tags[best] for best in table.argmax(axis=1)],
    )
    five = row(name="`nbest`, 5", work=each_sentence("nbest", 5), tags=lambda _, best: best[0][0])
    peer = tagging_row(
        bench,
        trained(bench, CRFSUITE),
        brown(bench),
        name="CRFsuite, marginals",
        every=10 * SAMPLE,
        work=each_sentence("marginals"),
        tags=_likeliest_labels,
    )
    rows += [loop, five, *against(peer, "× CRFsuite", [marginals, peer])]
    yield Report(
        "Decoders, marginals and n-best",
        "The EWT CRF on Brown. Marginals are those of every tag, scored by the likeliest.",
        [row.with_ratio("Cost, in `tag`s", loop.speed / row.speed) for row in rows],
    )


def _tag_with(decoder, tagger, sentences):
    return tagger.tag_many(sentences, decoder=decoder)


def _likeliest_labels(model, table):
    labels = model.engine.labels()
    return [labels[row.index(max(row))] for row in table]


def dicts(bench):
    """users' feature dicts, beside CRFsuite on the same dicts"""
    learners = [systems.CRF_ON_DICTS, systems.PERCEPTRON_ON_DICTS, systems.CRFSUITE_ON_DICTS]
    models = [trained(bench, system) for system in learners]
    yield _beside_last(
        "Training on feature dicts",
        "EWT's Penn tags, with twenty features a token. Making the dicts is not timed.",
        [training_row(bench, model) for model in models],
    )
    yield _beside_last(
        "Tagging feature dicts",
        "A sample of Brown.",
        [tagging_row(bench, model, brown(bench), every=4 * SAMPLE) for model in models],
    )


def entities(bench):
    """CoNLL-2003 beside CRFsuite's L-BFGS, and spans with probabilities"""
    learners = [CRF, systems.CRF_WITH_VECTORS, systems.CRFSUITE_LBFGS]
    models = [trained(bench, system, "conll2003") for system in learners]
    yield _beside_last(
        "Training on entities",
        "CoNLL-2003, from words alone. CRFsuite makes 100 iterations. The score is test F1.",
        [training_row(bench, model) for model in models],
    )
    spans = {
        "name": f"{models[1].system.name}, spans with probabilities",
        "work": lambda tagger, sentences: (
            (one.tags, one.spans) for one in tagger.annotate(sentences, probabilities=True)
        ),
        "tags": lambda _, result: result[0],
    }
    for size, note, text in [
        ("small", "CoNLL-2003 test, where one token in five is a word not met before.", None),
        ("large", f"Brown, as documents of {DOCUMENT_SENTENCES} sentences.", brown(bench)),
    ]:
        row = partial(tagging_row, bench, text=text)
        peer = row(models[2], every=SAMPLE if text else 1)
        yield _beside_last(
            f"Tagging entities, {size} input",
            f"{note} The models are newly loaded, and the score is F1 on CoNLL-2003 test.",
            [row(models[0]), row(models[1]), row(models[1], **spans), peer],
        )


def morphology(bench):
    """thousands of tags: ReM"""
    models = {
        f"{system.name}, ReM {split}": trained(bench, system, "rem", split)
        for system, split in [(CRF, "dev"), (CRF, "train"), (HMM, "train")]
    }
    yardstick = trained(bench, CRFSUITE).training.seconds
    rows = [training_row(bench, model).named(name) for name, model in models.items()]
    yield Report(
        "Training with thousands of tags",
        "Middle High German: part of speech and inflection as one tag. A yardstick is the time of "
        f"CRFsuite's ten perceptron passes over EWT, here {yardstick:.1f} s. The score is "
        "whole-tag accuracy on ReM test.",
        [row.with_ratio("Yardsticks", row.seconds / yardstick) for row in rows],
    )
    yield _beside_last(
        "Tagging with thousands of tags",
        "ReM test. CRFsuite tags Brown, with EWT's 49 tags.",
        [
            *(tagging_row(bench, model, name=name) for name, model in models.items()),
            on_brown(bench, CRFSUITE, SAMPLE).named("CRFsuite, 49 tags"),
        ],
    )


def english(bench):
    """the bundled models beside spaCy's small one"""
    rows = [tagging_row(bench, bundled(name), brown(bench)) for name in ("en", "en-hmm")]
    spacy = Model(systems.SPACY, bench.spacy_model, "ewt")
    yield _beside_last(
        "Pretrained English",
        "Brown, already tokenized. spaCy runs only its tagger and the layer that feeds it. The "
        "score is accuracy on EWT test; tagsmith's models saw EWT train, and spaCy's did not.",
        [*rows, tagging_row(bench, spacy, brown(bench), every=8 * SAMPLE)],
        "× spaCy",
    )


def loading(bench):
    """loading a model"""

    def case(model):
        def load_and_tag():
            model.system.tag(model.system.load(model.path), [FEW_WORDS])

        load_and_tag()
        seconds = bench.best_seconds(load_and_tag)
        return Row(model.system.name, seconds, file_mb=model.path.stat().st_size / 1e6)

    learners = [CRF, PERCEPTRON, HMM, CRFSUITE, systems.RUSTLING]
    models = [bundled("en"), bundled("en-hmm"), *(trained(bench, system) for system in learners)]
    yield Report(
        "Loading a model",
        "From a file to the first tags, without imports or the bundled vectors and lexicon, which "
        "a process reads once. Models that are not bundled are trained on EWT.",
        [measured(partial(case, model)) for model in models],
    )


def _beside_last(title, note, rows, header="× CRFsuite"):
    return Report(title, note, against(rows[-1], header, rows))
