import subprocess
import sys

import pytest

from tagsmith import TagsmithError
from tagsmith.english import PennTag, lexicon, load_lexicon


def test_the_bundled_lexicon_is_large_and_read_only():
    assert len(lexicon) >= 300_000
    assert "xyzzy" not in lexicon
    assert lexicon.get("xyzzy") is None
    with pytest.raises(TypeError):
        lexicon["xyzzy"] = ("NN",)


@pytest.mark.parametrize(
    "entry",
    ["run VB", "ran VBD", "mice NNS", "the DT", "Paris NNP", "unfriendliest JJS", "swum VBN"],
)
def test_the_most_likely_tag_comes_first(entry):
    word, tag = entry.split()
    assert lexicon[word][0] is PennTag(tag)


def test_an_entry_has_the_rarer_tags_too():
    assert set(lexicon["hoots"]) == {"NNS", "VBZ"}
    assert {"NN", "VBP", "VBN"} <= set(lexicon["run"])


def test_the_dictionaries_alone_know_less():
    assert "Enron" in lexicon
    assert "n't" in lexicon
    assert "n't" not in lexicon.without_corpora
    assert "VBZ" in lexicon.without_corpora["hoots"]


def test_importing_does_not_read_the_lexicon():
    code = "from tagsmith.english import lexicon; print(sorted(vars(lexicon)))"
    assert "_entries" not in subprocess.check_output([sys.executable, "-c", code], text=True)


def loaded(tmp_path, content, name="words.tsv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return dict(load_lexicon(path, **options))


@pytest.mark.parametrize(
    "content",
    [
        "row\tVB\tNN\ncafé\tNN\n",
        "row\tVB NN\ncafé\tNN",
        "row\tVB|NN\ncafé\tNN\n",
        "row\tVB, NN\ncafé\tNN\n",
        "row\tVB\ncafé\tNN\n\nrow\tNN\nrow\tVB\n",
        "row VB NN\ncafé NN\n",
        "row,VB,NN\ncafé,NN,\n",
        'Word;Tags\nrow;"VB NN"\ncafé;NN\n',
        "\ufeffrow\tVB\tNN\r\ncafé\tNN\t\r\n",
        "My own words\nword\tPOS tag\nrow\tVB NN\ncafé\tNN\n",
        "Penn tags,Word\nVB NN,row\nNN,café\n",
        ",word,count,tag,,note\n1,row,7,VB,NN,checked\n2,café,1,NN\n",
        "My own words\nrow\tVB NN\ncafé\tNN\n",
        "# made by hand\nrow VB NN\ncafé NN\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert loaded(tmp_path, content) == {"row": ("VB", "NN"), "café": ("NN",)}


def test_words_and_tags_that_look_like_syntax(tmp_path):
    content = "word\tNN\n#\t#\n,\t,\nLa Paz\tNNP\nher\tPRP$|PRP\nHaus\tNOUN|Case=Nom\n"
    assert loaded(tmp_path, content) == {
        "word": ("NN",),
        "#": ("#",),
        ",": (",",),
        "La Paz": ("NNP",),
        "her": ("PRP$", "PRP"),
        "Haus": ("NOUN|Case=Nom",),
    }


@pytest.mark.parametrize("separator", ["\\", "×"])
def test_moby_codes(tmp_path, separator):
    content = "barn owl\\h\r\nhoot\\itNo!\r\nowls\\p\r\nzork\\VAvCPrDI\r\n".replace("\\", separator)
    assert loaded(tmp_path, content, "mobypos.txt") == {
        "barn owl": ("NN",),
        "hoot": ("VB", "NN", "UH"),
        "owls": ("NNS",),
        "zork": ("VB", "JJ", "RB", "CC", "IN", "PRP", "DT"),
    }


def test_mobys_own_file(corpora):
    moby = load_lexicon(corpora / "moby" / "mobypos.txt.xz")
    assert len(moby) > 230_000
    assert moby["run"][0] == "VB"
    assert not any("\\" in word for word in moby)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "words.tsv: a lexicon needs rows"),
        ("owl\tNN\nhoot\n", "line 2: a row needs a word and at least one tag"),
        ("owl\nhoot\n", "line 1: a row needs a word"),
        ("owl\tNN\t12\n", "line 1: a number stands among the tags"),
        ("owl\\N\nhoot\\V\nnest\n", "line 3: a line of Moby's file"),
        (b"caf\xe9\tNN\n", "line 1: .*encoding"),
    ],
)
def test_faults_name_their_line(tmp_path, content, message):
    with pytest.raises(TagsmithError, match=message):
        loaded(tmp_path, content)


def test_another_encoding(tmp_path):
    assert loaded(tmp_path, b"caf\xe9\tNN\n", encoding="latin-1") == {"café": ("NN",)}
