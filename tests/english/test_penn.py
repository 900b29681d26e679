import json
import pickle

import pytest

from tagsmith.english import PennTag, rule_tag

WORD_TAGS = """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM
TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"""
OTHER_TAGS = "$ . , : - # -LRB- -RRB- `` '' HYPH NFP ADD AFX GW XX"
UNIVERSAL = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


def test_the_tag_set():
    assert sorted(PennTag) == sorted(f"{WORD_TAGS} {OTHER_TAGS}".split())
    assert len({tag.description for tag in PennTag}) == len(PennTag)
    assert {tag.universal for tag in PennTag} <= set(UNIVERSAL.split())
    assert [PennTag(tag).universal for tag in ("NNP", "MD", ".")] == ["PROPN", "AUX", "PUNCT"]


def test_a_tag_is_its_symbol():
    tag = PennTag.OPENING_PARENTHESIS
    assert tag == str(tag) == f"{tag}" == json.loads(json.dumps(tag)) == "-LRB-"
    assert pickle.loads(pickle.dumps(tag)) is tag
    assert (tag.text, PennTag.NN.text, PennTag.DASH.text) == ("(", "NN", "-")


@pytest.mark.parametrize(
    ("labels", "tag"),
    [
        ("SENT . ? !", PennTag.SENT),
        ("COLON : ; ...", PennTag.COLON),
        ("DASH - --", PennTag.DASH),
        ("-LRB- ( [ { -LCB-", PennTag.OPENING_PARENTHESIS),
        ("-RRB- ) ] }", PennTag.CLOSING_PARENTHESIS),
        ("`` ` “", PennTag.OPENING_QUOTATION),
        ("'' ' ”", PennTag.CLOSING_QUOTATION),
        ("PRP$ PRP_POSSESSIVE", PennTag.PRP_POSSESSIVE),
    ],
)
def test_parse(labels, tag):
    assert all(PennTag.parse(label) is tag for label in labels.split())


@pytest.mark.parametrize("label", ["NOUN", "", "nn", "NN "])
def test_parse_refuses_other_labels(label):
    with pytest.raises(ValueError, match="not a Penn Treebank tag"):
        PennTag.parse(label)


def test_open_classes():
    content = "NN NNS NNP NNPS VB VBD VBG VBN VBP VBZ JJ JJR JJS RB RBR RBS"
    expected = f"{content} CD FW LS SYM UH NFP ADD GW XX"
    assert {tag for tag in PennTag if tag.open} == set(expected.split())


@pytest.mark.parametrize(
    ("tokens", "tag"),
    [
        ("7 -7 +7 3.14 .5 1,200.50 1,00,000 3/4 1½ 6e-3", "CD"),
        ("914-544-3333 544-3333 x123 X123", "NN"),
        ("http://example.org/a?b=1 HTTPS://EXAMPLE.ORG www.example.org example.com", "NN"),
        ("jo@example.org Jo.Lee+news@Example.ORG", "NN"),
        ("owl x - . , 1st 3D 1,,2 1/ @jo jo@ e.g. notes.txt http 1914-18 \0 \ud800", None),
    ],
    ids=["numbers", "phones", "urls", "mail", "others"],
)
def test_rule_tag(tokens, tag):
    assert {token: rule_tag(token) for token in tokens.split()} == dict.fromkeys(
        tokens.split(), tag
    )


def test_rule_tag_of_nothing():
    assert rule_tag("") is None
