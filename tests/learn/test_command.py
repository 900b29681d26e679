"""`tagsmith train`."""

import pytest
from click.testing import CliRunner

import tagsmith
from tagsmith.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, stories):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["train.tsv", "dev.tsv"]):
        rows = (
            zip(each.words, each.tags, each.columns["ner"], strict=True)
            for each in stories(60, seed)
        )
        (tmp_path / name).write_text("\n\n".join("\n".join(map("\t".join, row)) for row in rows))
    (tmp_path / "names.txt").write_text("La Paz\n")


def train(flags, status=0):
    result = CliRunner().invoke(
        main, ["train", "train.tsv", *flags.split()], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def test_flags_and_keywords_give_the_same_model(tmp_path):
    train("-o m --inputs 1 --gazetteer names.txt --features word,shape --epochs 2 --seed 5")
    options = {"inputs": [1], "gazetteer": "names.txt", "features": ["word", "shape"]}
    same = tagsmith.train(tagsmith.read("train.tsv"), epochs=2, seed=5, **options)
    assert (tmp_path / "m").read_bytes() == same.to_bytes()


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ("--dev dev.tsv", "Dev span F1: "),
        ("-c 1 --dev dev.tsv --algorithm hmm", "Dev accuracy: "),
        ("-c 1 --holdout 0.1 --algorithm perceptron", "Holdout accuracy: "),
    ],
)
def test_the_score_is_the_only_result(flags, line):
    result = train(f"-o m {flags}")
    assert float(result.stdout.removeprefix(line)) > 85
    assert "60 sentences" in result.stderr


def test_going_on_keeps_the_column_and_takes_the_same_flags():
    flags = "--gazetteer names.txt --features word,shape --epochs 2"
    train(f"-o old -c 1 {flags}")
    train(f"-o new --init old {flags}")
    assert tagsmith.load("new").column == "1"
    assert tagsmith.load("new").tags == tagsmith.load("old").tags


def test_an_unwritable_output_is_found_before_reading():
    [line] = train("-o no/such/folder", status=1).stderr.splitlines()
    assert "no/such/folder" in line


@pytest.mark.parametrize("name", ["train.tsv", "dev.tsv", "names.txt"])
def test_the_model_never_replaces_an_input(tmp_path, name):
    before = (tmp_path / name).read_bytes()
    assert "one of the inputs" in train(f"--dev dev.tsv --gazetteer names.txt -o {name}", 1).stderr
    assert (tmp_path / name).read_bytes() == before
