import pickle
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import tagsmith

spacy = pytest.importorskip("spacy", reason="needs spaCy: install the spacy extra")

import tagsmith.integrations.spacy

TEXT = "Bako  Mira run in Tela.\nthe run dakoed."
UPOS = "PROPN SPACE PROPN VERB ADP PROPN PUNCT SPACE DET NOUN VERB PUNCT"


@pytest.fixture
def pipeline(tmp_path):
    def make(sentences, nlp=None, settings=None, **config):
        path = tmp_path / "trained.model"
        tagsmith.train(sentences, **settings or {}).save(path)
        nlp = nlp or spacy.blank("xx")
        nlp.add_pipe("tagsmith", config={"model": str(path), **config})
        return nlp

    return make


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def test_spacy_finds_it_by_its_entry_point():
    if not entry_points(group="spacy_factories", name="tagsmith"):
        pytest.skip("needs tagsmith installed, not only on the path")
    code = (
        "import spacy; n = spacy.blank('en'); n.add_pipe('tagsmith'); print(n('The dog')[1].tag_)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "NN\n"


def test_the_default_model_tags_each_sentence():
    nlp, text = spacy.blank("en"), "We left early. Dogs bark at night."
    nlp.add_pipe("tagsmith")
    expected = [tag for one in tagsmith.load("en").tag_text(text) for tag in one.tags]
    assert [token.tag_ for token in nlp(text)] == expected
    assert [len(doc) for doc in nlp.pipe(["", " ", "Go"])] == [0, 1, 1]


def test_universal_tags_set_pos(pipeline, stories):
    doc = pipeline(stories(100))(TEXT)
    assert " ".join(token.pos_ for token in doc) == UPOS
    assert not doc.has_annotation("TAG")
    assert pipeline(stories(100), sets=["tag", "pos"])(TEXT)[0].tag_ == "PROPN"


def test_joined_tags_set_pos_and_morphology(pipeline, stories):
    features = {"PROPN": "Number=Sing|Case=Nom", "VERB": "Tense=Past"}
    joined = [
        one.with_tags([f"{tag}|{features.get(tag, '_')}" for tag in one.tags])
        for one in stories(100)
    ]
    doc = pipeline(joined)(TEXT)
    assert " ".join(token.pos_ for token in doc) == UPOS
    assert doc[0].morph.to_dict() == {"Case": "Nom", "Number": "Sing"}
    assert str(doc[4].morph) == ""


def test_entities_cross_spaces_and_yield_to_earlier_ones(pipeline, entity_stories):
    assert entities(pipeline(entity_stories(100))(TEXT)) == [("Bako  Mira", "PER"), ("Tela", "LOC")]
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Mira"}])
    assert entities(pipeline(entity_stories(100), nlp)(TEXT)) == [("Mira", "ORG"), ("Tela", "LOC")]


def test_token_attributes_feed_input_columns(pipeline, entity_stories):
    options = {"settings": {"inputs": ["upos"]}}
    nlp = pipeline(entity_stories(100), inputs=["pos_"], **options)
    doc = spacy.tokens.Doc(nlp.vocab, ["Bako", "run", "."], pos=["PROPN", "VERB", "PUNCT"])
    assert entities(nlp(doc)) == [("Bako", "PER")]
    with pytest.raises(tagsmith.TagsmithError, match="name a token attribute"):
        pipeline(entity_stories(10), **options)("Bako run.")


def test_a_saved_pipeline_brings_its_model(pipeline, entity_stories, tmp_path):
    nlp = pipeline(entity_stories(100))
    expected = entities(nlp(TEXT))
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "trained.model").unlink()
    from_bytes = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path / "pipeline"), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert entities(copy(TEXT)) == expected != []


def test_wrong_targets_are_refused(pipeline, entity_stories):
    with pytest.raises(ValueError, match="sets must be among"):
        pipeline(entity_stories(5), sets=["lemma"])
    with pytest.raises(tagsmith.TagsmithError, match="only UPOS tags"):
        pipeline(entity_stories(5), sets=["pos"])("Bako")


def test_batches_change_nothing(pipeline, entity_stories):
    nlp, texts = pipeline(entity_stories(100)), [TEXT, "", " ", "Tela run.", TEXT[6:]]
    expected = [entities(nlp(text)) for text in texts]
    assert list(map(entities, nlp.pipe(texts, batch_size=3))) == expected
