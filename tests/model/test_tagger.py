"""Calls on a trained tagger."""

import json
import multiprocessing
import os
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import tagsmith
from tagsmith import Sentence, Tagger, TagsmithError
from tagsmith.cli import main
from tagsmith.model import _worker

ODD = [Sentence(["12 500", "_", "#", "café", "n't"], ["NUM", "SYM", "X", "NOUN", "PART"])] * 5


@pytest.fixture(scope="module", params=["crf", "perceptron", "hmm"])
def tagger(request, stories):
    return tagsmith.train(stories(150) + ODD, request.param)


def test_a_string_is_not_a_sentence(tagger):
    for call in (
        tagger.tag,
        tagger.marginals,
        tagger.tag_many,
        tagger.explain,
        lambda text: tagger.tag_many([text]),
    ):
        with pytest.raises(TypeError, match="tag_text"):
            call("owls")
    with pytest.raises(TypeError, match="must be a str"):
        tagger.tag(["a", None])


def test_words_and_tags_of_different_lengths():
    with pytest.raises(ValueError, match="2 words but 1 tags"):
        Sentence(["a", "b"], ["N"])


def test_empty_sentences_and_words(tagger):
    assert [*map(len, tagger.tag_many([["go"], [], ["", "on"]]))] == [1, 0, 2]
    assert tagger.tag([]) == tagger.tag_many([]) == tagger.explain([]) == tagger.tag_text(" ") == []
    assert tagger.marginals([]).shape == (0, len(tagger.tags))
    assert tagger.nbest([], 3) == [([], 0)]


def test_any_sequence_of_words_will_do(tagger):
    words = ["the", "run", "run", "."]
    for sentence in (words, tuple(words), np.array(words), Sentence(words)):
        assert (
            tagger.tag(sentence)
            == tagger.tag_many([sentence])[0]
            == ["DET", "NOUN", "VERB", "PUNCT"]
        )
    assert tagger.tag_many(iter([iter(words)])) == [tagger.tag(words)]


@pytest.mark.parametrize("algorithm", ["crf", "perceptron", "hmm"])
def test_nothing_underflows_or_overflows(algorithm):
    tagger = tagsmith.train([Sentence(["tick", "tock"] * 3, ["A", "B"] * 3)] * 20, algorithm)
    words = ["tick", "tock"] * 50_000
    assert tagger.tag(words) == ["A", "B"] * 50_000
    assert np.allclose(tagger.marginals(words).sum(axis=1), 1)
    assert np.isfinite([score for _, score in tagger.nbest(["猫"] * 4, 16)]).all()


@pytest.mark.parametrize(
    "options", [{"features": "basic"}, {"textbook": True}, {"algorithm": "hmm"}]
)
def test_transitions_decide_among_unknown_words(options):
    tagger = tagsmith.train([Sentence(["tick", "tock"] * 3, ["A", "B"] * 3)] * 20, **options)
    assert tagger.tag(["猫"] * 4) == ["A", "B", "A", "B"]


def test_a_sentence_of_a_million_tokens(tagger):
    assert tagger.tag(["the", "run", "run", "."] * 250_000)[-4:] == ["DET", "NOUN", "VERB", "PUNCT"]


def test_known_words_in_bulk(tagger):
    assert tagger.knows_each(["the", "xyzzy", "", "run"]).tolist() == [True, False, False, True]
    assert not len(tagger.knows_each([]))


def test_accents_and_quotes_in_either_form(tagger):
    words = ["café", "Ångström", "n't"]
    twins = [unicodedata.normalize("NFD", word).replace("'", "’") for word in words]
    assert np.array_equal(tagger.marginals(words), tagger.marginals(twins))
    assert tagger.knows(twins[0])
    assert next(tagger.annotate([twins])).words == twins


@given(st.lists(st.text(st.characters(exclude_categories=())), max_size=5))
@settings(max_examples=30)
def test_any_words(tagger, words):
    assert tagger.tag(words) == tagger.tag_many([words])[0]
    assert [each.word for each in tagger.explain(words)] == words


def test_allowed_tags_and_dictionaries(tagger):
    assert tagger.tag(["the", "run"], allowed=["VERB", {"ADP"}]) == ["VERB", "ADP"]
    strict = Tagger.from_bytes(tagger.with_dictionary({"CAFE\u0301": ["ADP"]}).to_bytes())
    assert strict.tag(["café"]) == ["ADP"]
    for allowed, message in [(["NOPE"], "no tag NOPE"), ([set()], "empty set"), ([], "0 entries")]:
        with pytest.raises(TagsmithError, match=message):
            tagger.tag(["the"], allowed=allowed)


@pytest.mark.parametrize(
    "call",
    [
        lambda tagger: tagger.nbest(["a"], 0),
        lambda tagger: tagger.nbest(["a"], 10_001),
        lambda tagger: tagger.nbest(["a"] * 100_000, 10_000),
        lambda tagger: tagger.tag(["a"], decoder="best"),
        lambda tagger: tagger.tag(["a"], beam=0),
        lambda tagger: tagger.tag(["a"], inputs=[["b"]]),
        lambda tagger: tagger.tag_many([["a"]], threads=0),
    ],
)
def test_refusals(tagger, call):
    with pytest.raises(TagsmithError):
        call(tagger)


def test_saving_and_pickling_change_nothing(tagger, stories, tmp_path):
    tagger.save(tmp_path / "m")
    words = [word for sentence in stories(5, 1) + ODD for word in sentence.words]
    for copy in (tagsmith.load(tmp_path / "m"), pickle.loads(pickle.dumps(tagger))):
        assert copy.tag(ODD[0]) == ODD[0].tags
        assert np.array_equal(copy.marginals(words), tagger.marginals(words))
        assert copy.to_bytes() == tagger.to_bytes()


def test_threads_and_forks_give_the_same_tags(tagger, stories):
    sentences = [each.words for each in stories(2500, 2)]
    expected = tagger.tag_many(sentences)
    assert tagger.tag_many(iter(sentences), threads=8) == expected
    fresh = Tagger.from_bytes(tagger.to_bytes())
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fresh.tag_many, [sentences] * 8)) == [expected] * 8
        assert list(pool.map(fresh.tag, sentences)) == expected
    if "fork" in multiprocessing.get_all_start_methods():
        context = multiprocessing.get_context("fork")
        results = context.SimpleQueue()
        child = context.Process(target=lambda: results.put(fresh.tag_many(sentences, threads=2)))
        child.start()
        assert results.get() == expected
        child.join()


def test_an_error_in_a_thread_reaches_the_caller(tagger):
    with pytest.raises(TypeError, match="must be a str"):
        tagger.tag_many([["a"]] * 3000 + [[1]], threads=2)


def test_emptying_the_caches_changes_no_tag(tagger, stories, monkeypatch):
    sentences = stories(300, 3)
    monkeypatch.setattr(_worker, "_CACHE_BYTES", 20_000)
    assert Tagger.from_bytes(tagger.to_bytes()).tag_many(sentences) == tagger.tag_many(sentences)


@pytest.mark.parametrize(
    "options", [{"hidden": 8}, {"algorithm": "perceptron"}, {"algorithm": "hmm"}]
)
def test_an_explanation_adds_up_to_the_log_odds(stories, options):
    tagger = tagsmith.train(stories(40), **options)
    words = ["the", "blueness", "run"]
    best = tagger.tag(words)
    for token, explained in enumerate(tagger.explain(words, top=1000)):
        assert explained.tag == best[token] != explained.rival
        allowed = [*best[:token], {explained.tag, explained.rival}, *best[token + 1 :]]
        (_, first), (_, second) = tagger.nbest(words, 2, allowed=allowed)
        assert sum(lead for _, lead in explained.features) == pytest.approx(
            first - second, abs=0.05
        )


def test_the_rival_is_the_runner_up_however_far_behind():
    rows = [Sentence([word], [tag]) for word, tag in [("a", "A")] * 50 + [("b", "B")] * 50]
    tagger = tagsmith.train(rows, smoothing="add-one")
    [explained] = tagger.explain(["b"])
    assert (explained.tag, explained.rival) == ("B", "A")


def test_an_hmm_tags_unseen_numbers_and_addresses_by_rule():
    tagger = tagsmith.train(
        [Sentence(["one", "owl", "is", "so", "old"], ["CD", "NN", "VBZ", "RB", "JJ"])], "hmm"
    )
    assert tagger.tag(["1,250", "jo@example.org", "http://example.org/a"]) == ["CD", "NN", "NN"]


def test_inspect(tagger, tmp_path):
    tagger.save(tmp_path / "m")

    def inspect(*flags):
        return CliRunner().invoke(
            main, ["inspect", str(tmp_path / "m"), *flags], catch_exceptions=False
        )

    assert tagger.algorithm in inspect().output
    facts = json.loads(inspect("--json", "--top", "5").output)
    assert (facts["sentences"], facts["tags"]) == (155, list(tagger.tags))
    table = inspect("--table", "transitions", "--json")
    if tagger.algorithm == "hmm":
        rows = json.loads(table.output)
        assert [sum(rows[tag].values()) for tag in tagger.tags] == pytest.approx(
            [1] * len(tagger.tags)
        )
        assert "DET\tthe\t0\n" in inspect("--table", "emissions", "--negative-log").output
    else:
        sizes = [abs(weight) for *_, weight in facts["heaviest"]]
        assert sorted(sizes, reverse=True) == sizes != []
        assert table.exit_code == 1
        assert "only an HMM" in table.output


def test_exported_words_do_not_run_in_a_spreadsheet(tmp_path):
    formulas = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x!A1", "'=1"]
    ordinary = ["-LRB-", ",", "=", "--", "-5", "@owl", "'s", ":-("]
    sentence = [(word, "-LRB-") for word in formulas + ordinary]
    tagsmith.train([sentence], "hmm").save(tmp_path / "m")
    result = CliRunner().invoke(main, ["inspect", str(tmp_path / "m"), "--table", "emissions"])
    cells = {tuple(row.split("\t")[:2]) for row in result.stdout.splitlines()[1:]}
    assert cells == {("-LRB-", word) for word in [*("'" + one for one in formulas), *ordinary]}


def test_a_pipe_is_not_called_a_damaged_model():
    reading, writing = os.pipe()
    with open(reading), open(writing, "w"), pytest.raises(tagsmith.TagsmithError, match="a pipe"):
        tagsmith.load(f"/dev/fd/{reading}")


@pytest.mark.parametrize("probabilities", [False, True])
def test_a_sentence_that_is_one_bare_span(probabilities):
    rows = [Sentence(["Ada", "sang"], ["I", "O"]), Sentence(["Ada"], ["I"])] * 9
    [found] = tagsmith.train(rows).annotate([["Ada"]], probabilities=probabilities)
    assert [(span.start, span.end) for span in found.spans] == [(0, 1)]
