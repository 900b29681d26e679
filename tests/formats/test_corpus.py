import gzip
import io
import os
import tarfile

import pytest

import tagsmith
from tagsmith import TagsmithError
from tagsmith.core import limits
from tagsmith.formats.dialect import Dialect
from tagsmith.formats.summary import Summary
from tagsmith.formats.table import read_table


def test_a_folder_is_walked_in_order_without_its_readme(file, tmp_path):
    file("c/N\n", "b/1.POS")
    file("a/N\n", "a/2.pos")
    file(gzip.compress(b"b/N\n"), "a/x/1.pos.gz")
    file("About these files.", "README.md")
    file("Some notes, in prose.", "notes.txt")
    corpus = tagsmith.read(tmp_path)
    assert [one.words for one in corpus] == [one.words for one in corpus] == [["a"], ["b"], ["c"]]
    assert len(corpus.passed_over) == 2


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (gzip.compress(b"a\tX\n" * 100)[:-9], "a.tsv.gz", "cannot be read"),
        (b"not compressed", "a.xz", "cannot be read"),
        (b"PK\3\4", "a.xlsx", "not a text file"),
    ],
    ids=["cut short", "misnamed", "spreadsheet"],
)
def test_files_that_cannot_be_read(read, content, name, message):
    with pytest.raises(TagsmithError, match=f"{name}: .*{message}"):
        read(content, name)


def test_wrong_arguments_are_refused_at_once(tmp_path):
    for options in ({"format": "xml"}, {"encoding": "klingon"}, {"encoding": "hex"}):
        with pytest.raises(TagsmithError):
            tagsmith.read(tmp_path, **options)
    with pytest.raises(TagsmithError, match="no such file"):
        tagsmith.read(tmp_path / "absent")


def test_an_error_names_its_line_far_into_a_file(read, small_chunks):
    with pytest.raises(TagsmithError, match="line 3001: has 1 column"):
        read("a\tX\nb\tY\n\n" * 1000 + "c\n")


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("Owls hoot.", "text"),
        ("Owls hoot\nMice hide\n", "text"),
        ("HELLO WORLD\nGOOD MORNING\n", "text"),
        ("and/or km/h", "text"),
        ("Yes, we can.\nNo, we can't.\n", "text"),
        ("\tIt was late.\n\tWe went home.\n", "text"),
        ("the cat sleeps\na dog barks\n" * 50, "text"),
        ("Thanks.\nGoodbye.\nHello!\n", "text"),
        ("(See (a) above.) It holds.", "text"),
        ("Owls\tNNS\n", "columns"),
        ("Owls NNS\nhoot VBP\n", "columns"),
        ("EU B-ORG\nUN O\n", "columns"),
        ("Owls\nhoot\n.\n\nMice\nhide\n", "columns"),
        ("Owls/NNS hoot/VBP ./.\n", "slashed"),
        ("(S (NNS Owls) (VBP hoot))", "trees"),
        ('{"text": "Owls hoot."}', "jsonl"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_to_be_tagged_is_prose_unless_it_plainly_is_not(file, text, format):
    assert tagsmith.read(file(text), prefer_text=True).format == format


def test_abbreviations_for_raw_text(read):
    assert len(read("Siehe Abb. Drei hier.", abbreviations=["Abb.,bzw."])) == 1


def test_a_sentence_may_have_a_million_tokens(file):
    [sentence] = tagsmith.read(file(b"a\tX\n" * 1_000_000))
    assert len(sentence) == 1_000_000


@pytest.mark.parametrize(
    ("limit", "content", "name", "message"),
    [
        ("source.MAX_LINE_BYTES", "a\tX\n" + "b" * 5001 + "\tX\n", "a.tsv", "line 2: the line"),
        ("source.MAX_LINE_BYTES", "a" * 9000, "a.jsonl", "line 1: the line"),
        ("source.MAX_SENTENCE_BYTES", "a\tX\n" * 9000, "a.tsv", "line 1: no sentence ends"),
        ("block.MAX_TOKEN_BYTES", "a\tX\n" + "b" * 5001 + "\tX\n", "a.tsv", "line 2: a token"),
        ("block.MAX_SENTENCE_TOKENS", "a\n" + "b " * 5001, "a.tok", "line 2: a sentence"),
    ],
    ids=lambda value: value[:26],
)
def test_limits(read, small_chunks, monkeypatch, limit, content, name, message):
    monkeypatch.setattr(f"tagsmith.formats.{limit}", 5000)
    with pytest.raises(TagsmithError, match=f"{message}.* limit of 5,000"):
        read(content, name)


def test_the_limit_on_columns(read):
    assert read(("a,X" + "," * 16_000 + "\n") * 2, "a.csv") == ["a/X a/X"]
    with pytest.raises(TagsmithError, match="more columns than the limit"):
        read("a\t" * limits.MAX_COLUMNS + "X\n", "a.tsv")


def test_the_limit_on_a_tree_s_depth(read):
    def tree(depth):
        return "(S " * (depth - 1) + "(N a" + ")" * depth

    assert read(tree(limits.MAX_TREE_DEPTH)) == ["a/N"]
    with pytest.raises(TagsmithError, match="deeper than the limit"):
        read(tree(limits.MAX_TREE_DEPTH + 1))


def test_the_summary_says_what_was_understood(file):
    path = file("word;tag\nOwls;NNS\nhunt;VBP\nmice;NNS\n;\nGo;\n", "a.csv")
    assert str(Summary.of(tagsmith.read(path))) == (
        f"{path}: columns (separated by semicolons, a header row), last column; "
        "2 sentences, 4 tokens (1 not annotated), 2 tags: NNS VBP"
    )


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (1, None),
        (2, "lemmas"),
        (3, "positions"),
        (4, "no word has a tag"),
        (5, "all the same"),
        (None, "unlike tags"),
    ],
)
def test_a_column_that_is_plainly_not_tags(file, column, message):
    words = [f"{a}{b}ing" for a in "bcdfg" for b in "aeiou"]
    rows = [
        f"{word}\tT{n % 5}\t{word[:3]}\t{n}\t_\tX\t{'-' if n % 2 else 'jo'}\n"
        for n, word in enumerate(words)
    ]
    summary = Summary.of(tagsmith.read(file(("".join(rows) + "\n") * 5), column))
    if message is None:
        summary.require_tags()
    else:
        with pytest.raises(TagsmithError, match=f"{message}.* -c"):
            summary.require_tags()


def test_check_lists_every_problem(run, file):
    good = b"a\tB-X\nb\tI-X\nc\tO\n\n"
    path = file(good * 3 + b"d\ne\xe1\tO\nf\tO\tO\ng\tI-X\n\nh\tb-x\n")
    lines = run("check", path, status=1).stdout.replace(f"{path}, ", "").splitlines()
    assert [line.partition(" (")[0].partition(";")[0] for line in lines] == [
        "line 13: has 1 column, 2 expected",
        "line 14: byte 0xe1 is not UTF-8",
        "line 15: has 3 columns, 2 expected",
        "line 16: in IOB2, I-X cannot follow O",
        "line 18: the tag b-x is elsewhere spelt B-X",
    ]
    result = run("check", input=good)
    assert not result.stdout and "3 tokens" in result.stderr


@pytest.mark.parametrize(
    "text", ["a b\tX\n\n007\tY\t\n", '\ufeff"a b";X\r\n;\r\n007;Y;\r\n', "a b, X\n \n007,Y"]
)
def test_tables(file, text):
    assert read_table(file(text, "a.csv")) == [(1, ["a b", "X"]), (3, ["007", "Y"])]


def test_words_stay_text_in_a_spreadsheet(file, tmp_path):
    words = ["=1+1", "+1", "-x", "@a", "'=", "-", 'a,"b']
    tagsmith.write([tagsmith.Sentence(words)], tmp_path / "a.csv")
    assert "\n1,'=1+1,_\n1,'+1,_\n1,'-x,_\n1,'@a,_\n" in (tmp_path / "a.csv").read_text("utf-8")
    row = ",".join(map(Dialect(",", quoted=True).escape, words))
    assert read_table(file(row, "b.csv")) == [(1, words)]


@pytest.mark.parametrize(
    ("name", "options", "tokens"),
    [
        ("ewt/test.conllu.xz", {}, 25_094),
        ("vi_vtb/test.conllu.xz", {}, 11_692),
        ("fi_tdt/dev.conllu.xz", {"column": "upos+feats"}, 18_308),
        ("conll2000/test.txt.xz", {}, 47_377),
        ("conll2003/test.txt.xz", {}, 46_435),
        ("conll2002_es/test.txt.xz", {"encoding": "latin-1"}, 51_533),
        ("wnut17/train.conll.xz", {}, 62_730),
        ("btc/train.conll.xz", {}, 99_933),
        ("wikigold/test.txt.xz", {}, 39_007),
        ("uner_ewt/dev.iob2.xz", {"column": 2}, 25_149),
        ("rem/dev.tsv.xz", {"column": "1+2"}, 217_299),
        ("rem/native-sample.conll.xz", {"column": 3}, 25_141),
        ("masc/train.mrg.xz", {}, 96_132),
        ("penn_sample/tagged.tar.xz", {}, 94_200),
        ("brown/brown.tar.xz", {}, 1_161_192),
    ],
)
def test_public_corpora(corpora, tmp_path, name, options, tokens):
    path = corpora / name
    if ".tar" in name:
        with tarfile.open(path) as archive:
            archive.extractall(path := tmp_path, filter="data")
    summary = Summary.of(tagsmith.read(path, **options))
    summary.require_tags()
    assert summary.tokens == tokens


def test_a_pipe_s_copy_is_closed_between_readings_and_goes_with_the_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Owls\tN\n")))
    open_files = set(os.listdir("/dev/fd"))
    corpus = tagsmith.read("-")
    assert [one.words for one in corpus] == [one.words for one in corpus] == [["Owls"]]
    assert set(os.listdir("/dev/fd")) <= open_files
    assert any(tmp_path.iterdir())
    del corpus
    assert not any(tmp_path.iterdir())


def test_a_table_in_another_encoding_names_its_line_and_a_remedy_that_works(read, file):
    tag_map = file(b"A\tB\n" * 5000 + b"\xc4\tB\n", "map.tsv")
    with pytest.raises(TagsmithError, match=r"map.tsv, line 5001: byte 0xc4 .* save the file"):
        read("a\tA\n", tag_map=tag_map, encoding="latin-1")
