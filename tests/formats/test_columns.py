import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagsmith
from tagsmith import TagsmithError
from tagsmith.formats._cells import cut_column
from tagsmith.formats.strings import strings_of, texts_of

TWO = ["Owls/NNS hoot/VBP", "Mice/NNS hide/VBP"]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("#rain\tO\n#\tO\n7\tO\n", ["#rain/O #/O 7/O"]),
        ("# # B-NP\n7 CD I-NP\n", ["#/B-NP 7/I-NP"]),
        ("# sent_id = 1\n# text = a b\n1\ta\tO\n2\tb\tO\n", ["a/O b/O"]),
        ("La Paz\tB-LOC\n", ["La Paz/B-LOC"]),
        ("Oslo   B-LOC \n", ["Oslo/B-LOC"]),
        ("owl\tNN\t\nnaps\tVBZ\t\n", ["owl/NN naps/VBZ"]),
        ("up\tO\n\t\ndown\tO\n  \nout\tO\n", ["up/O", "down/O", "out/O"]),
        ("\xa0\tO\n5\xa0km\tB-QTY\na\u2028b\tO\n", ["\xa0/O 5\xa0km/B-QTY a\u2028b/O"]),
        ("\xa0 O\n5\xa0km B-QTY\na\x0cb O\n", ["\xa0/O 5\xa0km/B-QTY a\x0cb/O"]),
        ("\ufeffRome\tB-LOC\r\n\r\nok\tO\r\n", ["Rome/B-LOC", "ok/O"]),
        ("Rome\tB-LOC\r\rok\tO\r", ["Rome/B-LOC", "ok/O"]),
        ("a\tX\nb\t_\nc\t\n", ["a/X b/None c/None"]),
        ("a\tCase=Nom|Number=Sing\nb\tA|B\n", ["a/Case=Nom|Number=Sing b/A|B"]),
        ('"\tPUNCT\n,\tPUNCT\n"\tPUNCT\n', ['"/PUNCT ,/PUNCT "/PUNCT']),
        ("John\tNNP\n's\tPOS\nword\tNN\ntag\tNN\n", ["John/NNP 's/POS word/NN tag/NN"]),
        ("1\tCD\n2\tCD\n3\tCD\n", ["1/CD 2/CD 3/CD"]),
        ("Owls\nhoot\n\nMice\n", ["Owls/None hoot/None", "Mice/None"]),
    ],
)
@pytest.mark.parametrize("name", ["a.tag", "a.txt"])
def test_words_and_tags(read, text, sentences, name):
    assert read(text, name) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "word\ttag\nOwls\tNNS\nhoot\tVBP\n\nMice\tNNS\nhide\tVBP\n",
        "Token POS\nOwls NNS\nhoot VBP\n\nMice NNS\nhide VBP\n",
        "Owls,NNS\nhoot,VBP\n,\nMice,NNS\nhide,VBP\n",
        "Owls, NNS\nhoot, VBP\n\nMice, NNS\nhide, VBP\n",
        '"Owls";"NNS"\r\n"hoot";"VBP"\r\n"";""\r\n"Mice";"NNS"\r\n"hide";"VBP"\r\n',
        "sep=;\nOwls;NNS\nhoot;VBP\n;\nMice;NNS\nhide;VBP\n",
        "1,Owls,NNS\n1,hoot,VBP\n2,Mice,NNS\n2,hide,VBP\n",
        "sent,word,tag\n1,Owls,NNS\n1.0,hoot,VBP\n２,Mice,NNS\n2,hide,VBP\n",
        "1,1,Owls,NNS\n1,2,hoot,VBP\n2,1,Mice,NNS\n2,2,hide,VBP\n",
        "Sentence #,Word,Tag\nSentence: 1,Owls,NNS\n,hoot,VBP\nSentence: 2,Mice,NNS\n,hide,VBP\n",
        "word,tag,sentence_id\nOwls,NNS,7\nhoot,VBP,7\nMice,NNS,8\nhide,VBP,8\n",
        "tag,word\nNNS,Owls\nVBP,hoot\n\nNNS,Mice\nVBP,hide\n",
        ",sent,word,tag\n0,1,Owls,NNS\n1,1,hoot,VBP\n2,2,Mice,NNS\n3,2,hide,VBP\n",
        "My notes;;\n;;\nSent;Word;Tag\n1;Owls;NNS\n;;\n1;hoot;VBP\n2;Mice;NNS\n2;hide;VBP\n;;\n",
        'word,tag,notes\nOwls,NNS,\nhoot,VBP,"sure, yes"\n\nMice,NNS,\nhide,VBP,\n',
        "word,tag,,\nOwls,NNS,,\nhoot,VBP,,\n,,,\nMice,NNS,,\nhide,VBP,,\n",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_spreadsheets(read, text, name):
    assert read(text, name) == TWO


def test_tags_before_the_words_need_an_option(read):
    text = "NNS\tOwls\nVBP\thunt\nNNS\tmice\nRB\toften\n"
    with pytest.raises(TagsmithError, match="--word-column"):
        read(text)
    assert read(text, word_column=1) == ["Owls/NNS hunt/VBP mice/NNS often/RB"]


def test_quoted_cells(read):
    assert read('word,tag\n",",","\n"""",X\n"1,5",CD\n', "a.csv") == [',/, "/X 1,5/CD']
    assert read('""""\tX\n"a ""b"""\tY\n', "a.tsv") == ['"/X a "b"/Y']


def test_a_first_row_that_may_be_a_header_needs_an_option(read):
    text = "Vokabel\tKlasse\nOwls\tNNS\nhoot\tVBP\nat\tIN\n"
    with pytest.raises(TagsmithError, match=r"line 1: .*--header or --no-header"):
        read(text)
    assert read(text, header=True) == ["Owls/NNS hoot/VBP at/IN"]
    assert read(text, header=False) == ["Vokabel/Klasse Owls/NNS hoot/VBP at/IN"]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("Elk NNS O\ngraze O\n", "a.txt", "line 2: has 2 columns, 3 expected"),
        ("a\tX\nb\tY\nc Z\n", "a.tsv", r"line 3: has 1 column, 2 expected \(separated by tabs"),
        ('a,X\nb,Y\n"c,Z\nd,X\n', "a.csv", "line 3: a quotation mark is never closed"),
        ("sent,word,tag\n1,a,X\n1,,Y\n", "a.csv", "line 3: the word is empty"),
        ("sent,word,tag\n1,a,X\n#REF!,b,Y\n1,c,X\n", "a.csv", "line 3: .*not a sentence number"),
        (b'sent,word,tag\n1,"a",X\n2,"\xe1",X\n' * 99, "a.csv", "line 3: .*--encoding"),
        (b"ok O\nM\xe1laga B-LOC\n", "a.txt", "line 2: .*--encoding"),
        ("a\tX\nb\tY\n".encode("utf-16"), "a.txt", "line 1: .*--encoding"),
        ("a\tX\nb\tY\n".encode("utf-16-le"), "a.txt", "line 1: .*--encoding"),
    ],
)
def test_bad_rows(read, small_chunks, text, name, message):
    with pytest.raises(TagsmithError, match=f"{name}, {message}"):
        read(text, name)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "cp1252", "utf-8-sig"])
def test_encodings(read, encoding):
    assert read("Málaga B-LOC\n".encode(encoding), encoding=encoding) == ["Málaga/B-LOC"]


def test_documents(file):
    path = file("-DOCSTART- -X- O\n\nJa X O\n\n-DOCSTART- -X- O\nNee X O\n")
    first, second = tagsmith.read(path)
    assert (first.words, second.words) == (["Ja"], ["Nee"])
    assert None is not first.document != second.document


def test_choosing_and_joining_columns(read):
    text = "diz\tDDA\tNeut.Sg\nhier\tAVD\t_\n-\t_\t_\n"
    assert read(text, column=1) == ["diz/DDA hier/AVD -/None"]
    assert read(text, column="1+2") == ["diz/DDA|Neut.Sg hier/AVD|_ -/None"]
    with pytest.raises(TagsmithError, match="no column 3; the columns are numbered from 0 to 2"):
        read(text, column=3)
    with pytest.raises(TagsmithError, match="holds the words"):
        read(text, column=0)


def test_gaps_and_alternatives_on_request(file):
    [sentence] = tagsmith.read(file("de\tDET|PRON\nhus\nis\tAUX\n"), gaps=True, alternatives=True)
    assert sentence.tags == [{"DET", "PRON"}, None, "AUX"]


@pytest.mark.parametrize(
    "table",
    [
        "NNS\tN\nPER\tWHO\nX\t_\n",
        "new,old\nN,NNS\nWHO,PER\n_,X\n",
        "Map\nfrom;to\r\nNNS;N\r\n;\r\nPER;WHO\r\nX;_",
    ],
)
def test_tag_maps(read, file, table):
    text = "a\tNNS\nb\tB-PER\nc\tX\nd\tVB\n"
    assert read(text, tag_map=file(table, "map.csv")) == ["a/N b/B-WHO c/None d/VB"]


def test_a_tag_map_may_not_contradict_itself(read, file):
    with pytest.raises(TagsmithError, match="line 2: A is mapped to both B and C"):
        read("a\tA\n", tag_map=file("A\tB\nA\tC\n", "map.tsv"))


@given(st.lists(st.lists(st.text("ab\x08\x89é", max_size=40), min_size=1, max_size=9), max_size=8))
def test_cells_are_cut_as_split_cuts_them(rows):
    lines = strings_of(["\t".join(row) for row in rows])
    padded = lines._replace(data=lines.data + b"\t" * 200)
    for column in range(10):
        expected = [row[column] if column < len(row) else "" for row in rows]
        assert texts_of(cut_column(lines, column, ord("\t"), False)) == expected
        assert texts_of(cut_column(padded, column, ord("\t"), False)) == expected


def test_every_column_is_listed_whatever_its_name(file):
    [sentence] = tagsmith.read(file("word\ta+b\t2019\tx\tx\ttag\nowl\tp\tq\tr\ts\tN\n"))
    assert [*sentence.columns] == ["word", 1, 2, "x", 4, "tag"]
    assert [*sentence.columns.values()] == [["owl"], ["p"], ["q"], ["r"], ["s"], ["N"]]
