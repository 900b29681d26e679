import json
import os
import pty
import random
import re
import subprocess
import sys

import click
import pytest

import tagsmith
from tagsmith import Sentence
from tagsmith.cli import COMMANDS

WORDS = ["Owls", "hoot", "in", "Oslo", "."]
POS = ["NNS", "VBP", "IN", "NNP", "."]
NER = ["O", "O", "O", "B-LOC", "O"]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Small models that know one sentence. The chunker goes by its input alone."""
    folder = tmp_path_factory.mktemp("models")

    def save(name, tags, column, **options):
        sentences = [Sentence(WORDS, tags)] * 3 if isinstance(tags[0], str) else tags
        tagsmith.train(sentences, column=column, **options).save(folder / name)
        return folder / name

    chunks = [
        Sentence(["x"], ["B-NP" if tag[0] == "N" else "O"], columns={"1": [tag]}) for tag in POS
    ]
    morphology = ["NOUN|Case=Nom|Number=Plur", "VERB|_", "ADP|_", "PROPN|_", "PUNCT|_"]
    return {
        "pos": save("pos", POS, "xpos"),
        "ner": save("ner", NER, "-1"),
        "morph": save("morph", morphology, "upos+feats"),
        "joined": save("joined", ["N|Pl", "V|_", "P|_", "N|Sg", "S|_"], "1+2"),
        "chunk": save("chunk", chunks * 9, "-1", inputs=["1"], features="basic"),
    }


@pytest.fixture
def tag(run, file, models):
    def tagged(names, content, *flags, name="a.txt", status=0):
        options = [part for model in names.split() for part in ("-m", models[model])]
        result = run("tag", file(content, name), *options, *flags, status=status)
        return result.stderr if status else result.stdout_bytes.decode()

    return tagged


def test_raw_text_gives_a_token_a_line(tag):
    rows = "".join(f"{word}\t{pos}\n" for word, pos in zip(WORDS, POS, strict=True))
    assert tag("pos", "Owls hoot in\nOslo.") == f"{rows}\n"


def test_the_default_model_is_english(run):
    result = run("tag", "--to", "slashed", input="The cat sat on the mat.")
    assert result.stdout == "The/DT cat/NN sat/VBD on/IN the/DT mat/NN ./.\n"


@pytest.mark.parametrize("name", ["a.txt", "a.conllu", "a.csv", "a.jsonl", "a.mrg", "a.pos"])
@pytest.mark.parametrize("content", ["", "\n"])
def test_an_empty_file_gives_no_tags(tag, name, content):
    assert not tag(
        "pos ner" if name not in ("a.mrg", "a.pos") else "pos", content, name=name
    ).strip()


@pytest.mark.parametrize(
    ("name", "template"),
    [
        (
            "a.conllu",
            "\ufeff# newpar\r\n# note = a = b\r\n1-2\tOwlshoot\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
            "1\tOwls\t_\tX\t{}\t_\t_\t_\t_\tchecked|MSeg=o=x\r\n1.1\tgo\t_\t_\tVB\t_\t_\t_\t_\t_\r\n"
            "2\thoot\t_\tX\t{}\t_\t_\t_\t_\t_\r\n\r\n\r\n# the end",
        ),
        ("a.txt", "-DOCSTART- -X- O\n\nOwls   X {} \nhoot  X   {}\n"),
        ("a.tag", "# sent_id = 1\nOwls\t{}\t\nhoot\t{}\t\n\t\n"),
        ("a.tag", "Owls\t{}\rhoot\t{}\r"),
        ("a.csv", 'My notes;;;\nsent;word;tag;note\n1;"Owls";{};"a;b"\n;hoot;{};\n'),
        ("a.pos", "======\n\n[ Owls/{} ]\nhoot/{} \n"),
        ("a.mrg", "( (S (NP (-NONE- *) ({} Owls))\n\t({}  hoot)))"),
        ("a.jsonl", '{{"id":1.50, "words" : ["\\u004fwls","hoot"],"tags":["{}", "{}"] }}\r\n'),
    ],
)
def test_only_the_predicted_column_changes(tag, name, template):
    assert tag("pos", template.format("A", "LONGER"), name=name) == template.format("NNS", "VBP")


def test_the_encoding_stays(run, file, models):
    for encoding in ("latin-1", "utf-16"):
        path = file("Owls é X\nhoot é X\n".encode(encoding))
        run("tag", path, "-m", models["pos"], "--encoding", encoding, "-o", path)
        assert path.read_bytes() == "Owls é NNS\nhoot é VBP\n".encode(encoding)


@pytest.mark.parametrize(
    ("names", "flags", "before", "after"),
    [
        ("pos", "--from columns", "Owls\nhoot\n", "Owls\tNNS\nhoot\tVBP\n"),
        ("pos", "", "Owls\t\nhoot\t\n.\t\n", "Owls\tNNS\nhoot\tVBP\n.\t.\n"),
        ("pos", "--from lines", "Owls hoot\n\nOwls\n", "Owls/NNS hoot/VBP\n\nOwls/NNS\n"),
        ("pos", "--append", "Owls X\nhoot Y\n", "Owls X NNS\nhoot Y VBP\n"),
        ("pos", "--append", "word\ttag\nOwls\tX\n", "word\ttag\tpredicted\nOwls\tX\tNNS\n"),
        ("pos", "--from slashed --append --to columns", "Owls/X", "Owls\tX\tNNS\n\n"),
        ("pos", "--append --to columns", "1\tOwls\t_\tU\tX…\n", "Owls\tX\tNNS\n\n"),
        ("pos", "-c 1", "Owls X Y\nhoot X Y\n", "Owls NNS Y\nhoot VBP Y\n"),
        ("pos", "", "Owls IN O\nhoot IN O\n", "Owls NNS O\nhoot VBP O\n"),
        ("pos ner", "", "in NNP B-X\nOslo IN O\n", "in IN O\nOslo NNP B-LOC\n"),
        ("pos ner", "--from text", "in Oslo", "in\tIN\tO\nOslo\tNNP\tB-LOC\n\n"),
        ("joined", "", "Owls\tA\tB\tC\nhoot\tA\tB\tC\n", "Owls\tN\tPl\tC\nhoot\tV\t_\tC\n"),
        ("joined", "--from text", "Owls hoot", "Owls\tN\tPl\nhoot\tV\t_\n\n"),
        ("chunk", "", "x NNS\nx IN\n", "x NNS B-NP\nx IN O\n"),
        ("chunk", "", "x NNS O\nx IN O\n", "x NNS B-NP\nx IN O\n"),
        ("pos chunk", "--from text", "Owls hoot", "Owls\tNNS\tB-NP\nhoot\tVBP\tO\n\n"),
        ("pos chunk", "", "Owls X Y\nhoot X Y\n", "Owls NNS B-NP\nhoot VBP O\n"),
    ],
)
def test_where_the_tags_go(tag, names, flags, before, after):
    assert tag(names, before, *flags.split()) == after


@pytest.mark.parametrize(
    ("names", "flags", "after"),
    [
        ("morph", "", "1 Owls _ NOUN X Case=Nom|Number=Plur _ _ _ A=b"),
        ("pos", "-c upos", "1 Owls _ NNS X _ _ _ _ A=b"),
        ("pos chunk", "", "1 Owls _ U NNS _ _ _ _ A=b|NER=B-NP"),
        ("pos", "--append", "1 Owls _ U X _ _ _ _ A=b|PredictedXPOS=NNS"),
        ("pos pos", "", "1 Owls _ U NNS _ _ _ _ A=b|PredictedXPOS=NNS"),
        ("pos ner", "--append", "1 Owls _ U X _ _ _ _ A=b|PredictedXPOS=NNS|PredictedNER=O"),
    ],
)
def test_where_the_tags_go_in_conllu(tag, file, names, flags, after):
    output = tag(names, "0.1\tgo…\n1\tOwls\t_\tU\tX\t_\t_\t_\t_\tA=b\n", *flags.split())
    assert output.splitlines()[1] == after.replace(" ", "\t")
    assert len(list(tagsmith.read(file(output, "b.conllu")))) == 1


@pytest.mark.parametrize("before", ["1\tOwls\t_\tX…\n2\thoot\t_\tX…\n", "Owls X\nhoot X\n"])
def test_appended_tags_read_back_from_ten_columns(tag, file, before):
    output = tag("morph", tag("morph", before, "--append", "--to", "conllu"), "--append")
    assert {row.count("\t") for row in output.splitlines() if row[:1].isdigit()} == {9}
    [sentence] = tagsmith.read(file(output, "b.conllu"))
    assert sentence.tags == ["X", "X"]
    for again in ("", "2"):
        column = f"misc:PredictedUPOS{again}+misc:PredictedFEATS{again}"
        assert sentence.columns[column] == ["NOUN|Case=Nom|Number=Plur", "VERB|_"]


@pytest.mark.parametrize(
    ("names", "flags", "content"),
    [
        ("pos", "--append", "Owls/X hoot/Y ./Z\n"),
        ("pos", "--append", "(S (X Owls) (Y hoot))"),
        ("pos ner", "--from lines", "Owls hoot\n"),
        ("pos ner", "--to slashed", "Owls hoot."),
    ],
)
def test_two_tags_are_refused_where_a_word_has_room_for_one(tag, names, flags, content):
    assert "--to columns" in tag(names, content, *flags.split(), status=1)


def test_an_eleventh_conllu_column_can_be_tagged(tag):
    row = "1\tOwls" + "\t_" * 8
    assert tag("pos", f"{row}\tX\n", "-c", "10") == f"{row}\tNNS\n"


def test_raw_text_to_conllu_fills_each_model_s_columns(tag, file):
    path = file(tag("pos morph ner", "Owls hoot in Oslo.", "--to", "conllu"), "b.conllu")
    [sentence] = tagsmith.read(path, "misc:NER")
    assert (sentence.tags, sentence.columns["xpos"]) == (NER, POS)
    assert sentence.columns["feats"][0] == "Case=Nom|Number=Plur"
    assert sentence.columns["misc"][3] == "NER=B-LOC|SpaceAfter=No"


def test_a_record_gets_spans_in_its_own_shape(tag):
    line = '{"text": "Owls hoot in Oslo.", "label": %s}\n'
    assert tag("ner", line % '[[1, 2, "X"]]') == line % '[[13, 17, "LOC"]]'
    record = json.loads(tag("pos ner", '{"text": "Owls hoot in Oslo."}'))
    assert (record["tags"], record["spans"][0]["text"]) == (POS, "Oslo")


def test_span_probabilities(tag, models):
    text = "Owls hoot in Oslo."
    [span] = json.loads(tag("ner", text, "--probabilities"))["spans"]
    [sentence] = tagsmith.load(models["ner"]).tag_text(text, probabilities=True)
    assert span["probability"] == pytest.approx(sentence.spans[0].probability, abs=1e-6)


@pytest.mark.parametrize(
    ("names", "flags", "status", "message"),
    [
        ("chunk", "", 1, "needs column 1 as input"),
        ("pos", "--to lines", 1, "no place for tags"),
        ("pos", "--decoder greedy --beam 3", 1, "no beam"),
        ("pos", "--probabilities", 2, "model of spans"),
        ("ner", "--probabilities --to conllu", 2, "jsonl"),
    ],
)
def test_refusals(tag, names, flags, status, message):
    assert message in tag(names, "Owls hoot.", *flags.split(), status=status)


@pytest.mark.parametrize("flags", [[], ["--threads", "3"], ["--threads", "2", "--probabilities"]])
def test_chunks_and_threads_change_no_tag(run, tmp_path, small_chunks, monkeypatch, flags):
    monkeypatch.setattr("tagsmith.core.batch.DOCUMENT_WINDOW", 40)
    chance = random.Random(0)
    sentences = []
    for document in range(300):  # only other mentions tell what a bare name is
        name = "".join(chance.choices("abcdefgh", k=6)).title()
        cue, tag = chance.choice([("in", "B-LOC"), ("by", "B-PER")])
        mentions = [([cue, name], ["O", tag])] + [(["so", name], ["O", tag])] * (document % 40)
        sentences += [Sentence(*mention, document=document) for mention in mentions]
    model = tagsmith.train(sentences[:3000], "crf", epochs=2)
    assert model.uses_documents
    model.save(tmp_path / "model")
    tagsmith.write(sentences[3000:], tmp_path / "a.tsv")
    expected = model.tag_many(sentences[3000:])
    assert expected != model.tag_many(sentence.words for sentence in sentences[3000:])
    output = run("tag", tmp_path / "a.tsv", "-m", tmp_path / "model", "--to", "jsonl", *flags)
    assert [json.loads(line)["tags"] for line in output.stdout.splitlines()] == expected


def test_a_terminal_is_answered_line_by_line_in_aligned_colour(models):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "tagsmith", "tag", "-m", models["pos"]]
    environment = {**os.environ, "NO_COLOR": "", "COLUMNS": "80"}
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, env=environment) as process:
        os.close(terminal)
        os.write(screen, b"Owls hoot in Oslo.\n")
        shown = ""
        while not shown.endswith("\r\n\r\n"):
            shown += os.read(screen, 1000).decode()
        os.write(screen, b"\4")
    os.close(screen)
    assert process.returncode == 0 and re.search(r"\x1b\[3\dmNNS", shown)
    assert click.unstyle(shown).endswith("Owls hoot in Oslo .\r\nNNS  VBP  IN NNP  .\r\n\r\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(run, command):
    assert re.search(rf"Examples?:\n.*tagsmith {command}", run(command, "--help").stdout, re.DOTALL)


@pytest.mark.parametrize(
    ("words", "offer"),
    [("conv", "plain,convert"), ("tag --to co", "plain,conllu"), ("tag a", "file,a")],
)
def test_shell_completion(run, monkeypatch, words, offer):
    monkeypatch.setenv("_TAGSMITH_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"tagsmith {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    assert offer in run().stdout.splitlines()


def test_a_blank_input_column_is_an_error_unless_a_model_fills_it(run, file, models, tmp_path):
    rows = "1\tOwls\t_\tNOUN\tNNS…\n2\thoot\t_\tVERB\tVBP…\n\n"
    model, blank = tmp_path / "m", file("1\tOwls\t_\tX…\n2\thoot\t_\tY…\n", "blank.conllu")
    run("train", file(rows * 9, "a.conllu"), "--inputs", "xpos", "-o", model)
    assert "leaves it blank" in run("tag", blank, "-m", model, status=1).stderr
    assert "\tVERB\tVBP\t" in run("tag", blank, "-m", models["pos"], "-m", model).stdout
    assert "xpos is blank" in run("train", blank, "--inputs", "xpos", "-o", model, status=1).stderr
    with pytest.raises(tagsmith.TagsmithError, match="xpos is blank"):
        tagsmith.load(model).tag_many(tagsmith.read(blank))
    assert "one of the inputs" in run("tag", blank, "-m", model, "-o", model, status=1).stderr


def test_spans_go_to_the_column_of_their_types_not_to_any_with_many_os(tag):
    rows = "Owls {} O\nhoot O O\nin O O\nOslo B-LOC B-NP\n. O O\n"
    assert tag("ner", rows.format("B-LOC")) == rows.format("O")
