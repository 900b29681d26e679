"""Reads UTF-8 one grapheme cluster at a time: a character with all that is drawn as part of it."""

import unicodedata

import cython
import numpy as np
from cython.cimports.tagsmith.text._kinds import (
    CAPITAL,
    CASELESS,
    DIGIT,
    EXTENDER,
    LINE_END,
    PICTURE,
    SMALL,
    SPACE,
    SYMBOL,
    Bytes,
    Cluster,
    Index,
)

# Filled in as characters are first met, which spares every process a slow start.
KINDS = cython.declare(cython.uchar[0x110000])

RECENT_WORDS = 1 << 13

CATEGORY_KINDS = {"Ll": SMALL, "Lu": CAPITAL, "Lt": CAPITAL, "Lo": CASELESS, "Lm": CASELESS}
CATEGORY_KINDS |= {"Nd": DIGIT, "No": DIGIT, "Nl": CASELESS, "So": PICTURE}
CATEGORY_KINDS |= dict.fromkeys(["Mn", "Mc", "Me", "Cf"], EXTENDER)
EXCEPTIONS = [
    (0x0600, 0x0605, CASELESS),  # Arabic signs that stand before a number
    (0x1160, 0x11FF, EXTENDER),  # the rest of a decomposed Hangul syllable
    (0x200B, 0x200B, SYMBOL),  # zero-width space
    (0xFEFF, 0xFEFF, SYMBOL),  # byte-order mark
    (0xFF9E, 0xFF9F, EXTENDER),  # half-width voicing marks
    (0x1F3FB, 0x1F3FF, EXTENDER),  # skin tones
    (0x1F000, 0x1FAFF, PICTURE),  # emoji, those newer than this Python too
]


@cython.cfunc
def look_up(code: cython.uint) -> cython.int:
    character = chr(code)
    if character.isspace():
        return LINE_END if character in "\n\r\v\f\x85\u2028\u2029" else SPACE
    for first, last, kind in EXCEPTIONS:
        if first <= code <= last:
            return kind
    return CATEGORY_KINDS.get(unicodedata.category(character), SYMBOL)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_character(data: Bytes, at: Index) -> Cluster:
    """A byte that is not valid UTF-8 is a symbol. `data` must end in a NUL, as bytes do."""
    code: cython.uint = data[at]
    more: Index = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0)
    step: Index
    if more:
        code &= 0x3F >> more
    for step in range(1, more + 1):
        if data[at + step] & 0xC0 != 0x80:
            return Cluster(0xFFFD, SYMBOL, at + 1)
        code = code << 6 | data[at + step] & 0x3F
    if code > 0x10FFFF or (code < 0x80 if more else code >= 0x80):
        return Cluster(0xFFFD, SYMBOL, at + 1)
    if not KINDS[code]:
        with cython.gil:
            KINDS[code] = look_up(code)
    return Cluster(code, KINDS[code], at + more + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_cluster(data: Bytes, at: Index) -> Cluster:
    """The cluster at a byte. Its code is the plain form of a typographic mark, and U+FFFD when
    there is more to it than one character."""
    cluster: Cluster = read_character(data, at)
    if cluster.kind <= LINE_END or cluster.code == 0:  # nothing may be read past the closing NUL
        return cluster
    last: cython.uint = cluster.code
    half_flag: cython.bint = is_flag_letter(last)
    cluster.code = plain_form(last)
    while data[cluster.end] >= 0x80:
        following: Cluster = read_character(data, cluster.end)
        if not (
            following.kind == EXTENDER
            or (half_flag and is_flag_letter(following.code))
            or (last == 0x200D and cluster.kind < DIGIT and following.kind in (PICTURE, SYMBOL))
        ):
            break
        last = following.code
        half_flag = False
        cluster.code = 0xFFFD
        cluster.end = following.end
        if last == 0x20E3 or last == 0xFE0F:  # a keycap, or "draw this as an emoji"
            cluster.kind = PICTURE
    return cluster


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_flag_letter(code: cython.uint) -> cython.bint:
    return 0x1F1E6 <= code <= 0x1F1FF


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def plain_form(code: cython.uint) -> cython.uint:
    if code in (0x2018, 0x2019, 0x201A, 0x2BC, 0xB4):
        return ord("'")
    if code in (0x201C, 0x201D, 0x201E, 0xAB, 0xBB, 0x2039, 0x203A):
        return ord('"')
    if code in (0x2010, 0x2011):
        return ord("-")
    return code


def character_offsets(
    data: bytes,
    starts: cython.const[cython.longlong][::1],
    ends: cython.const[cython.longlong][::1],
):
    """`offsets[token, 2]`: ascending byte ranges counted in characters instead."""
    result = np.empty((len(starts), 2), np.int64)
    offsets: cython.longlong[:, ::1] = result
    text: Bytes = data
    is_ascii: cython.bint = data.isascii()
    token: Index
    side: Index
    at: Index = 0
    continuations: Index = 0
    with cython.nogil:
        for token in range(starts.shape[0]):
            for side in range(2):
                edge: Index = ends[token] if side else starts[token]
                while not is_ascii and at < edge:
                    continuations += text[at] & 0xC0 == 0x80
                    at += 1
                offsets[token, side] = edge - continuations
    return result


def slice_sentences(
    text: str,
    offsets: cython.const[cython.longlong][:, ::1],
    bounds: cython.const[cython.longlong][::1],
):
    """Yields each sentence's words.

    Making objects is most of the cost, so a word that was met lately shares its string.
    """
    recent: list = [""] * min(len(offsets), RECENT_WORDS)
    sentence: Index
    token: Index
    for sentence in range(len(bounds) - 1):
        first: Index = bounds[sentence]
        words: list = [None] * (bounds[sentence + 1] - first)
        for token in range(len(words)):
            start: Index = offsets[first + token, 0]
            end: Index = offsets[first + token, 1]
            words[token] = shared_slice(text, start, end, recent)
        yield words


@cython.cfunc
def shared_slice(text: str, start: Index, end: Index, recent: list) -> str:
    digest: cython.uint = 0
    at: Index
    for at in range(start, end):
        digest = (digest + ord(text[at])) * cython.cast(cython.uint, 0x9E3779B1)
    slot: Index = cython.cast(cython.ulonglong, digest) * len(recent) >> 32
    word: str = recent[slot]
    if len(word) == end - start:
        for at in range(end - start):
            if ord(word[at]) != ord(text[start + at]):
                break
        else:
            return word
    word = text[start:end]
    recent[slot] = word
    return word
