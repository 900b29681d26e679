import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence, TagsmithError


@pytest.fixture(scope="module")
def model(stories):
    return tagsmith.train(stories(100))


@pytest.fixture(scope="module")
def weak(stories):
    return tagsmith.train(stories(4), algorithm="hmm", smoothing="add-one", unknown="ignore")


def test_evaluate_scores_the_models_tags(weak, stories):
    gold = stories(50, 1)
    for decoder in ("viterbi", "greedy"):
        scores = tagsmith.evaluate(weak, iter(gold), decoder=decoder)
        direct = tagsmith.score([one.tags for one in gold], weak.tag_many(gold, decoder=decoder))
        assert 0 < scores.accuracy == direct.accuracy == scores.f1 < 1


def test_known_and_unknown_words_are_apart(model, stories):
    seen = {word for one in stories(100) for word in one.words}
    gold = stories(50, 1)
    scores = tagsmith.evaluate(model, gold)
    assert scores.unknown.total == sum(word not in seen for one in gold for word in one.words) > 0
    assert scores.known.total + scores.unknown.total == scores.tokens.total


def test_a_new_gold_tag_is_one_error_and_a_missing_one_is_none(model):
    scores = tagsmith.evaluate(model, [Sentence(["the", "run", "."], ["DET", "NEW", None])])
    assert scores.tokens == (1, 2)


def test_pairs_are_gold_too(model):
    assert tagsmith.evaluate(model, [[("the", "DET"), ("run", "NOUN")]]).accuracy == 1


def test_a_corpus_is_read_by_the_models_column(stories, tmp_path):
    path = tmp_path / "gold.tsv"
    rows = (zip(one.words, one.tags, one.columns["ner"], strict=True) for one in stories(30))
    path.write_text("\n\n".join("\n".join(map("\t".join, one)) for one in rows))
    model = tagsmith.train(tagsmith.read(path, column=1))
    assert tagsmith.evaluate(model, tagsmith.read(path)).accuracy == 1
    with pytest.raises(TagsmithError, match="share almost no tags"):
        tagsmith.evaluate(model, tagsmith.read(path, column=2))


@pytest.mark.parametrize("gold", [[], [Sentence(["the"])]])
def test_gold_without_tags_is_refused(model, gold):
    for function in (tagsmith.evaluate, tagsmith.calibration):
        with pytest.raises(TagsmithError, match="no tags to score"):
            function(model, gold)


def test_slips_in_the_arguments_are_explained(model, stories):
    with pytest.raises(TypeError, match=r"tagsmith\.read"):
        tagsmith.evaluate(model, "gold.conllu")
    with pytest.raises(TypeError, match=r"tagsmith\.load"):
        tagsmith.evaluate("en", stories(1))
    with pytest.raises(TypeError, match=r"list of \(word, tag\)"):
        tagsmith.evaluate(model, [["to", "be"]])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([["a", "x"]], "sentence 1, word 2: the gold has 'b' and the prediction has 'x'"),
        ([["a"], ["b"]], "the prediction has no more words"),
        ([["a", "b"], ["c"]], "the gold has 1 sentences and the prediction has 2"),
    ],
)
def test_predictions_for_other_words_are_refused(words, message):
    predicted = [Sentence(one, ["N"] * len(one)) for one in words]
    with pytest.raises(TagsmithError, match=message):
        tagsmith.evaluate(predicted, [Sentence(["a", "b"], ["N", "N"])])


def test_words_agree_in_any_normal_form():
    assert tagsmith.evaluate([[("e\u0301", "N")]], [[("é", "N")]]).accuracy == 1


def test_compare_finds_the_better_model(model, weak, stories):
    gold = stories(200, 1)
    gap = tagsmith.compare(weak, model, gold)
    assert gap.second == tagsmith.evaluate(model, gold).accuracy
    assert gap.significant and gap.gain.low > 0
    assert not tagsmith.compare(model, model, gold).significant


def test_calibration_counts_every_token_and_predicted_span(entity_stories):
    model, gold = tagsmith.train(entity_stories(15)), entity_stories(60, 1)
    found = tagsmith.calibration(model, gold, bins=1)
    scores = tagsmith.evaluate(model, gold)
    (tokens,), (spans,) = found.tokens.bins, found.spans.bins
    assert (tokens.answers, tokens.accuracy) == (scores.tokens.total, scores.accuracy)
    assert (spans.answers, spans.accuracy) == (scores.spans.predicted, scores.precision)
    annotated = model.annotate(gold, probabilities=True)
    claimed = np.mean([span.probability for one in annotated for span in one.spans])
    assert found.spans.error == pytest.approx(abs(claimed - scores.precision))
    assert "Calibration of spans" in found._repr_html_()
