import pytest
from pytest import approx

import tagsmith
from tagsmith import TagsmithError

DUTCH = ["de/D kat/N", "de/D vis/N", "vis/V"]
AFRIKAANS = ["die/D vis/N swem/V"]


def test_averages_as_worked_out_on_paper(hmm, tables):
    merged = tagsmith.merge([hmm(*DUTCH), hmm(*AFRIKAANS)])
    emissions, transitions, frequencies = tables(merged, as_shares=True)
    # N: kat 1/2 from one model, vis (1/2 + 1) / 2 from both. V: vis (1 + 0) / 2, swem 1.
    assert emissions == approx(
        {
            "D de": 1 / 2,
            "D die": 1 / 2,
            "N kat": 2 / 5,
            "N vis": 3 / 5,
            "V vis": 1 / 3,
            "V swem": 2 / 3,
        }
    )
    assert transitions == approx(
        {"# D": 5 / 6, "# V": 1 / 6, "D N": 1, "N V": 1 / 2, "N #": 1 / 2, "V #": 1}
    )
    assert frequencies == {"de": 2, "die": 1, "kat": 1, "swem": 1, "vis": 3}


def test_weights_as_worked_out_on_paper(hmm, tables):
    merged = tagsmith.merge([hmm(*DUTCH), hmm(*AFRIKAANS)], weights=[3, 1])
    emissions, transitions, _ = tables(merged, as_shares=True)
    assert emissions["N vis"] == approx(5 / 9)  # (3/2 + 1) / 4 against kat's 1/2
    assert (transitions["# D"], transitions["N V"]) == approx((3 / 4, 1 / 4))


def test_adding_counts_equals_training_on_both(hmm, tables):
    merged = tagsmith.merge([hmm(*DUTCH), hmm(*AFRIKAANS)], counts=True)
    joined = hmm(*DUTCH, *AFRIKAANS)
    assert tables(merged) == tables(joined)
    assert merged.marginals(["die", "hond", "vis"]) == approx(
        joined.marginals(["die", "hond", "vis"])
    )


def test_a_model_merged_with_itself_keeps_its_probabilities(german, tables):
    merged = tables(tagsmith.merge([german, german]), as_shares=True)
    for after, before in zip(merged[:2], tables(german, as_shares=True), strict=False):
        assert after == approx(before)


def test_tag_sets_are_united(hmm, tables):
    merged = tagsmith.merge([hmm(*DUTCH), hmm("die/D groot/A vis/N")])
    assert merged.tags == ("A", "D", "N", "V")
    assert tables(merged, as_shares=True)[1]["A N"] == approx(1)


def test_one_lower_cased_model_makes_all_so(hmm, tables):
    merged = tagsmith.merge([hmm("De/D Vis/N", "de/D vis/N"), hmm(*AFRIKAANS, lowercase=True)])
    assert merged.settings.lowercase
    assert tables(merged)[2] == {"de": 2, "die": 1, "swem": 1, "vis": 3}


def test_a_tag_map_joins_tag_sets_that_hardly_overlap(hmm, tables):
    models = [hmm(*DUTCH), hmm("die/ART vis/NN swem/VVFIN")]
    with pytest.raises(TagsmithError, match=r"hardly overlap.*--tag-map"):
        tagsmith.merge(models)
    mapped = tagsmith.merge(models, tag_map={"ART": "D", "NN": "N", "VVFIN": "V"})
    assert tables(mapped) == tables(tagsmith.merge([hmm(*DUTCH), hmm(*AFRIKAANS)]))


def test_a_tag_mapped_to_nothing_counts_as_a_gap(hmm, tables):
    merged = tagsmith.merge([hmm("die/D vis/N eh/X swem/V")], tag_map={"X": "_"})
    assert tables(merged) == tables(hmm("die/D vis/N eh swem/V"))


def test_the_source_that_fits_the_target_weighs_more(hmm):
    models = [hmm(*["schöne/A so/A"] * 20, "x/B"), hmm(*["mooie/B so/B"] * 20, "x/A")]
    assert tagsmith.merge(models, target=[["schön"] * 9]).tag(["so"]) == ["A"]
    assert tagsmith.merge(models, target=[["mooi"] * 9]).tag(["so"]) == ["B"]


@pytest.mark.parametrize("weights", [[1], [1, 0], [1, -1], [1, float("nan")], [1, float("inf")]])
def test_bad_weights(german, weights):
    with pytest.raises(TagsmithError, match="weight"):
        tagsmith.merge([german, german], weights=weights)


def test_only_hmms_merge(german, slashed):
    crf = tagsmith.train(slashed(*DUTCH), algorithm="crf")
    with pytest.raises(TagsmithError, match=r"model 2 is a crf.*--algorithm hmm"):
        tagsmith.merge([german, crf])


def test_command(run, german):
    done = run("merge de.model de.model --weights 2,1 --target nds.txt -o both.model")
    assert "de.model fits 50% of nds.txt" in done.stderr
    assert tagsmith.load("both.model").tags == german.tags
    assert "such as 2,1" in run("merge de.model de.model --weights x -o both.model").stderr
