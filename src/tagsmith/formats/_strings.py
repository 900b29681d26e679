"""Loops over whole columns of strings, without the GIL. `weave` is behind every writer."""

import cython
import numpy as np
from cython import bint, cast, longlong, p_char, p_const_char, pointer, sizeof, uchar
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.tagsmith.core._batch import Text, view
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, hash_bytes, mix
from cython.cimports.tagsmith.formats._cells import NEWLINE, RETURN, SPACE, Bytes, Size, is_padding

# A step of 0 repeats one string for every token.
Piece = cython.struct(text=Text, step=Size)


def survey(data: bytes):
    text: Bytes = data
    size: Size = len(data)
    buffer: Buffer = Buffer()
    stretches: p_char = cast(p_char, buffer.reserve(size))
    kept: Size = 0
    lines: Size = 0
    continuations: Size = 0
    start: Size
    index: Size
    with cython.nogil:
        # Counters of one byte vectorise best, so strips end before they can wrap.
        for start in range(0, size, 240):
            length: Size = min(240, size - start)
            strip: Bytes = text + start
            count: uchar = 0
            bits: uchar = text[start - 1] if start else 0  # a character may be cut short here
            for index in range(length):
                count += strip[index] == NEWLINE
                bits |= strip[index]
            lines += count
            if bits >= 0x80:
                count = 0
                for index in range(length):
                    count += strip[index] & 0xC0 == 0x80
                continuations += count
                memcpy(stretches + kept, strip, length)
                kept += length
    return lines, size - continuations, stretches[:kept]


def find_last(strings, needle: bytes):
    text: Text = view(strings)
    sought: p_const_char = needle
    size: Size = len(needle)
    result = np.empty(len(strings.starts), np.int64)
    places: longlong[::1] = result
    string: Size
    with cython.nogil:
        for string in range(places.shape[0]):
            start: Size = text.starts[string]
            place: Size = text.ends[string] - size
            while place >= start and (
                text.data[place] != sought[0]
                or (size > 1 and memcmp(text.data + place, sought, size))
            ):
                place -= 1
            places[string] = place if place >= start else -1
    return result


def split_words(data: bytes, brackets: bint):
    text: Bytes = data
    size: Size = len(data)
    result = np.empty((3, size if brackets else size // 2 + 1), np.int64)
    words: longlong[:, ::1] = result
    count: Size = 0
    line: Size = 0
    start: Size = 0
    index: Size
    with cython.nogil:
        for index in range(size + 1):
            byte: uchar = text[index] if index < size else SPACE
            bracket: bint = brackets and (byte == ord("(") or byte == ord(")"))
            if bracket or byte in (NEWLINE, RETURN) or is_padding(byte):
                if start < index:
                    words[0, count], words[1, count], words[2, count] = start, index, line
                    count += 1
                if bracket:
                    words[0, count], words[1, count], words[2, count] = index, index + 1, line
                    count += 1
                start = index + 1
                line += byte == NEWLINE
    return result[0, :count], result[1, :count], result[2, :count]


def distinct(strings):
    text: Text = view(strings)
    arrays = np.empty(len(strings.starts), np.int64), np.empty(len(strings.starts), np.int32)
    firsts: longlong[::1] = arrays[0]
    numbers: cython.int[::1] = arrays[1]
    table: KeyTable = KeyTable()
    count: Size = 0
    string: Size
    with cython.nogil:
        for string in range(numbers.shape[0]):
            start: Size = text.starts[string]
            length: Size = text.ends[string] - start
            key: uint64_t = hash_bytes(text.data + start, length, text.size - start)
            while True:
                number: Size = table.add(key)
                if number == count:
                    firsts[count] = string
                    count += 1
                first: Size = text.starts[firsts[number]]
                fits: bint = text.ends[firsts[number]] - first == length
                if fits and memcmp(text.data + first, text.data + start, length) == 0:
                    break
                key = mix(key, 1)  # another string has the same hash
            numbers[string] = number
    return arrays[0][:count], arrays[1]


def weave(pieces: list, count: Size, tail: bytes):
    piece_count: Size = len(pieces)
    buffer: Buffer = Buffer()
    table: pointer[Piece] = cast(pointer[Piece], buffer.reserve(piece_count * sizeof(Piece)))
    total: Size = len(tail)
    number: Size
    token: Size
    for number in range(piece_count):
        if len(pieces[number].starts) not in (1, count):
            raise ValueError("a piece needs one string, or one for each token")
        text: Text = view(pieces[number])
        table[number] = Piece(text, len(pieces[number].starts) != 1)
        if not table[number].step:
            total += count * (text.ends[0] - text.starts[0])
        for token in range(count * table[number].step):
            total += text.ends[token] - text.starts[token]
    woven: bytes = PyBytes_FromStringAndSize(cython.NULL, total)
    output: p_char = woven
    result = np.empty(count + 1, np.int64)
    edges: longlong[::1] = result
    written: Size = 0
    with cython.nogil:
        for token in range(count):
            edges[token] = written
            for number in range(piece_count):
                piece: pointer[Piece] = table + number
                start: Size = piece.text.starts[token * piece.step]
                size: Size = piece.text.ends[token * piece.step] - start
                room: Size = min(piece.text.size - start, total - written)
                # A copy of fixed size is a few instructions; the next piece overwrites the excess.
                if size <= 32 <= room:
                    memcpy(output + written, piece.text.data + start, 32)
                else:
                    memcpy(output + written, piece.text.data + start, size)
                written += size
        edges[count] = written
    memcpy(output + written, cast(p_char, tail), len(tail))
    return woven, result
