"""Each source of features, on a task that cannot be learnt without it."""

import gzip
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence, Tagger, TagsmithError
from tagsmith.features.templates import parse

# Nothing in their spelling tells these apart. Training sees the first 60.
NAMES = [f"w{number}" for number in range(80)]
KINDS = dict(zip(NAMES, Random(0).choices("AB", k=80), strict=True))
SEEN = [Sentence([name], [KINDS[name]]) for name in NAMES[:60]]


def reloaded(tagger):
    return Tagger.from_bytes(tagger.to_bytes())


def knows_the_unseen(tagger):
    return tagger.tag_many([name] for name in NAMES[60:]) == [[KINDS[name]] for name in NAMES[60:]]


def test_spelling_alone_does_not_tell():
    assert not knows_the_unseen(tagsmith.train(SEEN))


@pytest.mark.parametrize("algorithm", ["crf", "perceptron"])
@pytest.mark.parametrize("header", ["", "80 3\n"])
def test_a_file_of_vectors(tmp_path, algorithm, header):
    draw, path = Random(0), tmp_path / "words.vec"
    rows = [
        f"{name} {1 if kind == 'A' else -1} {draw.random() / 9} 0.1\n"
        for name, kind in KINDS.items()
    ]
    path.write_text(header + "".join(rows))
    tagger = tagsmith.train(SEEN, algorithm, features="basic", vectors=path)
    path.unlink()
    assert knows_the_unseen(reloaded(tagger))
    assert tagger.settings.vectors == "words.vec"


@pytest.mark.parametrize("option", ["vectors", "lexicon", "gazetteer", "templates"])
def test_a_missing_file(tmp_path, option):
    with pytest.raises(TagsmithError, match="absent"):
        tagsmith.train(SEEN, **{option: tmp_path / "absent"})


def test_a_cut_download_of_vectors(tmp_path):
    (tmp_path / "v.gz").write_bytes(gzip.compress(b"a 1 2\n")[:-9])
    with pytest.raises(TagsmithError, match="cannot be read"):
        tagsmith.train(SEEN, vectors=tmp_path / "v.gz")


@pytest.mark.parametrize("text", ["", "a 1 2\nb 1\n", "a 1 nan\n", "a 1 1e99\n", "just words\n"])
def test_a_bad_file_of_vectors(tmp_path, text):
    (tmp_path / "v").write_text(text)
    with pytest.raises(TagsmithError, match="expected a word and"):
        tagsmith.train(SEEN, vectors=tmp_path / "v")


@pytest.mark.parametrize(
    "vectors", [{}, {"a": [1, np.nan]}, {"a": [1, 2], "b": [1]}, {"a": []}, {"a": 1}, {"a": [1e30]}]
)
def test_bad_vectors_from_python(vectors):
    with pytest.raises(TagsmithError, match="vector"):
        tagsmith.train(SEEN, vectors=vectors)


@pytest.mark.parametrize("vectors", [{"w0": [1]}, {"w0": [0, 0], "w1": [0, 0]}])
def test_vectors_that_say_nothing_do_no_harm(vectors):
    tagger = reloaded(tagsmith.train(SEEN, vectors=vectors))
    assert tagger.tag_many(SEEN) == [sentence.tags for sentence in SEEN]


@pytest.mark.parametrize("options", [{"features": "basic"}, {"algorithm": "hmm"}])
def test_a_lexicon(tmp_path, options):
    (tmp_path / "l.tsv").write_text("".join(f"{name}\t{kind}\n" for name, kind in KINDS.items()))
    for lexicon in (tmp_path / "l.tsv", KINDS):
        assert knows_the_unseen(reloaded(tagsmith.train(SEEN, lexicon=lexicon, **options)))


def test_a_gazetteer_matches_whole_names_in_any_case(tmp_path):
    listed = [name for name in NAMES if KINDS[name] == "A"]
    (tmp_path / "places.txt").write_text("".join(f"San {name.upper()}\r\n" for name in listed))

    def sentence(name):
        return Sentence(
            ["san", name, "."], ["B-LOC", "I-LOC", "O"] if name in listed else ["O"] * 3
        )

    tagger = tagsmith.train(
        map(sentence, NAMES[:60]), features="basic", gazetteer=tmp_path / "places.txt"
    )
    unseen = [*map(sentence, NAMES[60:])]
    assert reloaded(tagger).tag_many(unseen) == [each.tags for each in unseen]
    assert tagger.tag([listed[-1], "."]) == ["O", "O"]
    assert any("places.txt" in name for name, _ in tagger.explain(["san", listed[-1]])[0].features)


def test_input_columns(tmp_path):
    (tmp_path / "a.tsv").write_text(
        "".join(f"{name}\t{KINDS[name].lower()}\t{KINDS[name]}\n\n" for name in NAMES)
    )
    sentences = list(tagsmith.read(tmp_path / "a.tsv"))
    tagger = reloaded(tagsmith.train(sentences[:60], inputs=[1]))
    assert tagger.tag_many(sentences) == [each.tags for each in sentences]
    assert [tagger.tag(["new"], inputs=[[value]]) for value in "ab"] == [["A"], ["B"]]
    assert not tagger.knows("a")
    for inputs, message in [
        (None, "needs the input columns 1"),
        ([], "0 were given"),
        ([["a", "b"]], "one value for each"),
    ]:
        with pytest.raises(TagsmithError, match=message):
            tagger.tag(["new"], inputs=inputs)


def test_templates_from_a_file(tmp_path):
    (tmp_path / "t.toml").write_text('templates = ["Suffix1[+3]"]')
    far = [Sentence(["x", "y", "y", f"far{end}"], [end, "-", "-", "-"]) for end in "ab"]
    tagger = reloaded(tagsmith.train(far * 9, features="basic", templates=tmp_path / "t.toml"))
    assert [tagger.tag(["x", "y", "y", word])[0] for word in ("sofa", "crab")] == ["a", "b"]
    assert tagger.explain(["x", "y", "y", "crab"])[0].features[0][0] == "suffix1[3]=b"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("templates = [", "t.toml"),
        ("template = []", "just one list"),
        ('templates = ["sufix3[0]"]', "no attribute sufix"),
        ('templates = ["suffix[0]"]', "size from 1 to 32"),
        ('templates = ["word[11]"]', "at most 10"),
        ('templates = ["ngrams3[0]+word[0]"]', "join nothing else"),
        ('templates = ["sentence.lower[1]"]', "at offset 0"),
        ('templates = ["sentence.lower[0]+case[0]"]', "only its own parts"),
        ('templates = ["input0[0]"]', "needs --inputs"),
        ('templates = ["vector8[0]"]', "needs --vectors"),
    ],
)
def test_bad_templates(tmp_path, text, message):
    (tmp_path / "t.toml").write_text(text)
    with pytest.raises(TagsmithError, match=message):
        tagsmith.train(SEEN, templates=tmp_path / "t.toml")


def test_a_template_has_one_spelling():
    assert parse(" Lower[-1] + lower[+1]").text == "lower[-1]+lower[1]"


def introduced(name, document):
    """The second sentence shows the kind only by way of the first."""
    name, kind = name.title(), KINDS[name]
    return [
        Sentence([{"A": "mr", "B": "in"}[kind], name], ["O", f"B-{kind}"], document=document),
        Sentence(["so", name], ["O", f"B-{kind}"], document=document),
    ]


def test_other_mentions_in_a_document():
    sentences = [each for name in NAMES for each in introduced(name, name)]
    tagger = reloaded(tagsmith.train(sentences[:120], features="window,document"))
    tagger.tag([f"W{number}" for number in range(20_000)])  # its tables grow, and then shrink
    unseen = [Sentence(["ok"]), *sentences[120:] * 40]  # so that a document straddles two batches
    assert tagger.tag_many(unseen)[1:] == [each.tags for each in unseen[1:]]
    assert len({tags[1] for tags in tagger.tag_many(each.words for each in sentences[121::2])}) == 1


def about(kind, gap):
    """Only the first word, far out of any window, shows the kind of the last."""
    return Sentence([kind.lower(), *["so"] * gap, "it"], [*["-"] * (gap + 1), kind])


def test_the_words_of_the_whole_sentence():
    sentences = [about(kind, gap) for kind in "AB" for gap in range(3, 15)]
    tagger = reloaded(tagsmith.train(sentences * 5, features="word,sentence"))
    assert [tagger.tag(about(kind, 15).words)[-1] for kind in "AB"] == ["A", "B"]


@pytest.mark.parametrize("length", [1, 64, 65, 150])
def test_tagging_and_listing_agree_on_the_bag_of_a_long_sentence(length):
    """`explain` adds up the features that training would list."""
    sentences = [Sentence([name, "it"], [KINDS[name]] * 2) for name in NAMES]
    tagger = tagsmith.train(sentences, features="sentence", epochs=1)
    weights = tagger.parameters.weights
    tagger = Tagger(replace(tagger.parameters, weights=replace(weights, links=0 * weights.links)))
    for found in tagger.explain(Random(0).choices(NAMES, k=length), top=100):
        odds = np.log(found.probability / (1 - found.probability))
        assert sum(lead for _, lead in found.features) == pytest.approx(odds, abs=0.01)


@pytest.mark.parametrize("algorithm", ["crf", "perceptron"])
def test_feature_dicts_with_real_values(algorithm):
    sentences = [
        Sentence([{"x": value}], ["+" if value > 0 else "-"]) for value in (-2, -0.5, 0.5, 2)
    ]
    tagger = reloaded(tagsmith.train(sentences * 5, algorithm))
    assert tagger.tag_many([[{"x": 9.0}], [{"x": np.float32(-9), "new": "a"}]]) == [["+"], ["-"]]
    assert tagger.marginals([{"x": 0.2}])[0, 0] > tagger.marginals([{"x": 0.1}])[0, 0]
    with pytest.raises(TypeError, match="dict of features"):
        tagger.tag(["x"])
    with pytest.raises(TagsmithError, match="not a number"):
        tagger.tag([{"x": float("nan")}])


def test_the_ways_to_write_a_feature_are_the_same():
    tagger = tagsmith.train([Sentence([{"a": "b"}, {"a": "c"}], ["B", "C"])] * 5)
    spellings = [{"a": "c"}, {"a": {"c": 1}}, {"a:c": True}, ["a:c"], {"a": ["c"]}]
    assert len({tagger.marginals([token]).tobytes() for token in spellings}) == 1
    assert tagger.marginals([{"a": "c"}])[0, 1] > tagger.marginals([{}])[0, 1]


def kind_of(words, position):
    return {"kind": KINDS[words[position]]}


def test_a_feature_function_is_given_again_on_loading(tmp_path):
    tagsmith.train(SEEN, features="basic", feature_function=kind_of).save(tmp_path / "m")
    assert knows_the_unseen(tagsmith.load(tmp_path / "m", feature_function=kind_of))
    with pytest.raises(TagsmithError, match="feature_function"):
        tagsmith.load(tmp_path / "m").tag(["w0"])


def test_rounding_to_16_bits_changes_at_most_one_tag_in_5000(corpora):
    dev, test = (
        list(tagsmith.read(corpora / "ewt" / f"{part}.conllu.xz", "xpos"))
        for part in ("dev", "test")
    )
    rounded = tagsmith.train(dev, epochs=4, features="word,affixes,shape,window,pairs")
    weights = replace(rounded.parameters.weights, peaks=None)
    exact = Tagger(replace(rounded.parameters, weights=weights))
    assert tagsmith.score(exact.tag_many(test), rounded.tag_many(test)).accuracy >= 1 - 1 / 5000


@pytest.mark.parametrize("row", ["La Paz", "La Paz,LOC", '"La Paz";"LOC"'])
def test_a_gazetteer_from_a_spreadsheet(tmp_path, row):
    path, corpus = tmp_path / "places.csv", [[("La", "B-LOC"), ("Paz", "I-LOC"), ("is", "O")]]
    path.write_text(row)
    found, expected = (
        tagsmith.train(corpus, gazetteer=given, epochs=1).parameters.plan.gazetteer.keys.tolist()
        for given in (path, {"places": ["La Paz"]})
    )
    assert found == expected
    path.write_text("\n")
    with pytest.raises(tagsmith.TagsmithError, match="needs a name"):
        tagsmith.train(corpus, gazetteer=path)
