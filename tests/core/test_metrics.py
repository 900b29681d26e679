import json
import random

import pytest
from seqeval import metrics as seqeval
from seqeval import scheme as seqeval_schemes

import tagsmith
from tagsmith.core.metrics import Counts
from tagsmith.core.spans import Scheme


def score(gold, predicted, **keywords):
    return tagsmith.score([gold.split()], [predicted.split()], **keywords)


def test_hyphens_belong_to_the_type():
    scores = score("B-car-part", "B-body-part")
    assert scores.f1 == 0
    assert list(scores.by_type) == ["car-part", "body-part"]


def test_a_span_without_its_b_counts_only_in_the_default_mode():
    assert score("O B-EVT I-EVT", "O I-EVT I-EVT").f1 == 1
    assert score("O B-EVT I-EVT", "O I-EVT I-EVT", strict=True).f1 == 0


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("letters", ["ES", "LU"])
def test_marked_ends(letters, strict):
    rename = str.maketrans("ES", letters)
    gold, predicted = "B-D E-D B-D E-D S-D", "B-D I-D I-D E-D S-D"
    scores = score(gold.translate(rename), predicted.translate(rename), strict=strict)
    assert (scores.precision, scores.recall) == (1 / 2, 1 / 3)


def test_bare_tags_are_untyped_spans():
    assert score("O B I B O", "O B I I O").by_type == {"": Counts(0, 2, 1)}


def test_plain_tags_are_not_spans():
    scores = score("OBJ SCONJ INTJ O", "OBJ SCONJ OBJ O")
    assert scores.spans is None
    assert scores.accuracy == scores.precision == scores.recall == scores.headline == 3 / 4
    assert scores.by_tag["OBJ"] == Counts(correct=1, gold=1, predicted=2)
    assert scores.confusions == [("INTJ", "OBJ", 1)]


def test_a_type_that_is_only_predicted_has_a_row():
    scores = score("O O", "O B-GPE")
    assert scores.precision == scores.recall == scores.f1 == 0
    assert scores.by_type == {"GPE": Counts(0, 0, 1)}


def test_spans_stop_at_the_end_of_a_sentence():
    assert tagsmith.score([["I-X"], [], ["I-X"]], [["I-X"], [], ["O"]]).spans == Counts(1, 2, 1)


def test_unannotated_tokens_are_not_scored():
    scores = tagsmith.score([["N", None], [None], ["V"]], [["N", "X"], ["X"], [None]])
    assert scores.tokens == scores.sentences == (1, 2)
    assert "X" not in scores.by_tag


def test_spans_on_unannotated_tokens_are_not_scored():
    scores = tagsmith.score([["B-X", None, "O", None]], [["B-X", "I-X", "O", "B-Y"]], strict=True)
    assert scores.by_type == {"X": Counts(1, 1, 1)}


def test_any_alternative_is_right():
    either = frozenset({"JJ", "VBN"})
    scores = tagsmith.score([[either] * 3], [["JJ", "VBN", "NN"]])
    assert scores.tokens == (2, 3)
    assert scores.confusions == [("JJ", "NN", 1)]


def test_nothing_scores_zero():
    assert tagsmith.score([], []).accuracy == tagsmith.score([[]], [[]]).f1 == 0


def test_wrong_shapes_are_refused():
    with pytest.raises(ValueError, match="2 gold sentences but 1 predicted"):
        tagsmith.score([["N"], ["V"]], [["N"]])
    with pytest.raises(ValueError, match="sentence 2 has 1 gold tags but 2 predicted"):
        tagsmith.score([["N"], ["V"]], [["N"], ["V", "N"]])
    with pytest.raises(TypeError, match="list of tags for each sentence"):
        tagsmith.score(["NN", "VB"], ["NN", "VB"])
    with pytest.raises(TypeError, match="not 3"):
        tagsmith.score([[3]], [[3]])


def test_results_are_plain_json():
    found = json.loads(json.dumps(score("B-X O", "B-X B-X", strict=True).as_dict()))
    assert (found["precision"], found["errors"], found["strict"]) == (0.5, 1, "IOB2")


def test_tags_stay_text_in_a_notebook():
    html = score("<b> N", "N N")._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


def random_tags(generator, prefixes, lengths):
    tags = ["O", "O", *(f"{prefix}-{kind}" for prefix in prefixes for kind in ("X", "Y-Z"))]
    return [generator.choices(tags, k=length) for length in lengths]


def assert_equal_to_seqeval(scores, gold, predicted, **mode):
    report = seqeval.classification_report(
        gold, predicted, output_dict=True, zero_division=0, **mode
    )
    for name, counts in {"micro avg": scores.spans, **scores.by_type}.items():
        ours = (counts.precision, counts.recall, counts.f1, counts.gold)
        assert ours == pytest.approx(tuple(report[name].values()))
    assert scores.accuracy == pytest.approx(seqeval.accuracy_score(gold, predicted))


@pytest.mark.parametrize("prefixes", ["I", "BI", "IE", "BIES"])
@pytest.mark.parametrize("seed", range(20))
def test_any_sequence_scores_as_in_seqeval(prefixes, seed):
    generator = random.Random(seed)
    lengths = generator.choices(range(1, 9), k=30)
    gold, predicted = (random_tags(generator, prefixes, lengths) for _ in range(2))
    assert_equal_to_seqeval(tagsmith.score(gold, predicted), gold, predicted)


@pytest.mark.parametrize("name", ["IOB2", "IOBES", "BILOU"])
@pytest.mark.parametrize("seed", range(20))
def test_strict_mode_scores_as_in_seqeval(name, seed):
    generator = random.Random(seed)
    lengths = generator.choices(range(1, 9), k=60)
    prefixes = sorted(Scheme.parse(name).prefixes - {"O"})
    gold, predicted = (random_tags(generator, prefixes, lengths) for _ in range(2))
    scores = tagsmith.score(gold, predicted, strict=True)
    oracle = getattr(seqeval_schemes, name)
    assert_equal_to_seqeval(scores, gold, predicted, mode="strict", scheme=oracle)


def test_strict_iob1_wants_b_only_between_touching_spans():
    assert score("I-X B-X O I-X", "I-X B-X O B-X", strict=True).spans == Counts(2, 3, 2)


def test_the_strict_scheme_can_be_named():
    assert score("O I-X", "O I-X", strict=True).f1 == 1
    assert score("O I-X", "O I-X", strict=True, scheme="iob2").f1 == 0
