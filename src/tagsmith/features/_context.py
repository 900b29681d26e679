# cython: infer_types=True
"""What lies beyond a word's neighbours: its other mentions in the document, and listed names."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_int, pointer, sizeof
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, mix
from cython.cimports.tagsmith.features._context import MAX_MENTIONS, Group, Mark, Mention, Window
from cython.cimports.tagsmith.features._spelling import LOWER_CASE, NO_LETTERS, UPPER_CASE
from cython.cimports.tagsmith.features._types import WordTable


class Document:
    """Groups a window's tokens by their lower case. `marks[token]` is a set of `Mark`s."""

    def __init__(self):
        self.index = KeyTable()
        self.token_memory = Buffer()
        self.group_memory = Buffer()
        self.mention_memory = Buffer()

    def read(self, window: Window) -> cython.int:
        count: Py_ssize_t = window.bounds[window.sentences] - window.bounds[0]
        self.marks = cast(p_int, self.token_memory.reserve(2 * count * 4))
        self.group_of = self.marks + count
        self.groups = cast(pointer[Group], self.group_memory.reserve(count * sizeof(Group)))
        self.mentions = cast(pointer[Mention], self.mention_memory.reserve(count * sizeof(Mention)))
        self.index.clear()
        mentions: cython.int = 0
        for sentence in range(window.sentences):
            first: Py_ssize_t = window.bounds[sentence] - window.bounds[0]
            end: Py_ssize_t = window.bounds[sentence + 1] - window.bounds[0]
            shared: cython.int = Mark.HEADLINE * is_headline(window, first, end)
            shared |= Mark.ALONE * (window.sentences == 1)
            for token in range(first, end):
                word = address(window.types[window.numbers[token]])
                self.marks[token] = shared | Mark.FIRST * (token == first)
                self.group_of[token] = -1
                if word.letter_case == NO_LETTERS:
                    continue
                known = self.index.count
                self.group_of[token] = self.index.add(word.lower)
                group = address(self.groups[self.group_of[token]])
                if self.index.count > known:
                    group.seen[0] = group.seen[1] = group.seen[2] = 0
                    group.first = group.last = -1
                kind = evidence(word.letter_case, self.marks[token])
                if kind >= 0:
                    group.seen[kind] += 1
                if word.letter_case != LOWER_CASE and not shared & Mark.HEADLINE:
                    self.mentions[mentions] = Mention(token, sentence, -1)
                    if group.last < 0:
                        group.first = mentions
                    else:
                        self.mentions[group.last].following = mentions
                    group.last = mentions
                    mentions += 1

        for token in range(count):
            if self.group_of[token] >= 0:
                letter_case = window.types[window.numbers[token]].letter_case
                own = evidence(letter_case, self.marks[token])
                for kind in range(3):
                    if self.groups[self.group_of[token]].seen[kind] > (kind == own):
                        self.marks[token] |= Mark.SEEN_LOWER << kind
                if letter_case == LOWER_CASE:
                    self.group_of[token] = -1
        return 0

    def other_mentions(self, token: Py_ssize_t, found: pointer[Mention]) -> Py_ssize_t:
        """The first few other capitalised uses of a capitalised word. Returns their number."""
        count: Py_ssize_t = 0
        mention = self.groups[self.group_of[token]].first if self.group_of[token] >= 0 else -1
        while mention >= 0 and count < MAX_MENTIONS:
            found[count] = self.mentions[mention]
            count += self.mentions[mention].token != token
            mention = self.mentions[mention].following
        return count


def evidence(letter_case: cython.int, mark: cython.int) -> cython.int:
    """Which of `Group.seen` a use adds to, or -1 where its capitals say nothing."""
    if letter_case == LOWER_CASE:
        return 0
    if mark & (Mark.HEADLINE | Mark.FIRST):
        return -1
    return 2 if letter_case == UPPER_CASE else 1


def is_headline(window: Window, first: Py_ssize_t, end: Py_ssize_t) -> cython.bint:
    shouted: Py_ssize_t = 0
    other: Py_ssize_t = 0
    for token in range(first, end):
        letter_case = window.types[window.numbers[token]].letter_case
        shouted += letter_case == UPPER_CASE
        other += letter_case != UPPER_CASE and letter_case != NO_LETTERS
    return shouted > 3 * other


def match_names(names: WordTable, window: Window, marks: p_int) -> cython.void:
    """Mark the longest listed names from the left: `4 * lists`, plus 1 at a start, 2 at an end.

    `names` gives the lists that hold a name, and 0 for what only starts a longer one.
    """
    for sentence in range(window.sentences):
        token: Py_ssize_t = window.bounds[sentence] - window.bounds[0]
        end: Py_ssize_t = window.bounds[sentence + 1] - window.bounds[0]
        while token < end:
            name: uint64_t = 0
            lists: cython.int = 0
            last = token
            for place in range(token, end):
                name = mix(name, window.types[window.numbers[place]].lower)
                found = names.get(name)
                if found < 0:
                    break
                if found:
                    lists, last = found, place
            for place in range(token, last + 1):
                marks[place] = 4 * lists + (place == token) + 2 * (place == last) if lists else 0
            token = last + 1


def name_keys(words: cython.const[uint64_t][::1], bounds: cython.const[int64_t][::1]):
    result = np.zeros(len(words), np.uint64)
    keys: uint64_t[::1] = result
    for name in range(len(bounds) - 1):
        key: uint64_t = 0
        for word in range(bounds[name], bounds[name + 1]):
            keys[word] = key = mix(key, words[word])
    return result
