"""Mixing up columns must not give a flattering score, or a model of the wrong thing."""

import json

import pytest

import tagsmith

ROWS = "Owls N B-NP\nhoot V B-VP\n\n"
CONLLU = "1\tOwls\t_\t{}\tN\t{}\t_\t_\t_\t_\n2\thoot\t_\t{}\tV\t_\t_\t_\t_\t_\n\n"
JSONL = '{"words": ["Owls", "hoot"], "tags": ["%s", "V"]}\n'


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "a.txt").write_text(ROWS * 12)
    return tmp_path / "a.txt"


@pytest.mark.parametrize("learn", [tagsmith.train, tagsmith.crossval, tagsmith.ablate])
def test_the_tags_are_refused_as_an_input(corpus, learn):
    with pytest.raises(tagsmith.TagsmithError, match="holds the very tags"):
        learn(tagsmith.read(corpus), inputs=[2])


def test_the_named_or_remembered_column_is_learnt_and_scored(corpus):
    first = tagsmith.train(tagsmith.read(corpus), column=1, dev=tagsmith.read(corpus))
    second = tagsmith.train(tagsmith.read(corpus), init=first)
    assert first.tags == second.tags == ("N", "V")
    assert first.column == second.column == "1"
    assert first.history[-1]["dev"] == 1


def test_a_dev_corpus_of_other_tags_stops_training(corpus):
    with pytest.raises(tagsmith.TagsmithError, match="--dev share almost no tags"):
        tagsmith.train(tagsmith.read(corpus, column=2), dev=tagsmith.read(corpus, column=1))


@pytest.mark.parametrize(
    ("name", "column", "learnt", "gold"),
    [
        (
            "a.conllu",
            "upos",
            CONLLU.format("NOUN", "_", "VERB"),
            CONLLU.format("VERB", "_", "VERB"),
        ),
        (
            "a.conllu",
            "upos+feats",
            CONLLU.format("NOUN", "A=B", "VERB"),
            CONLLU.format("NOUN", "A=C", "VERB"),
        ),
        ("a.jsonl", "tags", JSONL % "N", JSONL % "V"),
        ("a.txt", "1+2", ROWS, ROWS.replace(" N ", " V ")),
    ],
)
@pytest.mark.parametrize("to", [None, "columns", "conllu", "jsonl"])
def test_appended_tags_are_the_prediction(
    run, tmp_path, monkeypatch, name, column, learnt, gold, to
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(learnt * 3)
    tagsmith.train(tagsmith.read(name, column=column), "hmm").save("m")
    (tmp_path / name).write_text(gold * 3)
    run(f"tag {name} -m m --append -o out {f'--to {to}' if to else ''}")
    result = run(f"evaluate {name} -c {column} --predicted out --json")
    assert json.loads(result.stdout)["accuracy"] == 0.5


def test_conllu_is_scored_by_the_prediction_of_the_gold_s_column(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.conllu").write_text(CONLLU.format("NOUN", "_", "VERB"))
    for column in ("upos", "xpos"):
        tagsmith.train(tagsmith.read("a.conllu", column), "hmm").save(column)
    (tmp_path / "a.conllu").write_text(CONLLU.format("VERB", "_", "VERB"))
    run("tag a.conllu -m xpos -m upos --append -o a.conllu")
    for flags, accuracy in {"": 1, "-c upos": 0.5, "-c xpos": 1}.items():
        line = f"evaluate a.conllu {flags} --predicted a.conllu --json"
        assert json.loads(run(line).stdout)["accuracy"] == accuracy


def test_a_column_that_tagging_left_alone_is_scored_only_on_request(run, corpus, tmp_path):
    (tmp_path / "b.txt").write_text(ROWS.replace(" N ", " V ") * 12)
    line = ["evaluate", corpus, "--predicted", tmp_path / "b.txt", "--json"]
    assert "as in -c 1" in run(*line, status=1).stderr
    assert json.loads(run(*line, "-c", "2").stdout)["accuracy"] == 1
