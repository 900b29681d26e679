import json

import pytest
from click.testing import CliRunner

from tagsmith.cli import main

TEXT = "Zoë isn't\nin. Ask Bp. Smith.\n"


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text(TEXT, encoding="utf-8")
    return path


def run(*arguments, input=None):
    return CliRunner().invoke(main, ["tokenize", *map(str, arguments)], input=input)


def test_a_sentence_a_line():
    assert run("--abbreviations", "Bp.", input=TEXT).stdout == "Zoë is n't in .\nAsk Bp. Smith .\n"


def test_json_lines_give_offsets_into_the_file(story):
    records = list(map(json.loads, run(story, "--to", "jsonl").stdout.splitlines()))
    assert len(records) > 1
    for record in records:
        text = TEXT[record["start"] :]
        assert [text[start:end] for start, end in record["offsets"]] == record["words"]


def test_the_outputs_name_chooses_the_format(story):
    output = story.with_suffix(".conllu")
    assert run(story, "-o", output).exit_code == 0
    assert "# text = Zoë isn't in.\n" in output.read_text(encoding="utf-8")


def test_another_encoding_must_be_named(story):
    story.write_bytes(TEXT.encode("latin-1"))
    refused = run(story)
    assert refused.exit_code == 1
    assert "--encoding" in refused.stderr
    assert run(story, "--encoding", "latin-1").stdout.startswith("Zoë is n't")


def test_a_file_of_many_chunks_splits_as_one_text(story):
    story.write_text("We row to Málaga. " * 100_000, encoding="utf-8")
    assert run(story).stdout.splitlines() == ["We row to Málaga ."] * 100_000
