"""Hashes a word's spelling, and looks it up in the table of what the conventions say of words."""

import cython
import numpy as np
from cython.cimports.tagsmith.text import _kinds as k
from cython.cimports.tagsmith.text._kinds import Bytes, Cluster, Hash, Index, Piece, Text

Source = cython.typedef(cython.pointer[Text])

ROLES = {
    "leaders": k.LEADS,
    "abbreviations": k.ABBREVIATES,
    "before_numbers": k.NUMBERS,
    "needs_capital": k.NEEDS_CAPITAL,
    "prefixes": k.PREFIX,
    "suffixes": k.SUFFIX,
    "units": k.UNIT,
    "common": k.COMMON,
    "clitics": k.CLITIC,
    "fused": k.FUSED,
}


def word_table(roles):
    """An open hash table. An entry is the top 48 bits of a word's hash, then its roles."""
    result = np.zeros(4 << len(roles).bit_length(), np.uint64)
    table: Hash[::1] = result
    word: bytes
    for word, role in roles.items():
        digest: Hash = hash_bytes(word, 0, len(word))
        slot: Index = find_slot(cython.address(table[0]), len(table) - 1, digest)
        table[slot] |= digest >> 16 << 16 | cython.cast(Hash, role)
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hash_step(digest: Hash, byte: cython.uchar) -> Hash:
    """Blind to the case of ASCII letters."""
    return (digest + (byte | 32)) * cython.cast(Hash, 0x9E3779B97F4A7C15)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def hash_bytes(data: Bytes, start: Index, end: Index) -> Hash:
    digest: Hash = 0
    at: Index
    for at in range(start, end):
        digest = hash_step(digest, data[at])
    return digest


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_slot(table: cython.pointer[cython.const[Hash]], mask: Index, digest: Hash) -> Index:
    slot: Index = digest >> 40 & mask
    while table[slot] and (table[slot] ^ digest) >> 16:
        slot = (slot + 1) & mask
    return slot


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def roles_of(text: Source, start: Index, end: Index) -> cython.int:
    return text.table[find_slot(text.table, text.mask, hash_bytes(text.data, start, end))] & 0xFFFF


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def spelling_key(text: Source, start: Index, end: Index, first: Cluster) -> cython.uint:
    """The same for curly and straight quotes, and for composed and decomposed accents."""
    if first.kind < k.DIGIT:
        return first.code << 8 if first.code < 0x80 else 0
    at: Index
    for at in range(start, end):
        if text.data[at] >= 0x80 or text.data[at] == ord("'"):
            return 0
    return hash_bytes(text.data, start, end) >> 40 << 8 | roles_of(text, start, end) & k.COMMON


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_plain_word(text: Source, start: Index, key: cython.p_uint) -> Piece:
    """Four tokens in five are ASCII letters before a space or a comma, and need no rules."""
    data: Bytes = text.data
    digest: Hash = hash_step(0, data[start])
    at: Index = start + 1
    if text.kinds[data[start]] < k.SMALL:
        return Piece(k.NOTHING, start)
    while ord("a") <= data[at] <= ord("z"):
        digest = hash_step(digest, data[at])
        at += 1
    if data[at] not in b" ,\n\r":
        return Piece(k.NOTHING, start)
    roles: cython.int = text.table[find_slot(text.table, text.mask, digest)] & 0xFFFF
    if roles >= k.FUSED:
        return Piece(k.NOTHING, start)
    key[0] = digest >> 40 << 8 | roles & k.COMMON
    return Piece(k.LOWER if data[start] >= ord("a") else k.TITLE, at)
