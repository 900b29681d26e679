"""A signal gets through compiled loops, which is what lets Ctrl-C stop them."""

import signal
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest

import tagsmith
from tagsmith import Sentence

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")


def stop(*_):
    raise KeyboardInterrupt


def longest_deafness(work):
    """The share of the work's processor time for which signals went unanswered, at worst."""
    answered = [time.process_time()]
    previous = signal.signal(signal.SIGPROF, lambda *_: answered.append(time.process_time()))
    signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
    try:
        work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
    answered.append(time.process_time())
    return max(end - start for start, end in pairwise(answered)) / (answered[-1] - answered[0])


@pytest.fixture(scope="module")
def tagger():
    return tagsmith.load(Path(__file__).with_name("saved") / "crf-large.model")


@pytest.mark.parametrize(
    ("count", "length", "decoder"),
    [(1, 150_000, "viterbi"), (30, 5000, "viterbi"), (1, 2000, "exhaustive")],
)
def test_tagging_answers_signals_as_it_goes(tagger, count, length, decoder):
    sentences = [["new"] * length] * count
    assert longest_deafness(lambda: tagger.tag_many(sentences, decoder=decoder)) < 0.5


def test_training_answers_signals_within_an_epoch():
    sentences = [
        Sentence(["a"] * 400, [str(number * at % 40) for at in range(400)]) for number in range(150)
    ]
    assert longest_deafness(lambda: tagsmith.train(sentences, features="basic", epochs=1)) < 0.5


def test_a_tagger_works_after_an_interrupt(tagger):
    words = ["owls01", "new"]
    expected = tagger.tag(words)
    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, 0.02)
    with pytest.raises(KeyboardInterrupt):
        tagger.tag(words * 100_000, decoder="exhaustive")
    signal.signal(signal.SIGPROF, previous)
    assert tagger.tag(words) == expected
