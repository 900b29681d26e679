"""Cuts UTF-8 into tokens. No rule looks past white space, so text can be cut at any.

A word's period is left as a token of its own, for `_sentences` to give back to abbreviations.
"""

import cython
import numpy as np
from cython.cimports.tagsmith.text import _kinds as k
from cython.cimports.tagsmith.text._characters import read_cluster
from cython.cimports.tagsmith.text._kinds import Bytes, Cluster, Hash, Index, Piece, Run, Text
from cython.cimports.tagsmith.text._marks import read_address, read_marks
from cython.cimports.tagsmith.text._spellings import read_plain_word, roles_of, spelling_key

Source = cython.typedef(cython.pointer[Text])

LONGEST_ABBREVIATION = cython.declare(Index, 40)  # bytes


def find_words(data: bytes, table: cython.const[Hash][::1]):
    """Each token's start, end and key."""
    text = cython.declare(Text)
    text.data = data
    text.length = len(data)
    text.table = cython.address(table[0])
    text.mask = len(table) - 1
    code: Index
    for code in range(256):
        text.kinds[code] = ASCII_KINDS[code]
    # Room for a token a byte costs nothing: pages that are never written are never mapped.
    arrays = [np.empty(len(data), kind) for kind in (np.int64, np.int64, np.uint32)]
    count: Index = fill(cython.address(text), arrays[0], arrays[1], arrays[2])
    for array in arrays:
        array.resize(count, refcheck=False)
    return tuple(arrays)


ASCII_KINDS = cython.declare(cython.uchar[256])
for ascii_code in range(128):
    ASCII_KINDS[ascii_code] = read_cluster(bytes([ascii_code]), 0).kind


@cython.cfunc
def fill(
    text: Source, starts: cython.longlong[::1], ends: cython.longlong[::1], keys: cython.uint[::1]
) -> Index:
    data: Bytes = text.data
    count: Index = 0
    at: Index = 0
    line_ends: Index = 2 if cluster_at(text, 0).kind > k.LINE_END else 0
    previous: cython.int = k.NOTHING  # the shape of a token that this one touches
    with cython.nogil:
        while at < text.length:
            if data[at] == ord(" "):
                at += 1
                previous = k.NOTHING
                continue
            first: Cluster = cluster_at(text, at)
            if first.kind <= k.LINE_END:
                if first.kind == k.LINE_END and (first.code != 13 or data[first.end] != 10):
                    line_ends += 1 + (first.code == 0x2029)
                at = first.end
                previous = k.NOTHING
                continue
            key: cython.uint = 0
            piece: Piece = read_plain_word(text, at, cython.address(key))
            if not piece.shape:
                piece = read_token(text, at, first, previous)
                key = spelling_key(text, at, piece.end, first)
            key |= piece.shape | (k.PARAGRAPH if line_ends > 1 else 0)
            keys[count] = key if previous else key | k.SPACED
            starts[count] = at
            ends[count] = at = piece.end
            count += 1
            line_ends = 0
            previous = piece.shape
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cluster_at(text: Source, at: Index) -> Cluster:
    if at >= text.length:
        return Cluster(ord(" "), k.SPACE, at)
    if (text.data[at] | text.data[at + 1]) < 0x80:
        return Cluster(text.data[at], text.kinds[text.data[at]], at + 1)
    return read_cluster(text.data, at)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_token(text: Source, start: Index, first: Cluster, previous: cython.int) -> Piece:
    following: Cluster = cluster_at(text, first.end)
    if following.kind > k.LINE_END and (first.kind >= k.DIGIT or first.code == ord("+")):
        address: Piece = read_address(text, start)
        if address.shape:
            return address
    if first.kind >= k.DIGIT:
        return read_word(text, start, start)
    if following.kind >= k.DIGIT:
        if first.code in (ord("'"), ord("`")):
            run: Run = read_run(text, first.end)
            is_quoted: cython.bint = not previous and cluster_at(text, run.end).code == ord("'")
            if roles_of(text, first.end, run.end) & k.CLITIC and not is_quoted:
                return Piece(k.LOWER, run.end)
        if previous == k.NOTHING or previous == k.OPENER:
            is_signed: cython.bint = first.code in (ord("+"), ord("-"), ord("."), 0x2212)
            is_tag: cython.bint = first.code in (ord("#"), ord("@"))
            if is_signed if following.kind == k.DIGIT else is_tag:
                return read_word(text, start, first.end)
            if first.code == ord("'") and is_short_year(text, first.end):
                return read_word(text, start, first.end)
    return read_marks(text, start, first, previous)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_short_year(text: Source, at: Index) -> cython.bint:
    """What follows the apostrophe of '98 or '60s."""
    run: Run = read_run(text, at)
    digits: Index = run.length - (text.data[run.end - 1] == ord("s"))
    if digits != 2 or not text.kinds[text.data[at]] == text.kinds[text.data[at + 1]] == k.DIGIT:
        return False
    return cluster_at(text, run.end).code != ord("'")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_run(text: Source, at: Index) -> Run:
    run: Run = Run(0, 0, at)
    cluster: Cluster = cluster_at(text, at)
    while cluster.kind >= k.DIGIT:
        run = Run(run.length + 1, cluster.kind, cluster.end)
        cluster = cluster_at(text, cluster.end)
    return run


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_word(text: Source, start: Index, body: Index) -> Piece:
    """Runs of letters and digits from `body` on, with the marks that join them into one word."""
    part: Index = body
    run: Run = read_run(text, body)
    listed: Index = marked_leader_end(text, start, run.end)
    if listed:
        return Piece(k.LEADER, listed)
    is_initialism: cython.bint = False
    while True:
        link: Cluster = cluster_at(text, run.end)
        if link.kind <= k.LINE_END or cluster_at(text, link.end).kind < k.DIGIT:
            break
        following: Run = read_run(text, link.end)
        if link.code in (ord("'"), ord("`")):
            is_negation: cython.bint = following.length == 1 and text.data[link.end] in b"tT"
            if is_negation and run.end - 1 > start and text.data[run.end - 1] in b"nN":
                return Piece(letter_shape(text, body, run.end - 1), run.end - 1)
            if roles_of(text, link.end, following.end) & k.CLITIC and run.kind != k.DIGIT:
                break
        elif link.code == ord(".") and (part == body or is_initialism):
            is_initialism = is_initialism or joins_initials(text, part, run, following)
            if is_initialism and not joins_initials(text, part, run, following):
                break
            if not is_initialism and not joins(text, body, part, run, link, following):
                break
        elif not joins(text, body, part, run, link, following):
            break
        part = link.end
        run = following
    if is_initialism:
        leads: cython.bint = roles_of(text, start, run.end) & k.LEADS
        return Piece(k.LEADER if leads else k.ABBREVIATION, run.end)
    return finish_word(text, start, body, part, run)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def marked_leader_end(text: Source, start: Index, link: Index) -> Index:
    """The end of a listed abbreviation with a mark inside at `link`, such as Dipl.-Ing, or 0."""
    if text.data[link] not in b".-/":
        return 0
    end: Index = 0
    at: Index = link + 1
    while at - start < LONGEST_ABBREVIATION and text.data[at] > ord(" "):
        is_final: cython.bint = (
            text.data[at] == ord(".") and cluster_at(text, at + 1).kind < k.DIGIT
        )
        if is_final and roles_of(text, start, at) & k.LEADS:
            end = at
        at += 1
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def joins_initials(text: Source, part: Index, run: Run, following: Run) -> cython.bint:
    """Whether a period stands inside something like U.S., a.m or Ph.D."""
    if run.kind == k.DIGIT or following.kind == k.DIGIT or run.length + following.length > 3:
        return False
    if cluster_at(text, part).kind == k.DIGIT or run.length == following.length:
        return run.length == following.length
    return text.data[following.end] == ord(".") or (
        following.length == 1 and cluster_at(text, part).kind == k.CAPITAL
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def joins(
    text: Source, body: Index, part: Index, run: Run, link: Cluster, following: Run
) -> cython.bint:
    """Whether `link` makes one word of `run`, which begins at `part`, and the run after it."""
    data: Bytes = text.data
    next_kind: cython.int = cluster_at(text, link.end).kind
    in_number: cython.bint = run.kind == k.DIGIT and next_kind == k.DIGIT
    if link.code == ord("-"):
        if in_number:
            return is_date(text, body, part, following)
        return bool(roles_of(text, part, run.end) & k.PREFIX) or bool(
            roles_of(text, link.end, following.end) & k.SUFFIX
        )
    if link.code == ord("."):
        if in_number or roles_of(text, part, run.end) & (k.LEADS | k.ABBREVIATES):
            return in_number
        is_extension: cython.bint = 2 <= following.length <= 4 and following.kind == next_kind
        is_word: cython.bint = roles_of(text, link.end, following.end) & k.COMMON
        return is_extension and next_kind != k.DIGIT and run.length > 1 and not is_word
    if link.code == ord(","):
        if not in_number or following.length == 3:
            return in_number
        in_list: cython.bint = body > 0 and data[body - 1] == ord(",")
        if data[following.end] == ord(",") and text.kinds[data[following.end + 1]] == k.DIGIT:
            return following.length == 2 and read_run(text, following.end + 1).length == 3
        return following.length < 3 and part == body and not in_list
    if link.code == ord("/"):
        return in_number or (run.length == following.length == 1 and part == body)
    if link.code == ord("&"):
        return run.length <= 2 or run.kind == next_kind == k.CAPITAL
    if link.code in (ord(":"), 0x2044):
        return in_number
    return link.code in (ord("_"), ord("@"), 0xB7)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_date(text: Source, body: Index, part: Index, following: Run) -> cython.bint:
    """Three groups of digits or more stay whole, as in 2024-05-17; two are a range."""
    if part > body:
        return text.data[part - 1] == ord("-") and text.kinds[text.data[part - 2]] == k.DIGIT
    is_continued: cython.bint = text.data[following.end] == ord("-")
    return is_continued and text.kinds[text.data[following.end + 1]] == k.DIGIT


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_word(text: Source, start: Index, body: Index, part: Index, run: Run) -> Piece:
    """Splits 5km and cannot, keeps C++ and w/, and spots a word that may own the next period."""
    data: Bytes = text.data
    end: Index = run.end
    shape: cython.int = letter_shape(text, body, end)
    if shape == k.NUMBER:
        while text.kinds[data[part]] == k.DIGIT:
            part += 1
        has_unit: cython.bint = body < part < end and roles_of(text, part, end) & k.UNIT
        return Piece(shape, part if has_unit else end)
    roles: cython.int = roles_of(text, start, end)
    if k.FUSED <= roles < k.FUSED * (end - start):
        return Piece(shape, start + roles // k.FUSED)
    is_letter: cython.bint = run.length == 1 and part == start
    mark: Cluster = cluster_at(text, end)
    if is_letter and cluster_at(text, mark.end).kind < k.DIGIT:
        if mark.code == ord("+") == cluster_at(text, mark.end).code:
            return Piece(shape, mark.end + 1)
        if mark.code == (ord("/") if data[start] == ord("w") else ord("#")):
            return Piece(shape, mark.end)
    if mark.code != ord(".") or (roles & k.NEEDS_CAPITAL and shape == k.LOWER):
        return Piece(shape, end)
    if roles & k.LEADS and not (roles & k.NEEDS_CAPITAL and shape == k.UPPER):
        return Piece(k.LEADER, end)
    if roles & k.ABBREVIATES and not (roles & k.NEEDS_CAPITAL and shape == k.UPPER):
        return Piece(k.ABBREVIATION, end)
    if roles & k.NUMBERS:
        return Piece(k.BEFORE_NUMBER, end)
    return Piece(k.INITIAL if is_letter and shape != k.UNCASED else shape, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def letter_shape(text: Source, start: Index, end: Index) -> cython.int:
    first: Cluster = cluster_at(text, start)
    if first.kind == k.CAPITAL:
        is_upper: cython.bint = first.end < end and cluster_at(text, first.end).kind == k.CAPITAL
        return k.UPPER if is_upper else k.TITLE
    if first.kind == k.DIGIT:
        return k.NUMBER
    return k.LOWER if first.kind == k.SMALL else k.UNCASED
