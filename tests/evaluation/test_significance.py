import math
import random

import pytest

from tagsmith.core.comparison import Comparison
from tagsmith.core.metrics import count_scores
from tagsmith.evaluation.calibration import Reliability
from tagsmith.evaluation.significance import difference, headline_shares, interval


def one_word_sentences(outcomes):
    return Comparison([["N"]] * len(outcomes), [["N" if right else "V"] for right in outcomes])


def test_the_interval_of_a_proportion_is_the_textbook_one():
    found = interval(headline_shares(one_word_sentences([1] * 800 + [0] * 200))["accuracy"])
    margin = 1.96 * math.sqrt(0.8 * 0.2 / 1000)
    assert found == pytest.approx((0.8, 0.8 - margin, 0.8 + margin), abs=0.003)


def test_whole_sentences_are_resampled():
    comparison = Comparison([["N"] * 100] * 10, [["N"] * 100] * 8 + [["V"] * 100] * 2)
    assert interval(headline_shares(comparison)["accuracy"]).low <= 0.6


def test_shares_add_up_to_the_scores():
    generator = random.Random(0)
    gold, predicted = (
        [generator.choices(tags, k=size % 5) for size in range(99)]
        for tags in (["O", "B-X", "I-X", None], ["O", "B-X", "I-X"])
    )
    comparison = Comparison(gold, predicted)
    scores = count_scores(comparison)
    values = [interval(shares).value for shares in headline_shares(comparison).values()]
    assert values == pytest.approx(
        [scores.f1, scores.precision, scores.recall, scores.accuracy, scores.sentence_accuracy]
    )


@pytest.mark.parametrize(("losses", "wins"), [(3, 12), (6, 9), (0, 3)])
def test_the_p_value_is_the_sign_tests_on_one_word_sentences(losses, wins):
    first = one_word_sentences([1] * losses + [0] * wins + [1] * 50)
    second = one_word_sentences([0] * losses + [1] * wins + [1] * 50)
    tail = sum(math.comb(losses + wins, fewer) for fewer in range(losses + 1))
    exact = 2 * tail / 2 ** (losses + wins)
    found = difference(first, second)
    assert found.p_value == pytest.approx(exact, abs=0.025)
    assert found.significant == (exact < 0.05)
    assert (found.only_first_right, found.only_second_right) == (losses, wins)
    assert found.gain.value == pytest.approx((wins - losses) / (losses + wins + 50))


def test_a_model_does_not_differ_from_itself():
    comparison = one_word_sentences([1, 0, 1])
    found = difference(comparison, comparison)
    assert (found.gain, found.p_value) == ((0, 0, 0), 1)


def test_calibration_error_weighs_each_bin_by_its_answers():
    found = Reliability.of([1.0, 0.9, 0.95, 0.25], [True, True, False, False])
    assert found.bins == [(0.2, 0.3, 1, 0.25, 0), pytest.approx((0.9, 1, 3, 0.95, 2 / 3))]
    assert found.error == pytest.approx((0.25 + 3 * (0.95 - 2 / 3)) / 4)


def test_no_answers_make_no_bins():
    assert Reliability.of([], []).bins == []
