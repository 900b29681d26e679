"""What `train` promises with every learner, on made-up corpora."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence, TagsmithError
from tagsmith.core.spans import Scheme, find_spans

LEARNERS = ["crf", "perceptron", "hmm"]
FLOORS = {"crf": 0.95, "perceptron": 0.95, "hmm": 0.85}  # an HMM cannot be sure where spans touch
WEIGHTED = LEARNERS[:2]


def accuracy(tagger, sentences):
    return tagsmith.score([each.tags for each in sentences], tagger.tag_many(sentences)).accuracy


def named(scheme, count, seed, kinds=("PER", "LOC")):
    """Sentences whose spans show in their words. Some spans touch."""
    draw = Random(seed)
    for _ in range(count):
        words, spans = [], []
        for kind in draw.choices([*kinds, None, None], k=draw.randint(1, 5)):
            length = draw.randint(1, 3)
            if kind is not None:
                spans.append((kind, len(words), len(words) + length))
            words += ["and"] if kind is None else [f"Mr{kind}", *[f"de{kind}"] * (length - 1)]
        yield Sentence(words, scheme.encode(spans, len(words)))


def is_legal(scheme, tags):
    return all(scheme.allows(*pair) for pair in pairwise([None, *tags, None]))


@pytest.mark.parametrize("algorithm", LEARNERS)
class TestEveryLearner:
    def test_learns_unseen_words_and_context(self, algorithm, stories):
        assert accuracy(tagsmith.train(stories(200), algorithm), stories(50, 1)) > 0.97

    def test_the_same_seed_gives_the_same_bytes(self, algorithm, stories):
        first, second = (tagsmith.train(iter(stories(30)), algorithm, seed=3) for _ in range(2))
        assert first.to_bytes() == second.to_bytes()

    @pytest.mark.parametrize(
        "tags",
        [
            ["N"],
            ["N", "N"],
            ["N", "V"],
            ["O"],
            ["B-X"],
            ["I-X", "O"],
            ["B-X", "E-X"],
            ["N|a", None],
        ],
    )
    def test_one_sentence_is_enough(self, algorithm, tags):
        words = ["owls", "hoot"][: len(tags)]
        tagger = tagsmith.train([Sentence([]), Sentence(words, tags)], algorithm)
        assert all(gold in (None, tag) for gold, tag in zip(tags, tagger.tag(words), strict=True))
        for length in range(4):
            assert tagger.marginals(["new"] * length).sum(axis=1) == pytest.approx([1] * length)

    @pytest.mark.parametrize("sentences", [[], [Sentence([])], [Sentence(["a"])]])
    def test_nothing_to_learn_from(self, algorithm, sentences):
        with pytest.raises(TagsmithError, match="no token has a tag"):
            tagsmith.train(sentences, algorithm)

    @pytest.mark.parametrize("kinds", [("PER", "LOC"), ("",)])
    @pytest.mark.parametrize("scheme", Scheme)
    def test_spans_are_legal_and_in_the_users_scheme(self, algorithm, scheme, kinds):
        tagger = tagsmith.train(named(scheme, 150, 0, kinds), algorithm)
        assert accuracy(tagger, list(named(scheme, 40, 1, kinds))) > FLOORS[algorithm]
        draw, vocabulary = (
            Random(0),
            ["and", "new", *(f"{at}{kind}" for kind in kinds for at in ("Mr", "de"))],
        )
        salad = [draw.choices(vocabulary, k=draw.randint(1, 6)) for _ in range(50)]
        taggings = tagger.tag_many(salad) + tagger.tag_many(salad, decoder="greedy")
        taggings += [tags for words in salad[:5] for tags, _ in tagger.nbest(words, 30)]
        for tags in taggings:
            assert tags == scheme.encode(find_spans(tags), len(tags))

    def test_slips_in_the_training_spans_are_not_repeated(self, algorithm):
        slips = [Sentence(["and", "dePER"], ["O", "I-PER"])] * 3
        tagger = tagsmith.train([*named(Scheme.IOB2, 100, 0), *slips], algorithm)
        assert is_legal(Scheme.IOB2, tagger.tag(["and", "dePER"]))

    def test_gaps_and_alternatives(self, algorithm, stories):
        draw = Random(0)

        def blurred(tag):
            return draw.choice(
                [tag, tag, None, frozenset({tag, draw.choice(["NOUN", "VERB", "DET"])})]
            )

        partial = [each.with_tags([*map(blurred, each.tags)]) for each in stories(300)]
        tagger = tagsmith.train(partial, algorithm)
        assert tagger.tags == ("ADP", "DET", "NOUN", "PROPN", "PUNCT", "VERB")
        assert accuracy(tagger, stories(50, 1)) > 0.95

    @pytest.mark.parametrize("scheme", [Scheme.IOB2, Scheme.IOB1, Scheme.BILOU])
    def test_partly_annotated_spans(self, algorithm, scheme):
        draw = Random(0)
        partial = [
            each.with_tags([draw.choice([tag, tag, None]) for tag in each.tags])
            for each in named(scheme, 400, 0)
        ]
        assert (
            accuracy(tagsmith.train(partial, algorithm), list(named(scheme, 40, 1)))
            > FLOORS[algorithm]
        )

    def test_a_dev_set_with_other_tags_is_refused(self, algorithm, stories, entity_stories):
        with pytest.raises(TagsmithError, match="share almost no tags"):
            tagsmith.train(stories(20), algorithm, dev=entity_stories(20))

    def test_the_holdout_is_scored_and_not_learnt(self, algorithm, stories):
        last = [Sentence(["the", "novelty"], ["DET", "NEW"])] * 10
        tagger = tagsmith.train([*stories(90), *last], algorithm, holdout=0.1)
        assert "NEW" not in tagger.tags
        assert not tagger.knows("novelty")
        assert tagger.history[-1]["dev"] == 0.5
        assert tagsmith.Tagger.from_bytes(tagger.to_bytes()).history == tagger.history

    def test_a_very_long_sentence_is_learnt(self, algorithm):
        sentence = Sentence(["Ada", "Berg", "rows"] * 1500, ["B-PER", "I-PER", "O"] * 1500)
        assert accuracy(tagsmith.train([sentence], algorithm), [sentence]) == 1

    def test_too_many_tags(self, algorithm):
        with pytest.raises(TagsmithError, match="30,000 different tags"):
            tagsmith.train([Sentence(["a"] * 30_001, [*map(str, range(30_001))])], algorithm)


@pytest.mark.parametrize("algorithm", WEIGHTED)
class TestWeightedLearners:
    def test_another_seed_gives_other_weights(self, algorithm, stories):
        first, second = (tagsmith.train(stories(30), algorithm, seed=seed) for seed in range(2))
        assert not np.array_equal(first.parameters.weights.links, second.parameters.weights.links)

    def test_dev_keeps_the_best_epoch_and_stops_early(self, algorithm, stories):
        told, dev = [], stories(40, 1)
        tagger = tagsmith.train(
            stories(60), algorithm, epochs=200, dev=dev, progress=lambda *said: told.append(said)
        )
        assert [epoch for *_, epoch in told] == tagger.history
        assert len(told) < 200
        assert accuracy(tagger, dev) == max(epoch["dev"] for epoch in tagger.history)

    @pytest.mark.parametrize(
        ("scheme", "given", "learnt"),
        [
            (Scheme.IOB2, ["O", "I-PER", "O", None], ["O", "B-PER", "O"]),
            (Scheme.IOB2, ["I-LOC", "I-PER", "O", None], ["B-LOC", "B-PER", "O"]),
            (Scheme.BIOES, ["B-LOC", "O", "S-PER", None], ["S-LOC", "O", "S-PER"]),
            (Scheme.BILOU, ["B-LOC", None, "L-PER", "O"], None),
        ],
    )
    def test_partly_annotated_spans_that_break_the_scheme(self, algorithm, scheme, given, learnt):
        """The words occur nowhere else, and the last would pass for a person by its spelling."""
        words = ["qua", "zed", "wix", "ort", "and", "MrPERish"]
        last = scheme.encode([("LOC", 1, 2)], 2)
        slips = [Sentence(words, [*given, *last])] * 4
        tags = tagsmith.train([*named(scheme, 300, 0), *slips], algorithm).tag(words)
        assert tags[-2:] == last
        assert learnt in (None, tags[:3])

    def test_going_on_with_another_tag_set_is_refused(self, algorithm, stories):
        old = tagsmith.train(stories(30), algorithm)
        other = [each.with_tags([tag.lower() for tag in each.tags]) for each in stories(30)]
        with pytest.raises(TagsmithError, match="share almost no tags"):
            tagsmith.train(other, init=old)

    def test_going_on_with_new_words_and_tags(self, algorithm, stories, tmp_path):
        tagsmith.train(stories(200), algorithm).save(tmp_path / "old")
        more = [Sentence(["alas", "!"], ["AH", "PUNCT"])] * 5
        tagger = tagsmith.train(more, init=tmp_path / "old", epochs=3)
        assert tagger.algorithm == algorithm
        assert accuracy(tagger, more) == 1
        assert accuracy(tagger, stories(50, 1)) > 0.85
        assert tagger.knows("alas")
        assert tagger.knows("the")

    @pytest.mark.parametrize("scheme", Scheme)
    def test_going_on_keeps_the_span_scheme(self, algorithm, scheme):
        """The new sentences alone would fit several schemes."""
        old = tagsmith.train(named(scheme, 150, 0), algorithm)
        more = [Sentence(["and", "and"], ["O", "O"])]
        tagger = tagsmith.train(more, init=old, epochs=1)
        assert tagger.tags == old.tags
        assert accuracy(tagger, list(named(scheme, 40, 1))) > 0.97

    @pytest.mark.parametrize("scheme", Scheme)
    def test_going_on_with_a_new_span_type(self, algorithm, scheme):
        old = tagsmith.train(named(scheme, 150, 0), algorithm)
        tagger = tagsmith.train(named(scheme, 150, 2, ("ART", "PER", "LOC")), init=old)
        assert accuracy(tagger, list(named(scheme, 40, 1, ("ART", "LOC")))) > 0.97

    def test_going_on_in_another_scheme_is_refused(self, algorithm):
        old = tagsmith.train(named(Scheme.BIOES, 50, 0), algorithm)
        with pytest.raises(TagsmithError, match="scheme"):
            tagsmith.train(named(Scheme.IOB2, 50, 0), init=old)


def test_going_on_keeps_the_features(stories, entity_stories):
    old = tagsmith.train(stories(20), features="word,shape", hidden=8)
    assert (
        tagsmith.train(stories(5), init=old, features="word,shape", hidden=8).groups == old.groups
    )
    with pytest.raises(TagsmithError, match="--features cannot change"):
        tagsmith.train(stories(5), init=old, features="basic")
    with pytest.raises(TagsmithError, match="only one has span tags"):
        tagsmith.train(stories(5), init=tagsmith.train(entity_stories(20)))
    with pytest.raises(TagsmithError, match="only one has span tags"):
        tagsmith.train(entity_stories(20), init=old)
    with pytest.raises(TagsmithError, match="merge --counts"):
        tagsmith.train(stories(5), init=tagsmith.train(stories(5), "hmm"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "svm"}, "must be one of"),
        ({"epochs": 0}, "from 1 to"),
        ({"epochs": 1.5}, "whole number"),
        ({"dropout": float("nan")}, "from 0 to"),
        ({"algorithm": "crf", "lowercase": True}, "does not apply"),
        ({"textbook": True, "margin": 1}, "does not apply"),
        ({"features": "wrod"}, "no feature group wrod"),
        ({"features": "vectors"}, "needs --vectors"),
        ({"holdout": 0.1, "dev": []}, "not both"),
        ({"dev": [Sentence(["a"])]}, "have no tags"),
    ],
)
def test_wrong_options(stories, options, message):
    with pytest.raises(TagsmithError, match=message):
        tagsmith.train(stories(5), **options)
