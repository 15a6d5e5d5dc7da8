# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""The inner loops of spaCy's encoder, parser and entity recogniser, for inference only.

The parser is the non-monotonic arc-eager system of Honnibal and Johnson (2015), and the recogniser tags each word as
the beginning, inside or last of a name, a name by itself, or outside. Both take the best valid move at each step.
"""

import numpy as np

from libc.math cimport sqrt
from libcpp.vector cimport vector

cdef enum:
    SHIFT, REDUCE, LEFT, RIGHT, BREAK

cdef enum:
    BEGIN, INSIDE, LAST, UNIT, OUTSIDE

cdef enum:
    NONE = -1


def add_layer(float[:, ::1] vectors, const float[:, :, ::1] pieces, const float[:, ::1] bias,
              const float[::1] gain, const float[::1] shift):
    """Adds to each vector the greatest of its biased pieces, normalised."""
    cdef Py_ssize_t row, piece, i, width = vectors.shape[1]
    cdef vector[float] buffer = vector[float](width)
    cdef float* best = buffer.data()
    cdef float value, mean, scale
    cdef double total, squares
    for row in range(vectors.shape[0]):
        for i in range(width):
            best[i] = pieces[row, 0, i] + bias[0, i]
        for piece in range(1, pieces.shape[1]):
            for i in range(width):
                value = pieces[row, piece, i] + bias[piece, i]
                best[i] = value if value > best[i] else best[i]
        total = squares = 0
        for i in range(width):
            total += best[i]
            squares += <double>best[i] * best[i]
        mean = total / width
        scale = 1 / sqrt(max(squares - total * total / width, 0) / width + 1e-8)
        for i in range(width):
            vectors[row, i] += (best[i] - mean) * scale * gain[i] + shift[i]


cdef class Moves:
    """Scores the moves of a state, which is a few tokens in slots.

    `features[token, slot]` is what a token adds to the two pieces of the hidden layer when it stands in that slot,
    and `absent[slot]` what an empty slot adds. `starts` are the first token of each segment, and then the end.
    """

    cdef const float[:, ::1] absent, weights
    cdef const float[::1] hidden_bias, bias
    cdef const int[::1] kinds, labels
    cdef vector[float] hidden, scores

    def __init__(self, absent, hidden_bias, weights, bias, kinds, labels):
        self.absent, self.hidden_bias, self.weights, self.bias = absent, hidden_bias, weights, bias
        self.kinds, self.labels = kinds, labels
        self.hidden.resize(len(hidden_bias))
        self.scores.resize(len(bias))

    cdef int best(self, const float* features, const int* slots, int valid, int label) noexcept nogil:
        """Of the moves whose kind is a bit of `valid`, and that have the label if one is given."""
        cdef Py_ssize_t slot, unit, i, width = self.weights.shape[0], count = self.weights.shape[1]
        cdef float* hidden = self.hidden.data()
        cdef float* scores = self.scores.data()
        cdef const float* row
        cdef float value
        cdef int best = NONE
        for i in range(2 * width):
            hidden[i] = self.hidden_bias[i]
        for slot in range(self.absent.shape[0]):
            row = &self.absent[slot, 0]
            if slots[slot] != NONE:
                row = features + (slots[slot] * self.absent.shape[0] + slot) * 2 * width
            for i in range(2 * width):
                hidden[i] += row[i]
        for i in range(count):
            scores[i] = self.bias[i]
        for unit in range(width):
            value, row = max(hidden[unit], hidden[width + unit]), &self.weights[unit, 0]
            for i in range(count):
                scores[i] += value * row[i]
        for i in range(count):
            if valid >> self.kinds[i] & 1 and label in (NONE, self.labels[i]):
                if best == NONE or scores[i] > scores[best]:
                    best = i
        return best

    def parse(self, const float[:, :, ::1] features, const Py_ssize_t[::1] starts, const unsigned char[::1] may_open):
        """Each token's head and label. A root is its own head, with the label -1."""
        cdef int size = features.shape[0]
        head_array, label_array = np.arange(size, dtype=np.intc), np.full(size, NONE, dtype=np.intc)
        cdef int[::1] heads = head_array, labels = label_array
        # A token's latest children, the right child that came before it, and two flags.
        cdef vector[int] left = vector[int](size, NONE), right = left, sibling = left
        cdef vector[char] opens = vector[char](size), put_back = opens
        cdef vector[int] stack, buffer
        cdef int[8] slots
        cdef int segment, token, first, second, top, valid, move, kind
        for segment in range(starts.shape[0] - 1):
            for token in range(starts[segment + 1] - 1, starts[segment] - 1, -1):
                buffer.push_back(token)
            while not buffer.empty() or not stack.empty():
                first, second, top = _from_end(buffer, 0), _from_end(buffer, 1), _from_end(stack, 0)
                valid = (second == first + 1 and may_open[second] and not opens[second]) << BREAK
                if top == NONE:
                    valid |= 1 << SHIFT
                else:
                    valid |= (first == NONE or stack.size() > 1 or may_open[first]) << REDUCE
                    if first != NONE and not opens[first]:
                        valid |= 1 << LEFT | 1 << RIGHT | (second != NONE and not put_back[first]) << SHIFT
                if valid in (1 << SHIFT, 1 << REDUCE):
                    kind = SHIFT if valid == 1 << SHIFT else REDUCE
                else:
                    slots[:] = [
                        first, second, top, _from_end(stack, 1), _from_end(stack, 2),
                        left[first], NONE if top == NONE else left[top], NONE if top == NONE else right[top],
                    ]
                    move = self.best(&features[0, 0, 0], slots, valid, NONE)
                    kind = self.kinds[move]

                if kind == BREAK:
                    opens[second] = True
                elif kind == REDUCE:
                    stack.pop_back()
                    if heads[top] == top and not stack.empty():
                        put_back[top] = True
                        buffer.push_back(top)
                elif kind == LEFT:
                    if heads[top] != top:
                        right[heads[top]] = sibling[top]
                    heads[top], labels[top], left[first], put_back[first] = first, self.labels[move], top, False
                    stack.pop_back()
                else:
                    if kind == RIGHT:
                        heads[first], labels[first] = top, self.labels[move]
                        sibling[first] = right[top]
                        right[top] = first
                    stack.push_back(first)
                    buffer.pop_back()
        return head_array, label_array

    def recognise(self, const float[:, :, ::1] features, const Py_ssize_t[::1] starts):
        """For each segment its names: first token, token after the last, label."""
        cdef int[3] slots
        cdef int segment, token, start, valid, move, opened = NONE, label = NONE
        cdef bint goes_on
        found = []
        for segment in range(starts.shape[0] - 1):
            names, start = [], starts[segment]
            for token in range(start, starts[segment + 1]):
                goes_on = token + 1 < starts[segment + 1]
                if opened == NONE:
                    valid = goes_on << BEGIN | 1 << UNIT | 1 << OUTSIDE
                else:
                    valid = goes_on << INSIDE | 1 << LAST
                slots[:] = [token, opened, NONE if opened == NONE else token - 1]
                move = self.best(&features[0, 0, 0], slots, valid, label)
                if self.kinds[move] in (BEGIN, UNIT):
                    opened, label = token, self.labels[move]
                if self.kinds[move] in (LAST, UNIT):
                    names.append((opened - start, token + 1 - start, label))
                    opened = label = NONE
            found.append(names)
        return found


cdef inline int _from_end(const vector[int]& tokens, size_t place) noexcept nogil:
    return tokens[tokens.size() - 1 - place] if place < tokens.size() else NONE
