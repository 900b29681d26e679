"""The tokens that are not words: addresses, punctuation and emoticons."""

import cython
from cython.cimports.tagsmith.core._surface import classify
from cython.cimports.tagsmith.text import _kinds as k
from cython.cimports.tagsmith.text._characters import read_cluster
from cython.cimports.tagsmith.text._kinds import Bytes, Cluster, Index, Piece, Text

from tagsmith.core.surface import Surface

Source = cython.typedef(cython.pointer[Text])

NUMBER = cython.declare(cython.int, Surface.NUMBER)
URL = cython.declare(cython.int, Surface.URL)
LONGEST_HEAD = cython.declare(Index, 250)  # mail standards allow no longer address


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_address(text: Source, start: Index) -> Piece:
    """A URL, e-mail address or phone number, without the marks that close the sentence on it."""
    head = cython.declare(cython.uint[256])
    length: Index = 0
    trimmed: Index = 0
    at: Index = start
    end: Index = start
    has_link: cython.bint = False
    while length < LONGEST_HEAD:
        cluster: Cluster = read_cluster(text.data, at)
        if cluster.kind < k.DIGIT:
            is_link: cython.bint = cluster.code < 0x80 and cluster.code in b".@-_+%'"
            if not is_link or (length > trimmed and cluster.code == head[length - 1]):
                break
        head[length] = cluster.code if cluster.code < 0x80 else 0xE9  # any letter beyond ASCII
        length += 1
        at = cluster.end
        if cluster.kind >= k.DIGIT:
            has_link = has_link or length > trimmed + 1
            trimmed = length
            end = at
    if end == at and text.data[at] in b":/?":
        while length < trimmed + 4 and ord(" ") < text.data[at] < 0x80:
            head[length] = text.data[at]
            length += 1
            at += 1
        if classify(head, length) == URL:
            return Piece(k.ADDRESS, url_end(text, end))
    if has_link and text.data[start + 1] != ord("'"):
        surface: cython.int = classify(head, trimmed)
        if surface and surface != NUMBER:
            return Piece(k.ADDRESS, end)
    return Piece(k.NOTHING, start)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def url_end(text: Source, at: Index) -> Index:
    """A bracket belongs to a URL only when the URL opened it."""
    end: Index = at
    depth: Index = 0
    while at < text.length:
        cluster: Cluster = read_cluster(text.data, at)
        code: cython.uint = cluster.code
        if cluster.kind < k.DIGIT and (code <= ord(" ") or code > ord("~") or code in b'<>"`'):
            break
        at = cluster.end
        if code < 0x80 and code in b"([{":
            depth += 1
        elif code < 0x80 and code in b")]}":
            depth -= 1
            if depth < 0:
                break
            end = at
        elif cluster.kind >= k.DIGIT or code in b"/=_-#%&+":
            end = at
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_marks(text: Source, start: Index, first: Cluster, previous: cython.int) -> Piece:
    """One mark, an emoticon, or a run of marks that act as one, such as ?! or -->."""
    data: Bytes = text.data
    if first.kind == k.PICTURE:
        return Piece(k.EMOTICON if first.code >= 0x2600 else k.MARK, first.end)
    face: Index = face_end(text, start)
    if face:
        return Piece(k.EMOTICON, face)
    shape: cython.int = mark_shape(first.code)
    abbreviates: cython.bint = first.code == ord(".") and k.INITIAL <= previous <= k.ABBREVIATION
    if abbreviates and not data[start + 1] == ord(".") == data[start + 2]:
        return Piece(k.STOP, first.end)
    end: Index = first.end
    if shape == k.QUOTE and data[start] in b"'`":
        return Piece(shape, end + (data[end] == data[start] and is_alone(data, end)))
    while end < text.length and shape >= k.MARK and shape != k.COLON:
        following: Cluster = read_cluster(data, end)
        following_shape: cython.int = mark_shape(following.code)
        if shape >= k.ELLIPSIS and following_shape >= k.ELLIPSIS:
            shape = k.EXCLAMATION if k.EXCLAMATION in (shape, following_shape) else k.ELLIPSIS
        elif shape < k.ELLIPSIS and draws_with(first.code, following.code):
            shape = k.RULE if end - start > 1 else shape
        else:
            break
        end = following.end
    return Piece(shape, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_alone(data: Bytes, at: Index) -> cython.bint:
    """Whether an ASCII character has no accent or the like on it."""
    return read_cluster(data, at).end == at + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def draws_with(first: cython.uint, following: cython.uint) -> cython.bint:
    if first >= 0x80 or following >= 0x80:
        return False
    if first in b"-=*_~+<>|^" and following in b"-=*_~+<>|^":
        return True
    return first == following and first in b"#$/\\"


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def face_end(text: Source, start: Index) -> Index:
    """The end of :) ;-P or <3 at this place, or 0."""
    data: Bytes = text.data
    mouth: Index = start + 1
    if data[start] in b":;=":
        mouth += data[mouth] in b"-'"
        if data[mouth] not in b")(DPp/" or data[mouth] == ord("/") == data[mouth + 1]:
            return 0
    elif data[start] != ord("<") or data[mouth] != ord("3"):
        return 0
    if not is_alone(data, mouth) or read_cluster(data, mouth + 1).kind >= k.DIGIT:
        return 0
    return mouth + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mark_shape(code: cython.uint) -> cython.int:
    if code == ord("."):
        return k.STOP
    if code in (ord(","), ord(";"), 0x60C, 0x3001, 0xFF0C):
        return k.COMMA
    if code in (ord("("), ord("["), ord("{"), 0xA1, 0xBF, 0x300C, 0x300E, 0xFF08):
        return k.OPENER
    if code in (ord(")"), ord("]"), ord("}"), 0x300D, 0x300F, 0xFF09):
        return k.CLOSER
    if code in (ord('"'), ord("'"), ord("`")):
        return k.QUOTE
    if code in (ord("!"), ord("?"), 0x203C, 0x203D, 0x61F, 0x1367, 0xFF01, 0xFF1F):
        return k.EXCLAMATION
    # Other scripts' full stops mark no abbreviations, so they are as certain as an exclamation.
    if code in (0x589, 0x6D4, 0x964, 0x965, 0x104B, 0x1362, 0x166E, 0x17D4, 0x1803, 0x3002):
        return k.EXCLAMATION
    if code == 0x2026:
        return k.ELLIPSIS
    return k.COLON if code == ord(":") else k.MARK
