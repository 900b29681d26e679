# cython: infer_types=True
"""Users' own features. `{"a": "b"}`, `{"a": {"b": 1}}` and `["a:b"]` are the same one."""

from collections.abc import Mapping

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_float, pointer
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tagsmith.core._batch import utf8
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, hash_bytes

from tagsmith.core.errors import InputError

_MAX_VALUE = cython.declare(cython.double, 1e9)
_MAX_DEPTH = cython.declare(cython.int, 32)


@cython.final
@cython.cclass
class Describer:
    names = cython.declare(dict, visibility="readonly")
    seen: KeyTable
    name: Buffer
    keys: Buffer
    values: Buffer
    count: Py_ssize_t
    encoded: list

    def __init__(self, remember=False):
        self.names = {}
        self.seen = KeyTable() if remember else None
        self.name = Buffer()
        self.keys = Buffer()
        self.values = Buffer()
        self.keys.reserve(0)
        self.values.reserve(0)

    def describe(self, sentences):
        self.count = 0
        self.encoded = []
        bounds = [0]
        for sentence in sentences:
            for token in sentence:
                if not isinstance(token, (dict, list, tuple, set, frozenset, Mapping)):
                    kind = type(token).__name__
                    raise TypeError(f"this model takes a dict of features for a token, not {kind}")
                self._walk(token, 0, 0)
                bounds.append(self.count)
        return (
            np.array(bounds, np.int64),
            np.frombuffer(self.keys.data[: 8 * self.count], np.uint64),
            np.frombuffer(self.values.data[: 4 * self.count], np.float32),
        )

    @cython.cfunc
    def _walk(self, value: object, length: Py_ssize_t, depth: cython.int) -> cython.int:
        """Add the features in a value, whose name so far is the first `length` bytes."""
        if isinstance(value, str):
            return self._add(self._lengthen(length, value), 1)
        if isinstance(value, (float, int)):
            return self._add(length, value)
        if depth > _MAX_DEPTH:
            raise InputError(f"features are nested more than {_MAX_DEPTH} deep")
        if isinstance(value, dict):
            for key, inner in cast(dict, value).items():
                self._walk(inner, self._lengthen(length, key), depth + 1)
        elif isinstance(value, (list, tuple, set, frozenset)):
            for item in sorted(value) if isinstance(value, (set, frozenset)) else value:
                self._add(self._lengthen(length, item), 1)
        elif isinstance(value, Mapping):
            self._walk(dict(value), length, depth)
        elif hasattr(value, "__float__"):
            self._add(length, float(value))
        elif value is not None:
            kind = type(value).__name__
            raise TypeError(f"the feature {self._text(length)} is a {kind}, not a number or string")
        return 0

    @cython.cfunc
    def _lengthen(self, length: Py_ssize_t, part: object) -> Py_ssize_t:
        if not isinstance(part, str):
            raise TypeError(f"a feature's name must be a str, not {type(part).__name__}")
        size: Py_ssize_t = 0
        source: cython.p_const_char = utf8(part, address(size), self.encoded)
        self.name.reserve(length + size + 16)
        self.name.data[length] = ord(":")
        length += length > 0
        memcpy(self.name.data + length, source, size)
        return length + size

    @cython.cfunc
    def _add(self, length: Py_ssize_t, value: cython.double) -> cython.int:
        # The kernels are compiled on the promise of finite numbers, so test the bits for NaN.
        bits: uint64_t = 0
        memcpy(address(bits), address(value), 8)
        if bits >> 52 & 0x7FF == 0x7FF or abs(value) > _MAX_VALUE:
            raise InputError(f"the feature {self._text(length)} is not a number within ±1e9")
        if value == 0:
            return 0
        key = hash_bytes(self.name.data, length, length + 8)
        cast(pointer[uint64_t], self.keys.reserve(8 * self.count + 8))[self.count] = key
        cast(p_float, self.values.reserve(4 * self.count + 4))[self.count] = value
        self.count += 1
        if self.seen is not None and self.seen.add(key) == len(self.names):
            self.names[key] = self._text(length)
        return 0

    @cython.cfunc
    def _text(self, length: Py_ssize_t) -> str:
        return self.name.data[:length].decode("utf-8", "replace")
