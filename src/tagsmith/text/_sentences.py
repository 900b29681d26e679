"""Finds where sentences begin: rules pick the places in doubt, and a linear model decides them.

A decision sees nothing before the start of its sentence, nor past the white space after the next
token. So text that is cut where a sentence begins gives the same sentences.
"""

import cython
import numpy as np
from cython.cimports.tagsmith.text import _kinds as k
from cython.cimports.tagsmith.text._kinds import Index

from tagsmith.core.limits import MAX_TEXT_SENTENCE_TOKENS

Key = cython.typedef(cython.uint)
Tokens = cython.struct(
    starts=cython.p_longlong, ends=cython.p_longlong, keys=cython.p_uint, count=Index
)
Source = cython.typedef(cython.pointer[Tokens])

FEATURES = cython.declare(Index, 16)
FEATURE_COUNT = FEATURES
WEIGHT_COUNT = 1 << 16
LONGEST = cython.declare(Index, MAX_TEXT_SENTENCE_TOKENS)


def find_sentences(
    starts: cython.longlong[::1],
    ends: cython.longlong[::1],
    keys: cython.uint[::1],
    weights: cython.const[cython.schar][::1],
):
    """Sentence bounds, and which sentences open a paragraph.

    Abbreviations take their periods here, so `starts` and `ends` are rewritten, and are valid up
    to the last bound.
    """
    count: Index = len(keys)
    arrays = np.zeros(count + 1, np.int64), np.zeros(count, np.uint8)
    bounds: cython.longlong[::1] = arrays[0]
    paragraphs: cython.uchar[::1] = arrays[1]
    begins: cython.uchar[::1] = np.ones(count + 1, np.uint8)
    tokens: Tokens = view(starts, ends, keys)
    features = cython.declare(cython.ushort[16])
    first: Index = 0
    sentences: Index = 0
    kept: Index = 0
    at: Index
    feature: Index
    with cython.nogil:
        for at in range(1, count):
            begins[at] = keys[at] & k.PARAGRAPH or (at - first >= LONGEST and keys[at] & k.SPACED)
            if not begins[at] and describe(cython.address(tokens), first, at, features):
                score: cython.int = 0
                for feature in range(FEATURES):
                    score += weights[features[feature]]
                begins[at] = score > 0
            if begins[at]:
                first = at
        for at in range(count):
            if begins[at]:
                bounds[sentences] = kept
                paragraphs[sentences] = keys[at] & k.PARAGRAPH != 0
                sentences += 1
            elif keys[at] & (k.SHAPE | k.SPACED) == k.STOP:
                following: Key = 0 if begins[at + 1] else keys[at + 1]
                if owns_period(keys[at - 1], following):
                    ends[kept - 1] = ends[at]
                    continue
            starts[kept] = starts[at]
            ends[kept] = ends[at]
            kept += 1
        bounds[sentences] = kept
    return arrays[0][: sentences + 1].copy(), arrays[1][:sentences].astype(np.bool_)


def examples(
    starts: cython.longlong[::1],
    ends: cython.longlong[::1],
    keys: cython.uint[::1],
    begins: cython.uchar[::1],
):
    """For training: the places in doubt, and `features[place, feature]`, given the true begins."""
    tokens: Tokens = view(starts, ends, keys)
    result = np.zeros((len(keys), FEATURES), np.uint16)
    features: cython.ushort[:, ::1] = result
    places = []
    first: Index = 0
    at: Index
    for at in range(1, len(keys)):
        row: cython.p_ushort = cython.address(features[at, 0])
        if not keys[at] & k.PARAGRAPH and describe(cython.address(tokens), first, at, row):
            places.append(at)
        if begins[at]:
            first = at
    return np.array(places, np.int64), result[places]


@cython.cfunc
def view(
    starts: cython.longlong[::1], ends: cython.longlong[::1], keys: cython.uint[::1]
) -> Tokens:
    if not len(keys):
        return Tokens(cython.NULL, cython.NULL, cython.NULL, 0)
    return Tokens(
        cython.address(starts[0]), cython.address(ends[0]), cython.address(keys[0]), len(keys)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def owns_period(word: Key, following: Key) -> cython.bint:
    """`following` is the token after the period, or 0 where the sentence ends there."""
    shape: cython.int = word & k.SHAPE
    next_shape: cython.int = following & k.SHAPE
    if shape == k.LEADER or shape == k.ABBREVIATION:
        return True
    if not following or (next_shape in (k.CLOSER, k.QUOTE) and not following & k.SPACED):
        return False
    if shape == k.INITIAL:
        return True
    if shape == k.BEFORE_NUMBER and next_shape == k.NUMBER:
        return True
    return shape <= k.UPPER and not word & k.COMMON and next_shape == k.COMMA


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def describe(tokens: Source, first: Index, at: Index, features: cython.p_ushort) -> cython.bint:
    """Whether a sentence that began at `first` might end before `at`; if so, with what features."""
    keys: cython.p_uint = tokens.keys
    shape: cython.int = keys[at] & k.SHAPE
    if shape == k.LOWER and keys[at - 1] & k.SHAPE < k.CLOSER:
        return False
    if shape in (k.COMMA, k.CLOSER, k.COLON, k.STOP, k.EXCLAMATION):
        return False
    mark: Index = at - 1
    while mark > first and at - mark < 4 and keys[mark] & k.SHAPE in (k.CLOSER, k.QUOTE):
        mark -= 1
    mark_shape: cython.int = keys[mark] & k.SHAPE
    if shape == k.LOWER and mark < at - 1 and mark_shape == k.EXCLAMATION:
        return False  # "Stop!" she said
    word: Key = keys[mark - 1] if mark > first else 0
    dotted: cython.int = word & k.SHAPE if keys[mark] & (k.SHAPE | k.SPACED) == k.STOP else 0
    if dotted == k.LEADER or (dotted == k.BEFORE_NUMBER and shape == k.NUMBER):
        return False
    if not keys[at] & k.SPACED:
        if mark_shape < k.ELLIPSIS or mark < at - 1 or shape > k.ABBREVIATION:
            return False
    elif mark_shape < k.COLON:
        # With no mark, only a greeting, a heading or a telling first word raises the question.
        if shape not in (k.TITLE, k.UPPER, k.RULE):
            return False
        if not keys[at] & k.COMMON and shape != k.RULE and at - first > 4:
            return False
    fill_features(tokens, first, mark, at, features)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fill_features(
    tokens: Source, first: Index, mark: Index, at: Index, features: cython.p_ushort
) -> cython.void:
    """`mark` is the last token before `at` that is no closing quote or bracket."""
    keys: cython.p_uint = tokens.keys
    form: Key = k.SHAPE | k.COMMON
    word: Key = keys[mark - 1] if mark > first else 0
    before: Key = keys[mark - 2] if mark > first + 1 else 0
    following: Key = keys[at] & ~k.PARAGRAPH
    attached: Key = keys[at + 1] if at + 1 < tokens.count and not keys[at + 1] & k.SPACED else 0
    closer: Key = keys[at - 1] & (k.SHAPE | k.SPACED) if mark < at - 1 else 0
    length: Index = at - first
    size: Key = length if length < 6 else 6 + (length > 9) + (length > 19)
    # Bytes say little of a word beyond ASCII, whose key has no hash.
    letters: Key = min(tokens.ends[mark - 1] - tokens.starts[mark - 1], 6) if word >> 8 else 0
    is_stop: cython.bint = keys[mark] & k.SHAPE >= k.ELLIPSIS
    kind: Key = keys[mark] & k.SHAPE
    group: Key = 2 if is_stop else kind >= k.COLON
    opening: Key = keys[first] & k.SHAPE
    shape: Key = following & (k.SHAPE | k.SPACED)
    doubtful: Key = word & k.SHAPE if k.NUMBER <= word & k.SHAPE <= k.ABBREVIATION else 0

    features[0] = mix(0, kind, shape)
    features[1] = mix(1, group << 8 | closer, following & form)
    features[2] = mix(2, kind << 8 | word & form, following & (form | k.SPACED))
    features[3] = mix(3, group << 8 | following & k.SHAPE, following >> 8)
    features[4] = mix(4, keys[mark] >> 8, kind << 8 | shape)
    features[5] = mix(5, word >> 8, kind)
    features[6] = mix(6, group << 8 | size, kind << 8 | word & k.SHAPE)
    features[7] = mix(7, group << 8 | opening, shape)
    features[8] = mix(8, keys[first] >> 8, group << 8 | size)
    features[9] = mix(9, group << 8 | shape, attached & form)
    features[10] = mix(10, kind << 8 | letters, (word & form) << 8 | shape)
    features[11] = mix(11, kind << 8 | word & k.SHAPE, (before & form) << 8 | shape)
    features[12] = mix(12, keys[mark] & (form | k.SPACED), group)
    features[13] = mix(13, group << 8 | doubtful, following & form)
    features[14] = mix(14, keys[mark] >> 8, following >> 8)
    features[15] = mix(15, group, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mix(template: Key, left: Key, right: Key) -> cython.ushort:
    packed: cython.ulonglong = cython.cast(cython.ulonglong, left << 4 | template) << 32 | right
    packed *= cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
    return (packed ^ packed >> 29) * cython.cast(cython.ulonglong, 0xBF58476D1CE4E5B9) >> 48
