import runpy
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import tagsmith
from tagsmith import Sentence, TagsmithError
from tagsmith.transfer import target

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "transfer.py"))


def test_plain_as_worked_out_on_paper(hmm, slashed, tables):
    # To this model an unknown word is N three times as often as V.
    source = hmm("a/D b/N c/V", "a/D d/N", "e/N", unknown="ignore")
    text = slashed("de/D fisk/N|V swemt/V", "de fisk/N", "nu")
    emissions, transitions, frequencies = tables(tagsmith.adopt(source, text, method="plain"))
    assert emissions == approx({"D de": 1, "N fisk": 1 + 3 / 4, "V fisk": 1 / 4, "V swemt": 1})
    assert transitions == tables(source)[1]
    assert frequencies == {"de": 2, "fisk": 2, "swemt": 1, "nu": 1}


def test_plain_takes_a_dictionary_for_annotation(hmm, slashed, tables):
    source = hmm("a/D b/N c/V", "a/D d/N", "e/N", unknown="ignore")
    dictionary = {"de": "D", "fisk": ["N", "V"]}
    adopted = tagsmith.adopt(
        source, slashed("De fisk", "fisk/V nu"), dictionary=dictionary, method="plain"
    )
    assert tables(adopted)[0] == approx({"D De": 1, "N fisk": 3 / 4, "V fisk": 1 + 1 / 4})
    assert not adopted.knows("nu")


def test_plain_needs_some_tags(german, saxon):
    with pytest.raises(TagsmithError, match="needs tags"):
        tagsmith.adopt(german, saxon, method="plain")


def test_raw_text_is_enough(german, saxon):
    adopted = tagsmith.adopt(german, saxon)
    assert adopted.tag(saxon[1]) == ["DET", "NOUN", "VERB", "NOUN", "PUNCT"]
    assert adopted.knows("drinkt")


def test_tags_in_the_text_carry_over_to_untagged_uses(german, slashed):
    def last_tag(first):
        adopted = tagsmith.adopt(german, slashed(first, "de Mann drinkt water ."))
        return adopted.tag(["de", "Mann", "drinkt", "water", "."])[3]

    assert last_tag("dat Kind süht water .") == "NOUN"
    assert last_tag("dat Kind süht water/PRON .") == "PRON"


@pytest.mark.parametrize("method", ["full", "plain"])
def test_the_dictionary_is_never_contradicted(german, saxon, slashed, method, tmp_path):
    dictionary = {"MANN": ["verb"], unicodedata.normalize("NFD", "süht"): "DET", "unseen": "PUNCT"}
    text = [*saxon, *slashed("de Mann/NOUN")]
    tagsmith.adopt(german, text, dictionary=dictionary, method=method).save(tmp_path / "model")
    tags = tagsmith.load(tmp_path / "model").tag(["de", "Mann", "süht", "Unseen", "SÜHT"])
    assert tags[1:] == ["VERB", "DET", "PUNCT", "DET"]


def test_a_second_round_keeps_earlier_answers_unless_replaced(german, saxon):
    first = tagsmith.adopt(german, saxon, dictionary={"Mann": "VERB", "Kind": "VERB"})
    second = tagsmith.adopt(first, saxon, dictionary={"kind": "PRON"})
    assert second.tag(["Mann", "Kind"]) == ["VERB", "PRON"]


def test_a_self_trained_model_keeps_its_hmm(german, saxon, tables, tmp_path):
    tagsmith.adopt(german, saxon).save(tmp_path / "model")
    crf, hmm = tagsmith.load(tmp_path / "model"), tagsmith.adopt(german, saxon, self_training=False)
    assert (crf.algorithm, hmm.algorithm) == ("crf", "hmm")
    assert tables(crf) == tables(hmm)
    assert tables(tagsmith.merge([crf, german])) == tables(tagsmith.merge([hmm, german]))


def test_a_foreign_tag_is_named_with_the_nearest(german, saxon):
    with pytest.raises(TagsmithError, match=r"'de'.*'DTE'; the nearest is DET"):
        tagsmith.adopt(german, saxon, dictionary={"de": ["DTE"]})
    with pytest.raises(TagsmithError, match=r"sentence 5, 'Mann'.*the nearest is NOUN"):
        tagsmith.adopt(german, [*saxon, Sentence(["Mann"], ["NOUM"])])


def test_unusable_input(german, saxon, monkeypatch):
    with pytest.raises(TagsmithError, match="no words"):
        tagsmith.adopt(german, [[]])
    for text in ("de Mann", ["de Mann"]):
        with pytest.raises(TypeError, match="tokenize"):
            tagsmith.adopt(german, text)
    monkeypatch.setattr(target, "MAX_ADOPTED_CELLS", 10)
    with pytest.raises(TagsmithError, match="coarser tag set"):
        tagsmith.adopt(german, saxon)


WORDS = st.one_of(st.text(max_size=4), st.sampled_from(["das", ".", "7", "語" * 500, "\ud800"]))


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=5), min_size=1, max_size=4),
    st.fixed_dictionaries({step: st.booleans() for step in BENCHMARK["STEPS"]}),
)
def test_any_text_gives_a_sound_model(german, text, steps):
    adopted = tagsmith.adopt(german, text, **steps)
    assert adopted.marginals(text[0]).sum(1) == approx(np.ones(len(text[0])))
    assert all(map(adopted.knows, text[0]))


def test_command_reads_partly_tagged_text(run, tables):
    Path("some.txt").write_text(
        "de/DET Fisk/VERB|PRON swemmt ./PUNCT\ndat/DET Kind/NOUN drinkt/VERB\n"
    )
    assert run("adopt de.model nds.txt some.txt --method plain -o nds.model").exit_code == 0
    emissions, _, frequencies = tables(tagsmith.load("nds.model"))
    assert emissions["VERB Fisk"] + emissions["PRON Fisk"] == approx(1)
    assert frequencies["Fisk"] == frequencies["swemmt"] == 2


@pytest.fixture(scope="module")
def low_saxon(corpora):
    """The merged sources, three quarters of the train file, and the rest of it."""
    train = BENCHMARK["read"](corpora, "nds_lsdc/train")
    source = tagsmith.merge(BENCHMARK["sources"](corpora))
    return source, [one for number, one in enumerate(train) if number % 4], train[::4]


def test_accuracy_floors(low_saxon):
    reached = BENCHMARK["accuracies"](*low_saxon)
    assert (np.array(reached) > [0.805, 0.84, 0.86, 0.89]).all(), reached


def test_the_main_steps_each_help(low_saxon):
    def accuracy(**steps):
        return BENCHMARK["accuracies"](*low_saxon, [0], self_training=False, **steps)[0]

    best = accuracy()
    for step in ("frequency", "affixes", "similar", "correspondences", "em"):
        assert accuracy(**{step: False}) < best - 0.005, step
