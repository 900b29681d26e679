import pickle

import pytest

import tagsmith

pytest.importorskip("sklearn", reason="needs scikit-learn: install the sklearn extra")

from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tagsmith.integrations.sklearn import SequenceTagger


def split(sentences):
    return [one.words for one in sentences], [one.tags for one in sentences]


def as_dicts(X):
    return [
        [
            {"bias": 1.0, "end": word[-2:], "title": word.istitle(), "-1": {"word": before}}
            for before, word in zip(["", *words], words, strict=False)
        ]
        for words in X
    ]


def as_strings(X):
    return [[[f"end={word[-2:]}", f"title={word.istitle()}"] for word in words] for words in X]


@pytest.mark.parametrize("algorithm", ["crf", "perceptron", "hmm"])
def test_it_is_the_librarys_model(stories, algorithm):
    estimator = SequenceTagger(algorithm=algorithm).fit(*split(stories(10)))
    model, gold = tagsmith.train(stories(10), algorithm=algorithm), stories(30, 1)
    X, y = split(gold)
    assert estimator.predict(X) == model.tag_many(X)
    assert estimator.score(X, y) == tagsmith.evaluate(model, gold).accuracy
    assert pickle.loads(pickle.dumps(estimator)).predict(X) == estimator.predict(X)


def test_marginals_are_a_dict_for_each_token(stories):
    estimator = SequenceTagger().fit(*split(stories(40)))
    (first, second), empty = estimator.predict_marginals([["the", "run"], []])
    assert (max(first, key=first.get), max(second, key=second.get), empty) == ("DET", "NOUN", [])
    assert list(first) == list(estimator.classes_)
    assert sum(first.values()) == pytest.approx(1, abs=1e-4)


def test_parameters_clone_and_show():
    estimator = clone(SequenceTagger("perceptron", epochs=3)).set_params(seed=7)
    assert repr(estimator) == "SequenceTagger(algorithm='perceptron', epochs=3, seed=7)"
    with pytest.raises(ValueError, match="Invalid parameter 'c1'"):
        SequenceTagger(c1=0.1)
    with pytest.raises(NotFittedError):
        estimator.predict([["the"]])


@pytest.mark.parametrize("features", [as_dicts, as_strings])
def test_a_pipeline_of_users_features(stories, features):
    pipeline = make_pipeline(FunctionTransformer(features), SequenceTagger())
    X, y = split(stories(30, 1))
    assert pipeline.fit(*split(stories(80))).score(X, y) > 0.97
    assert len(pipeline[-1].predict_marginals(features(X))[0]) == len(X[0])


def test_grid_search_in_two_processes(stories):
    grid = {"features": ["basic", "basic,affixes,shape"]}
    search = GridSearchCV(SequenceTagger(epochs=3), grid, cv=2, n_jobs=2, error_score="raise")
    scores = search.fit(*split(stories(20))).cv_results_["mean_test_score"]
    assert scores[0] < scores[1] == search.best_score_


def test_development_data_is_scored(stories):
    estimator = SequenceTagger().fit(*split(stories(20)), *split(stories(5, 1)))
    assert estimator.tagger_.history[0]["dev"] > 0
    with pytest.raises(ValueError, match="2 sentences but 1 lists"):
        estimator.fit([["a"], ["b"]], [["N"]])
