"""Cross-validation and ablation."""

from collections import Counter

import pytest

import tagsmith
from tagsmith import Sentence, TagsmithError
from tagsmith.evaluation.folds import Folding


def test_each_fold_is_tagged_by_a_model_of_the_others(stories):
    corpus, settings = stories(30), {"algorithm": "hmm", "unknown": "ignore"}
    scores = tagsmith.crossval(corpus, folds=3, split="blocks", **settings)
    for fold, start in zip(scores.folds, (0, 10, 20), strict=True):
        model = tagsmith.train(corpus[:start] + corpus[start + 10 :], **settings)
        assert fold.tokens == tagsmith.evaluate(model, corpus[start : start + 10]).tokens
    assert scores.tokens.total == sum(map(len, corpus))
    assert scores.tokens.errors == sum(fold.tokens.errors for fold in scores.folds)


def test_no_test_sentence_is_trained_on():
    corpus = [Sentence([f"word{number}"], ["AB"[number % 2]]) for number in range(20)]
    assert tagsmith.crossval(corpus, folds=4, algorithm="hmm").known.total == 0


@pytest.mark.parametrize("algorithm", ["crf", "perceptron", "hmm"])
def test_threads_change_nothing(entity_stories, algorithm):
    one, two = (
        tagsmith.crossval(entity_stories(24), folds=4, threads=threads, algorithm=algorithm)
        for threads in (1, 2)
    )
    assert one.as_dict() == two.as_dict()
    assert one.measure == "span F1"


def test_folds_are_even_and_can_keep_documents_whole(stories):
    corpus = stories(50)
    assert sorted(Counter(Folding(4).assign(corpus).tolist()).values()) == [12, 12, 13, 13]
    folds = Folding(3, "documents").assign(corpus).tolist()
    assert len({(one.document, fold) for one, fold in zip(corpus, folds, strict=True)}) == 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "at least 2 folds"),
        ({"folds": 11}, "11 folds need as many sentences"),
        ({"folds": 3, "split": "documents"}, "need as many documents, but there are 2"),
        ({"threads": 0}, "threads must be at least 1"),
    ],
)
def test_impossible_folds_are_refused(stories, options, message):
    with pytest.raises(TagsmithError, match=message):
        tagsmith.crossval(stories(10), **options)


@pytest.mark.parametrize("cumulative", [False, True])
def test_ablation_equals_training_each_model(stories, cumulative):
    corpus, dev = stories(6), stories(60, 1)

    def score(*groups):
        model = tagsmith.train(corpus, features=["basic", *groups], epochs=2)
        return tagsmith.evaluate(model, dev).headline

    options = {"features": "basic,affixes,shape,window", "epochs": 2, "cumulative": cumulative}
    found = tagsmith.ablate(corpus, dev=dev, threads=2, **options)
    assert (found.basic, found.full) == (score(), score("affixes", "shape", "window"))
    assert [effect.group for effect in found.groups] == ["affixes", "shape", "window"]
    shape, base = found.groups[1], ["affixes"] * cumulative
    assert (shape.added, shape.removed) == (score(*base, "shape"), score("affixes", "window"))
    assert (shape.gain, shape.loss) == (shape.added - score(*base), found.full - shape.removed)
    assert shape.rationale in found.table().markdown()


def test_ablation_holds_out_the_last_tenth(stories):
    corpus, options = stories(20), {"features": "basic,shape", "epochs": 1}
    assert tagsmith.ablate(corpus, **options) == tagsmith.ablate(
        corpus[:18], dev=corpus[18:], **options
    )


@pytest.mark.parametrize("options", [{"algorithm": "hmm"}, {"features": "basic"}])
def test_ablation_needs_groups(stories, options):
    with pytest.raises(TagsmithError, match="nothing to ablate"):
        tagsmith.ablate(stories(20), **options)


def test_ablation_takes_away_a_groups_data_too(entity_stories):
    corpus, dev = entity_stories(16), entity_stories(40, 1)
    names = [word for one in corpus + dev for word in one.words if word.istitle()]
    data = {"inputs": {"inputs": ["upos"]}, "gazetteer": {"gazetteer": {"names": names}}}
    options = {"features": "basic", "epochs": 3}
    found = tagsmith.ablate(corpus, dev=dev, **options, **data["inputs"], **data["gazetteer"])
    for effect, other in zip(found.groups, reversed(found.groups), strict=True):
        alone = tagsmith.train(corpus, **options, **data[effect.group])
        assert effect.added == other.removed == tagsmith.evaluate(alone, dev).f1 > found.basic


def test_feature_dicts_are_cross_validated_without_a_vocabulary(stories):
    corpus = [Sentence([{"end": word[-2:]} for word in one.words], one.tags) for one in stories(20)]
    scores = tagsmith.crossval(corpus, folds=2, epochs=2)
    assert scores.known is None and scores.accuracy > 0.5
