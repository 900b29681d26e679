"""Measures accuracy with default settings, and prints Markdown tables.

Scores are percentages: span F1 where tags are spans, and else the share of tokens tagged right.
"""

from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from common import Bench, arguments_parser, count_tokens, parse_groups, timed
from results import section

import tagsmith
from tagsmith.core.tables import Table

LEARNERS = {"CRF": "crf", "Perceptron": "perceptron", "HMM": "hmm"}
CLASSROOM = {"smoothing": "add-one", "unknown": "ignore"}
BUNDLED = {
    "en": ["ewt", "gum"],
    "en-hmm": ["ewt", "gum"],
    "en-upos": ["ewt-upos", "gum-upos"],
    "en-ner": ["uner_ewt"],
}
SPAN_MODELS = [
    ("conll2003", {"textbook": True}),
    ("conll2003", {}),
    ("conll2003", {"vectors": "en"}),
    ("conll2000", {"inputs": "1", "vectors": "en"}),
    ("bc2gm", {"unknown": "shapes"}),
    ("bc2gm", {}),
    ("conll2002_es", {}),
]
CALIBRATED = [
    ("ewt", {}),
    ("conll2003", {}),
    ("conll2003", {"vectors": "en"}),
    ("bc2gm", {}),
    ("conll2002_es", {}),
]
ONLY_TEST = {"conll2000", "uner_ewt"}  # the one has no dev split, and `en-ner` learnt the other's
CONFIDENT = 0.9
BEAMS = (1, 2, 4, 8, 16, 32)
# Exhaustive decoding tries every pair of tags, so it gets a part of train and a sample to tag.
EXHAUSTIVE_SHARE_OF_TRAIN = 8
EXHAUSTIVE_SAMPLE = 100


@cache
def trained(bench, corpus, split="train", **options):
    return tagsmith.train(bench.read(corpus, split), **options)


def crf_or(algorithm):
    """No option for the default learner, so that groups share its models."""
    return {} if algorithm == "crf" else {"algorithm": algorithm}


def flags(options):
    spelt = (
        f"--{name}" + ("" if value is True else f" {value}") for name, value in options.items()
    )
    return f"`{' '.join(spelt)}`" if options else "defaults"


def can_score(corpus, split):
    return split == "test" or corpus not in ONLY_TEST


def ewt(bench, split):
    """each learner on EWT, and the classroom HMM"""
    learners = [(name, crf_or(algorithm), {}) for name, algorithm in LEARNERS.items()]
    learners.append((f"HMM, {flags(CLASSROOM)}, greedy", CLASSROOM, {"decoder": "greedy"}))
    rows = []
    for name, options, decoding in learners:
        penn, universal = (
            tagsmith.evaluate(trained(bench, one, **options), bench.read(one, split), **decoding)
            for one in ("ewt", "ewt-upos")
        )
        rows.append([name, penn.accuracy, penn.unknown.accuracy, universal.accuracy])
    yield Table(f"EWT {split}", ["Learner", "XPOS", "XPOS, unknown words", "UPOS"], rows)


def bundled(bench, split):
    """the bundled models on EWT, GUM and UNER"""
    rows = []
    for name, corpora in BUNDLED.items():
        for corpus in corpora:
            if can_score(corpus, split):
                scores = tagsmith.evaluate(tagsmith.load(name), bench.read(corpus, split))
                rows.append([f"`{name}`", f"`{corpus}`", scores.measure, scores.headline])
    yield Table(f"Bundled models on {split}", ["Model", "Corpus", "Measure", "Score"], rows)


def crossval(bench, split):
    """ten-fold error rates on the Penn sample and Brown (the slowest group)"""
    rows = []
    for corpus in ("penn_sample", "brown"):
        sentences = bench.read(corpus)
        errors = [
            tagsmith.crossval(sentences, algorithm=algorithm, threads=2).tokens.error_rate
            for algorithm in reversed(LEARNERS.values())
        ]
        rows.append([f"`{corpus}`", count_tokens(sentences), *errors])
    yield Table("Ten-fold error rates", ["Corpus", "Tokens", *reversed(LEARNERS)], rows)


def spans(bench, split):
    """entities and chunks"""
    rows = []
    for corpus, options in SPAN_MODELS:
        if can_score(corpus, split):
            scores = tagsmith.evaluate(trained(bench, corpus, **options), bench.read(corpus, split))
            rows.append([f"`{corpus}`", flags(options), scores.precision, scores.recall, scores.f1])
    headers = ["Corpus", "Options", "Precision", "Recall", "F1"]
    yield Table(f"Entities and chunks on {split}", headers, rows)


def calibration(bench, split):
    """probabilities of spans and tokens, always on dev"""
    rows = []
    for corpus, options in CALIBRATED:
        found = tagsmith.calibration(trained(bench, corpus, **options), bench.read(corpus, "dev"))
        for kind, reliability in [("tokens", found.tokens), ("spans", found.spans)]:
            if reliability:
                top = next((one for one in reliability.bins if one.low >= CONFIDENT), None)
                confident = [top.answers, top.accuracy] if top else [0, None]
                rows.append([f"`{corpus}`", flags(options), kind, *confident, reliability.error])
    headers = ["Corpus", "Options", "Of", f"Given {CONFIDENT} or more", "Right", "Expected error"]
    yield Table("Calibration on dev", headers, rows)


def morphology(bench, split):
    """thousands of tags: ReM and Finnish"""
    rows = []
    for corpus, source in [("rem", "dev"), ("rem", "train"), ("fi_tdt", "dev")]:
        if source == split:
            continue
        gold = bench.read(corpus, split)
        models = [trained(bench, corpus, source, **crf_or(one)) for one in LEARNERS.values()]
        scores = [tagsmith.evaluate(model, gold).accuracy for model in models]
        rows.append([f"`{corpus}` {source}", len(models[0].tags), *scores])
    yield Table(f"Whole-tag accuracy on {split}", ["Trained on", "Tags", *LEARNERS], rows)


def beams(bench, split):
    """the curve of --beam on ReM"""
    models = [trained(bench, "rem", "train"), trained(bench, "rem", "train", algorithm="hmm")]
    searches = [*({"beam": beam} for beam in BEAMS), {}]
    yield searches_table(f"Beams on ReM {split}", models, bench.read("rem", split), searches)


def exhaustive(bench, split):
    """what pruning costs, on a sample of ReM"""
    train = bench.read("rem", "train")
    part = train[: len(train) // EXHAUSTIVE_SHARE_OF_TRAIN]
    models = [tagsmith.train(part), tagsmith.train(part, "hmm")]
    sample = bench.read("rem", split)[::EXHAUSTIVE_SAMPLE]
    title = (
        f"Pruning on {count_tokens(sample):,} tokens of ReM {split}, trained on the first "
        f"{count_tokens(part):,} of train, with {len(models[0].tags):,} tags"
    )
    yield searches_table(title, models, sample, [{}, {"decoder": "exhaustive"}])


def searches_table(title, models, gold, searches):
    rows = []
    for decoding in searches:
        row = [flags(decoding)]
        for model in models:
            cold = tagsmith.Tagger.from_bytes(model.to_bytes())
            seconds, tags = timed(partial(cold.tag_many, gold, **decoding))
            accuracy = tagsmith.score([one.tags for one in gold], tags).accuracy
            row += [accuracy, int(float(f"{count_tokens(gold) / seconds:.2g}"))]
        rows.append(row)
    return Table(title, ["Search", "CRF", "Tokens/s", "HMM", "Tokens/s"], rows)


def main():
    parser = arguments_parser(__doc__)
    parser.add_argument(
        "--split",
        choices=["dev", "test"],
        default="test",
        help="with dev, models that have no unseen dev split are left out (default: test)",
    )
    groups = [ewt, bundled, spans, calibration, morphology, beams, exhaustive, crossval]
    arguments = parse_groups(parser, groups)
    with TemporaryDirectory() as scratch:
        bench = Bench(arguments.corpora, Path(scratch), arguments.quick)
        for group in arguments.groups:
            for table in group(bench, arguments.split):
                print(section(table.title, "", table.markdown()), flush=True)


if __name__ == "__main__":
    main()
