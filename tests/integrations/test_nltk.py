import pytest

import tagsmith

nltk = pytest.importorskip("nltk", reason="needs NLTK: install the nltk extra")

from tagsmith.integrations.nltk import NLTKTagger, pos_tag, pos_tag_sents


def pairs(sentences):
    return [list(zip(one.words, one.tags, strict=True)) for one in sentences]


def test_nltk_scores_it_as_tagsmith_does(stories):
    tagger, gold = NLTKTagger.train(pairs(stories(3)), algorithm="hmm"), pairs(stories(30, 1))
    assert isinstance(tagger, nltk.TaggerI)
    assert tagger.accuracy(gold) == tagsmith.evaluate(tagger.tagger, gold).accuracy
    assert tagger.confusion(gold)["DET", "DET"] > 0


def test_a_corpus_readers_sentences_train_a_model(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (tmp_path / "owls.pos").write_text("Owls/NNS hoot/VBP\nMice/NNS hide/VBP\n")
    corpus = nltk.corpus.reader.TaggedCorpusReader(str(tmp_path), ["owls.pos"]).tagged_sents()
    tagger = NLTKTagger(tagsmith.train(corpus))
    assert tagger.tag(iter(["Mice", "hoot"])) == [("Mice", "NNS"), ("hoot", "VBP")]


def test_brill_rules_build_on_it(stories):
    initial = NLTKTagger.train(pairs(stories(2)), algorithm="hmm", unknown="ignore")
    gold = pairs(stories(40, 1))
    improved = nltk.BrillTaggerTrainer(initial, nltk.tag.brill.nltkdemo18()).train(gold, 5)
    assert improved.accuracy(gold) > initial.accuracy(gold)


def test_pos_tag_is_a_drop_in():
    words = ["The", "dog", "will", "bark", "."]
    assert pos_tag(words) == list(zip(words, ["DT", "NN", "MD", "VB", "."], strict=True))
    assert pos_tag_sents(iter([words, []])) == [pos_tag(words), []]
    universal = [tag for _, tag in pos_tag(words, tagset="universal")]
    assert universal == ["DET", "NOUN", "VERB", "VERB", "."]


def test_pos_tag_refuses_what_nltk_refuses():
    with pytest.raises(TypeError):
        pos_tag("The dog")
    with pytest.raises(NotImplementedError):
        pos_tag(["Hund"], lang="deu")
