# cython: infer_types=True
"""Growable memory and a hash table, for kernels that run without the GIL."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_const_char, p_int, p_void, pointer, sizeof
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tagsmith.core._memory import Slot, prefetch

_SMALL = cython.declare(Py_ssize_t, 1 << 20)
_ROOMY = cython.declare(Py_ssize_t, 64 << 20)


class Buffer:
    """Memory from NumPy is `array`. It has huge pages, which are far cheaper to touch and to use.

    Untouched memory costs nothing, so a buffer that is no longer small takes a roomy array at once.
    Past that it goes back to `realloc`, which grows a block without holding two copies.
    """

    def __dealloc__(self):
        free(self.allocated)

    def reserve(self, size: Py_ssize_t) -> p_void:
        """At least `size` bytes, with the old content kept. Older pointers into it go stale."""
        if size < self.capacity:
            return self.data
        if _SMALL < size < _ROOMY:
            with cython.gil:
                return self._take_array(_ROOMY)
        capacity: Py_ssize_t = max(size + 64, 2 * self.capacity)
        grown = realloc(self.allocated, capacity)
        if not grown:
            raise MemoryError
        if self.data and not self.allocated:
            memcpy(grown, self.data, self.capacity)
            with cython.gil:
                self.array = None
        self.allocated = grown
        self.data = cast(cython.p_char, grown)
        self.capacity = capacity
        return self.data

    def zeros(self, size: Py_ssize_t) -> p_void:
        """Start a new buffer with `size` bytes of 0."""
        return self._take_array(size + 1)

    def _take_array(self, capacity: Py_ssize_t) -> p_void:
        array: cython.uchar[::1] = np.zeros(capacity, np.uint8)
        if self.data:
            memcpy(address(array[0]), self.data, self.capacity)
        free(self.allocated)
        self.allocated = cython.NULL
        self.array = array
        self.data = cast(cython.p_char, address(array[0]))
        self.capacity = capacity
        return self.data


class KeyTable:
    """Numbers 64-bit hashes, by default from 0 in order of arrival. Key 0 is never present."""

    def __init__(
        self,
        keys: cython.const[uint64_t][::1] = None,
        numbers: cython.const[cython.int][::1] = None,
    ):
        count: Py_ssize_t = 0 if keys is None else len(keys)
        if numbers is not None and len(numbers) != count:
            raise ValueError("each key needs one number")
        self._move(Buffer(), max(2 * count, 64))
        for position in range(count):
            prefetch(self._home(keys[min(position + 16, count - 1)]))
            slot = self._slot(keys[position])
            if keys[position] == 0 or slot.key:
                raise ValueError("keys must be distinct and not zero")
            # Hashes spread out. Keys that were made to collide would take quadratic time.
            distance: Py_ssize_t = slot - self._home(keys[position])
            if distance + self.capacity * (distance < 0) > 1000:
                raise ValueError("keys must be hashes")
            slot[0] = Slot(keys[position], (position if numbers is None else numbers[position]) + 1)
        self.count = count

    def write_keys(self, keys: uint64_t[::1]):
        """Fill `keys[number]`."""
        if len(keys) != self.count:
            raise ValueError("one place for each key is needed")
        for place in range(self.capacity):
            if self.slots[place].key:
                keys[self.slots[place].number - 1] = self.slots[place].key

    def number(self, key: uint64_t):
        return self.find(key)

    def _move(self, memory: Buffer, capacity: Py_ssize_t) -> cython.int:
        old_slots, old_capacity = self.slots, self.capacity
        self.slots = cast(pointer[Slot], memory.zeros(capacity * sizeof(Slot)))
        self.capacity = capacity
        for place in range(old_capacity):
            if old_slots[place].key:
                self._slot(old_slots[place].key)[0] = old_slots[place]
        self.memory = memory
        return 0

    def _home(self, key: uint64_t) -> pointer[Slot]:
        place: uint64_t = cast(cython.uint, key) * cast(uint64_t, self.capacity) >> 32
        return self.slots + place

    def _slot(self, key: uint64_t) -> pointer[Slot]:
        """The key's slot, or the empty one that it would take. Slots hold the number plus one."""
        slot = self._home(key)
        while slot.key != key and slot.key:
            slot += 1
            if slot == self.slots + self.capacity:
                slot = self.slots
        return slot

    def find(self, key: uint64_t) -> Py_ssize_t:
        """The key's number, or -1."""
        return self._slot(key).number - 1

    def warm(self, keys: pointer[cython.const[uint64_t]], count: Py_ssize_t) -> cython.void:
        """Have these keys' slots fetched from memory while other work goes on."""
        for position in range(count):
            prefetch(self._home(keys[position]))

    def find_all(
        self, keys: pointer[cython.const[uint64_t]], count: Py_ssize_t, numbers: p_int
    ) -> cython.void:
        # The first loop has no branch to mispredict, so its cache misses overlap.
        for position in range(count):
            slot = self._home(keys[position])
            collides: cython.int = (slot.key != keys[position]) & (slot.key != 0)
            numbers[position] = (slot.number & (collides - 1)) - 1 - collides
        for position in range(count):
            if numbers[position] == -2:
                numbers[position] = self.find(keys[position])

    def add(self, key: uint64_t) -> Py_ssize_t:
        """The key's number. A new key gets the next one."""
        slot = self._slot(key)
        if slot.key:
            return slot.number - 1
        self.count += 1
        slot.key = key
        slot.number = self.count
        if 2 * self.count > self.capacity:
            with cython.gil:
                self._move(Buffer(), 2 * self.capacity)
        return self.count - 1

    def clear(self) -> cython.void:
        # Or one huge document would slow down the clearing after every small one.
        self.capacity = min(self.capacity, max(16 * self.count, 256))
        memset(self.slots, 0, self.capacity * sizeof(Slot))
        self.count = 0


# Saved models hold keys made by `mix` and `hash_bytes`: changing either changes the file format.


def mix(first: uint64_t, second: uint64_t) -> uint64_t:
    """A hash of an ordered pair. It is never 0."""
    value: uint64_t = (first * cast(uint64_t, 0x9E3779B97F4A7C15)) ^ second
    value = (value ^ (value >> 32)) * cast(uint64_t, 0xD6E8FEB86659FD93)
    return (value ^ (value >> 29)) | (cast(uint64_t, 1) << 63)


def mix_all(
    firsts: pointer[cython.const[uint64_t]],
    period: Py_ssize_t,
    values: pointer[uint64_t],
    count: Py_ssize_t,
) -> cython.void:
    """Mix `firsts[i % period]` into each `values[i]` but those that are 0."""
    for turn in range(period):
        first: uint64_t = firsts[turn]
        position: Py_ssize_t = turn
        while position < count:
            values[position] = mix(first, values[position]) * (values[position] != 0)
            position += period


def hash_bytes(data: p_const_char, length: Py_ssize_t, readable: Py_ssize_t) -> uint64_t:
    """A hash of `length` bytes. It is quicker when up to 8 more are `readable`."""
    value: uint64_t = length
    chunk: uint64_t = 0
    while length > 8:
        memcpy(address(chunk), data, 8)
        value = mix(value, chunk)
        data += 8
        length -= 8
        readable -= 8
    chunk = 0
    if readable >= 8 and length:
        memcpy(address(chunk), data, 8)
        chunk &= ~cast(uint64_t, 0) >> (64 - 8 * length)
    else:
        memcpy(address(chunk), data, length)
    return mix(value, chunk)


def check_interrupt() -> cython.int:
    """Let Ctrl-C through. Long loops call it now and then."""
    with cython.gil:
        PyErr_CheckSignals()
    return 0
