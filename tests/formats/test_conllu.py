import pickle

import pytest

import tagsmith
from tagsmith import Sentence, TagsmithError

OWLS = (
    "# text = Owls hoot.\n"
    "1\tOwls\towl\tNOUN\tNNS\tNumber=Plur|Case=Nom\t2\tnsubj\t_\tNER=B-BIRD\n"
    "2\thoot\thoot\tVERB\tVBP\t_\t0\troot\t_\tSpaceAfter=No\n\n"
)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("1-2\tzum…\n1\tzu\t_\tADP…\n2\tdem\t_\tDET…\n", ["zu/ADP dem/DET"]),
        ("0.1\tGo…\n1\tHome\t_\tADV…\n1.1\tgo…\n", ["Home/ADV"]),
        ("1\t12 500\t_\tNUM…\n2\t_\t_\tSYM…\n3\t#\t_\tSYM…\n", ["12 500/NUM _/SYM #/SYM"]),
        ("1\tOwls\t_\tNOUN…\n2\thoot…\n", ["Owls/NOUN hoot/None"]),
        ("\n1\ta\t_\tX…\n\n\n1\tb\t_\tX…", ["a/X", "b/X"]),
        ("# only a comment\n\n1\ta\t_\tX…\n\n# and another\n", ["a/X"]),
        ("\ufeff1\ta\t_\tX…\r\n\r\n1\tb\t_\tX…\r\n", ["a/X", "b/X"]),
        ("1\ta\t_\tX…\n \t\n1\tb\t_\tX…\n", ["a/X", "b/X"]),
        ('1\t"\t_\tPUNCT…\n2\t"a"\t_\tX…\n', ['"/PUNCT "a"/X']),
    ],
)
@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_words_and_tags(read, text, sentences, name):
    assert read(text, name) == sentences


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\tvoy…\n2-3\tal…\n2\ta…\n", "line 2: word 3 is missing"),
        ("1\ta…\n3\tb…\n", "line 2: the ID should be 2"),
        ("1\ta…\n2\tb…\n1\tc…\n", "line 3: .*blank line is missing"),
        ("1\ta…\n2\tb\t_\tX\n", "line 2: has 4 columns, 10 expected"),
        ("1\ta…\nx\tb…\n", "line 2: .*ID"),
        ("1\ta…\n2\t…\n", "line 2: the word is empty"),
        ("1 a _ X _ _ _ _ _ _\n", "line 1: has 1 column"),
    ],
)
def test_bad_rows(read, text, message):
    with pytest.raises(TagsmithError, match=f"a.conllu, {message}"):
        read(text, "a.conllu")


@pytest.mark.parametrize(
    ("column", "name", "tags"),
    [
        (None, "upos", ["NOUN", "VERB"]),
        (4, "xpos", ["NNS", "VBP"]),
        ("XPOS", "xpos", ["NNS", "VBP"]),
        ("feats", "feats", ["Number=Plur|Case=Nom", "_"]),
        ("upos+feats", "upos+feats", ["NOUN|Number=Plur|Case=Nom", "VERB|_"]),
        ("misc:NER", "misc:NER", ["B-BIRD", "O"]),
    ],
)
def test_columns(file, column, name, tags):
    corpus = tagsmith.read(file(OWLS), column)
    assert corpus.column == name
    assert list(corpus) == [Sentence(["Owls", "hoot"], tags)]


def test_an_unknown_column_is_refused_with_the_known_ones(read):
    with pytest.raises(TagsmithError, match=r"no column pos; .*upos, xpos"):
        read(OWLS, column="pos")


def test_sentences_keep_every_column_even_when_pickled(file):
    [sentence] = tagsmith.read(file(OWLS))
    for columns in (sentence.columns, pickle.loads(pickle.dumps(sentence)).columns):
        assert columns["lemma"] == columns[2] == ["owl", "hoot"]
        assert "gloss" not in columns


def test_documents(file):
    row = "1\ta\t_\tX…\n\n"
    text = f"# newdoc id = 1\n{row}{row}# newdoc\n{row}"
    first, second, third = (sentence.document for sentence in tagsmith.read(file(text)))
    assert first == second != third
    assert [sentence.document for sentence in tagsmith.read(file(row))] == [None]


def test_raw_text_becomes_whole_rows(run, file):
    output = run("convert", file("Tea\nis\thot."), "--from", "text", "--to", "conllu").stdout
    assert "\n# text = Tea is hot.\n" in output
    rows = [line.split("\t") for line in output.splitlines() if line[:1].isdigit()]
    assert all(len(row) == 10 and all(row) for row in rows)
    assert [(row[1], row[9]) for row in rows] == [
        ("Tea", "_"),
        ("is", "_"),
        ("hot", "SpaceAfter=No"),
        (".", "_"),
    ]


def test_writing_sentences_that_were_read_keeps_their_other_columns(file, tmp_path):
    sentences = [one.with_tags(["X", "SYM"]) for one in tagsmith.read(file(OWLS * 2))]
    tagsmith.write(sentences, tmp_path / "b.conllu")
    expected = OWLS.replace("NOUN", "X").replace("VERB", "SYM") * 2
    assert (tmp_path / "b.conllu").read_text() == expected


@pytest.mark.parametrize(
    ("tags", "column"),
    [
        (["NOUN", "VERB"], "upos"),
        (["NNS", "VBP"], "xpos"),
        (["B-BIRD", "O"], "misc:NER"),
        (["N|soort|mv|Case=Nom|Number=Plur", "WW|pv|_"], "xpos+feats"),
        (["NOUN|Case=Nom|Number=Plur", "VERB|_"], "upos+feats"),
    ],
)
def test_written_tags_find_their_column(tmp_path, tags, column):
    sentences = [Sentence(["Owls", "hoot"], tags)]
    tagsmith.write(sentences, tmp_path / "a.conllu")
    [sentence] = tagsmith.read(tmp_path / "a.conllu", column)
    assert sentence.tags == tags
    assert set(sentence.columns["feats"]) <= {"Case=Nom|Number=Plur", "_"}


def test_any_value_survives_in_misc(file, tmp_path):
    tags = ["a|b|c\\p", "\\|\\"]
    for sentence in (Sentence(["Owls", "hoot"]), *tagsmith.read(file(OWLS))):
        for column in ("misc:A", "misc:A+misc:B"):
            tagsmith.write([sentence.with_tags(tags)], tmp_path / "b.conllu", column=column)
            assert [one.tags for one in tagsmith.read(tmp_path / "b.conllu", column)] == [tags]
