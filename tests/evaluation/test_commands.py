import json
from pathlib import Path

import pytest

import tagsmith


@pytest.fixture
def results(run):
    return lambda line, **options: json.loads(run(f"{line} --json", **options).stdout)


@pytest.fixture(autouse=True)
def folder(stories, tmp_path, monkeypatch):
    """Files of word, part of speech and entity, and a weak model of the middle column."""
    monkeypatch.chdir(tmp_path)
    for name, sentences in {"train.tsv": stories(20), "gold.tsv": stories(40, 1)}.items():
        rows = (zip(one.words, one.tags, one.columns["ner"], strict=True) for one in sentences)
        Path(name).write_text("\n\n".join("\n".join(map("\t".join, one)) for one in rows))
    corpus = tagsmith.read("train.tsv", column=1)
    tagsmith.train(corpus, algorithm="hmm", unknown="ignore").save("pos.model")


def test_evaluate_reads_the_models_column(run, results):
    expected = tagsmith.evaluate(tagsmith.load("pos.model"), tagsmith.read("gold.tsv", column=1))
    assert results("evaluate gold.tsv -m pos.model") == expected.as_dict()
    piped = results("evaluate - -m pos.model", input=Path("gold.tsv").read_text())
    assert piped == expected.as_dict()
    shown = run("evaluate gold.tsv -m pos.model")
    assert "column 1" in shown.stderr
    assert f"{100 * expected.accuracy:.2f}" in shown.stdout and "unknown words" in shown.stdout


@pytest.mark.parametrize("how", ["", "--append"])
def test_a_tagged_file_scores_as_its_model(run, results, how):
    run(f"tag gold.tsv -m pos.model -o tagged.tsv {how}")
    accuracy = results("evaluate gold.tsv -c 1 --predicted tagged.tsv")["accuracy"]
    assert accuracy == results("evaluate gold.tsv -m pos.model")["accuracy"] < 1


def test_strict_spans_from_two_columns_of_one_file(results):
    Path("both.tsv").write_text("the\tO\tO\nWorld\tB-EVT\tI-EVT\nCup\tI-EVT\tI-EVT\n")
    line = "evaluate both.tsv -c 1 --predicted both.tsv --predicted-column 2"
    assert (results(line)["f1"], results(f"{line} --strict")["f1"]) == (1, 0)


def test_two_are_compared(run, results):
    line = "evaluate gold.tsv -m pos.model --predicted gold.tsv"
    found = results(f"{line} --html report.html")
    assert (found["first"]["name"], found["second"]["accuracy"]) == ("pos.model", 1)
    assert found["difference"]["gain"]["value"] == pytest.approx(found["first"]["error_rate"])
    assert 'id="difference"' in Path("report.html").read_text(encoding="utf-8")
    assert "Difference in accuracy" in run(line).stdout


def test_calibration_is_shown_on_request(run, results):
    line = "evaluate gold.tsv -m pos.model"
    assert "calibration" not in results(f"{line} --html report.html")
    assert results(f"{line} --calibration")["calibration"]["tokens"]["bins"]
    assert "Calibration of tokens" in run(f"{line} --calibration").stdout


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("evaluate gold.tsv", 2, "give -m MODEL or --predicted FILE"),
        ("evaluate gold.tsv -m pos.model -c 2", 1, "share almost no tags"),
        ("evaluate gold.tsv --predicted train.tsv", 1, "words differ at sentence 1"),
        ("evaluate gold.tsv --predicted gold.tsv --calibration", 2, "needs a model"),
        ("evaluate gold.tsv -m pos.model --html nowhere/report.html", 1, "nowhere/report.html"),
        ("crossval train.tsv -k 99", 1, "99 folds need as many sentences"),
        ("ablate train.tsv --algorithm hmm", 1, "nothing to ablate"),
        ("ablate train.tsv --dev gold.tsv --holdout 0.2", 1, "not both"),
    ],
)
def test_refusals(run, line, status, message):
    result = run(line, status=status)
    assert message in result.stderr.splitlines()[-1]
    assert result.stdout == ""


def test_crossval_gives_errors_tokens_and_error_rate(run, results):
    line = "crossval gold.tsv -c 1 -k 4 --algorithm hmm --unknown ignore --decoder greedy"
    found = results(f"{line} --threads 2")
    assert len(found["folds"]) == 4
    assert found["error_rate"] == found["errors"] / found["tokens"] > 0
    row = ["all", str(found["errors"]), str(found["tokens"]), f"{100 * found['error_rate']:.2f}"]
    assert row in map(str.split, run(line).stdout.splitlines())


def test_ablate_in_three_forms(run, results):
    line = "ablate train.tsv --dev gold.tsv --features basic,shape,affixes --epochs 2"
    found = results(line)
    assert found["measure"] == "span F1"
    assert {effect["group"] for effect in found["groups"]} == {"shape", "affixes"}
    first = found["groups"][0]
    assert f"| {first['group']} | {100 * first['added']:.2f} |" in run(f"{line} --markdown").stdout
    assert first["rationale"] in run(line).stdout
