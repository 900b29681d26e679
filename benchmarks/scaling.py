"""Checks that tagging's memory stays flat and that training's time is linear.

python benchmarks/scaling.py --corpora CORPORA [memory] [epochs]
"""

import time
from collections import deque
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from common import Bench, arguments_parser, count_tokens, in_child, parse_groups

import tagsmith
from tagsmith import Sentence

NEW_WORD_EVERY = 10  # tokens
EPOCHS = 3


def with_new_words(sentences, numbers):
    """Copies in which every tenth word has a number that no other word has."""
    for sentence in sentences:
        words = sentence.words.copy()
        chosen = slice(NEW_WORD_EVERY // 2, None, NEW_WORD_EVERY)
        words[chosen] = [f"{next(numbers):x}{word}" for word in words[chosen]]
        yield Sentence(words, sentence.tags)


def memory(bench):
    """Peak memory for tagging 10M and 100M tokens with ever new unknown words."""
    sentences = bench.read("ewt", "dev")

    def tag(tokens):
        wanted = tokens * len(sentences) // count_tokens(sentences)
        stream = with_new_words(islice(cycle(sentences), wanted), count())
        deque(tagsmith.load("en").annotate(stream), maxlen=0)

    sizes = (10**4, 10**5) if bench.quick else (10**7, 10**8)
    small, large = (in_child(lambda size=size: tag(size))[1] for size in sizes)
    print(f"Peak memory: {small:.0f} MB for {sizes[0]:,} tokens, {large:.0f} MB for {sizes[1]:,}")
    print(f"Growth: {large / small - 1:+.1%}")


def epochs(bench):
    """Time for an epoch on EWT, and on ten copies that each bring new words.

    Later epochs skip easy tokens, of which copies have more. The first skips none.
    """
    sentences = bench.read("ewt", "train")

    def seconds(copies):
        ends = []
        stream = with_new_words(sentences * copies, count())
        start = time.process_time()
        tagsmith.train(stream, epochs=EPOCHS, progress=lambda *_: ends.append(time.process_time()))
        return ends[0] - start, (ends[-1] - ends[0]) / (EPOCHS - 1)

    small, large = (in_child(lambda copies=copies: seconds(copies))[0] for copies in (1, 10))
    names = ("Features and the first epoch", "A later epoch")
    for name, one, ten in zip(names, small, large, strict=True):
        print(f"{name}: {one:.2f} s, and {ten:.2f} s for ten times the tokens ({ten / one:.1f}x)")


if __name__ == "__main__":
    arguments = parse_groups(arguments_parser(__doc__), [memory, epochs])
    with TemporaryDirectory() as scratch:
        for group in arguments.groups:
            group(Bench(arguments.corpora, Path(scratch), arguments.quick))
