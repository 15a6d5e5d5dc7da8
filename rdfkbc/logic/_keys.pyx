# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, auto_pickle=False
"""Hashing rows of up to three numbers: the index of atoms, and both sides of a join."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t


cdef tuple three(columns):
    """Fewer columns are padded with the first."""
    return (*columns, columns[0], columns[0])[:3]


@cython.final
cdef class Numbering:
    cdef int32_t[:, ::1] rows
    cdef int32_t[::1] slots
    cdef int32_t size
    cdef int shift

    def __init__(self):
        self.rows = np.empty((0, 3), np.int32)
        self.reserve(16)

    def __len__(self):
        return self.size

    def keys(self):
        return np.asarray(self.rows)[: self.size]

    cdef reserve(self, int64_t capacity):
        cdef int32_t row
        if capacity <= self.rows.shape[0]:
            return
        bits = int(capacity - 1).bit_length()
        rows = np.empty((2**bits, 3), np.int32)
        rows[: self.size] = self.keys()
        self.rows, self.slots, self.shift = rows, np.full(2 ** (bits + 1), -1, np.int32), 63 - bits
        for row in range(self.size):
            self.slots[self.slot(self.rows[row, 0], self.rows[row, 1], self.rows[row, 2])] = row

    cdef inline int64_t slot(self, int32_t a, int32_t b, int32_t c) noexcept nogil:
        """Where the key is, or would go. The table is at most half full."""
        cdef uint64_t mixed = a * 0x9E3779B97F4A7C15ULL + b * 0xC2B2AE3D27D4EB4FULL + c * 0x165667B19E3779F9ULL
        cdef int64_t place = ((mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL) >> self.shift
        cdef int32_t row = self.slots[place]
        while row >= 0 and not (self.rows[row, 0] == a and self.rows[row, 1] == b and self.rows[row, 2] == c):
            place = (place + 1) & (self.slots.shape[0] - 1)
            row = self.slots[place]
        return place

    def add(self, columns):
        cdef const int32_t[:] a, b, c
        a, b, c = three(columns)
        cdef int32_t[::1] numbers = np.empty(a.shape[0], np.int32)
        cdef int64_t index, place
        self.reserve(self.size + a.shape[0])
        for index in range(a.shape[0]):
            place = self.slot(a[index], b[index], c[index])
            if self.slots[place] < 0:
                self.rows[self.size, 0], self.rows[self.size, 1], self.rows[self.size, 2] = a[index], b[index], c[index]
                self.slots[place] = self.size
                self.size += 1
            numbers[index] = self.slots[place]
        return np.asarray(numbers)

    def find(self, columns):
        cdef const int32_t[:] a, b, c
        a, b, c = three(columns)
        cdef int32_t[::1] numbers = np.empty(a.shape[0], np.int32)
        cdef int64_t index
        for index in range(a.shape[0]):
            numbers[index] = self.slots[self.slot(a[index], b[index], c[index])]
        return np.asarray(numbers)


@cython.final
cdef class Buckets:
    cdef readonly Numbering numbering
    cdef int32_t[::1] starts, members

    def __init__(self, columns):
        self.numbering = Numbering()
        cdef const int32_t[::1] buckets = self.numbering.add(columns)
        cdef int32_t row
        self.starts = np.zeros(self.numbering.size + 2, np.int32)
        self.members = np.empty(buckets.shape[0], np.int32)
        for row in range(buckets.shape[0]):
            self.starts[buckets[row] + 2] += 1
        for row in range(self.numbering.size):
            self.starts[row + 2] += self.starts[row + 1]
        for row in range(buckets.shape[0]):
            self.members[self.starts[buckets[row] + 1]] = row
            self.starts[buckets[row] + 1] += 1

    def __getitem__(self, int bucket):
        return np.asarray(self.members[self.starts[bucket] : self.starts[bucket + 1]])

    def count(self, const int32_t[::1] buckets):
        cdef int64_t index, total = 0
        for index in range(buckets.shape[0]):
            if buckets[index] >= 0:
                total += self.starts[buckets[index] + 1] - self.starts[buckets[index]]
        return total

    def pairs(self, const int32_t[::1] buckets):
        answer = np.empty((2, self.count(buckets)), np.int32)
        cdef int32_t[::1] own = answer[0], other = answer[1]
        cdef int64_t index, position, filled = 0
        for index in range(buckets.shape[0]):
            if buckets[index] >= 0:
                for position in range(self.starts[buckets[index]], self.starts[buckets[index] + 1]):
                    own[filled], other[filled] = self.members[position], index
                    filled += 1
        return answer[0], answer[1]
