# cython: language_level=3, cdivision=True
"""What a partial assignment leaves open, split into independent components by union-find."""

import numpy as np

from rdfkbc.solve.formula import Formula, Residual

from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints, to_array
from rdfkbc.solve._partial cimport UNSET, Partial


def components(Partial partial):
    """The unassigned variables, ordered by component, and the offsets of the components among them."""
    cdef vector[int] parents, sizes, order, offsets
    cdef int variable, row, position, root
    for variable in range(partial.variables):
        parents.push_back(variable)
    for row in range(partial.clauses.count):
        if not partial.tallies[row].satisfied:
            root = -1
            for position in range(partial.clauses.offsets[row], partial.clauses.offsets[row + 1]):
                root = join(partial, parents, root, partial.clauses.literals[position] >> 1)
    for row in range(partial.groups.count):
        if binds(partial, row):
            root = -1
            for position in range(partial.groups.offsets[row], partial.groups.offsets[row + 1]):
                root = join(partial, parents, root, partial.groups.members[position])

    sizes.assign(partial.variables, 0)
    for variable in range(partial.variables):
        sizes[find(parents, variable)] += partial.values[variable] == UNSET
    offsets.push_back(0)
    for root in range(partial.variables):
        if sizes[root]:
            position = offsets.back()
            offsets.push_back(position + sizes[root])
            sizes[root] = position  # from here on, the component's next free place
    order.resize(offsets.back())
    for variable in range(partial.variables):
        if partial.values[variable] == UNSET:
            root = find(parents, variable)
            order[sizes[root]] = variable
            sizes[root] += 1
    return to_array(order.data(), order.size(), np.int32), to_array(offsets.data(), offsets.size(), np.int32)


def residual(Partial partial):
    """The formula over the unassigned variables, renumbered so that each component is a range."""
    cdef vector[int] numbers, kept, literals, members, bounds
    cdef vector[int64_t] offsets, group_offsets
    cdef int row, position, literal, number
    variables, component_offsets = components(partial)
    renumbering = np.zeros(partial.variables, np.int32)
    renumbering[variables] = np.arange(1, len(variables) + 1)
    load_ints(numbers, renumbering)

    offsets.push_back(0)
    for row in range(partial.clauses.count):
        if partial.tallies[row].possible and not partial.tallies[row].satisfied:
            for position in range(partial.clauses.offsets[row], partial.clauses.offsets[row + 1]):
                literal = partial.clauses.literals[position]
                number = numbers[literal >> 1]
                if number:
                    literals.push_back(-number if literal & 1 else number)
            kept.push_back(row)
            offsets.push_back(literals.size())
    group_offsets.push_back(0)
    for row in range(partial.groups.count):
        if binds(partial, row):
            for position in range(partial.groups.offsets[row], partial.groups.offsets[row + 1]):
                if numbers[partial.groups.members[position]]:
                    members.push_back(numbers[partial.groups.members[position]])
            bounds.push_back(partial.room[row])
            group_offsets.push_back(members.size())

    rows = to_array(kept.data(), kept.size(), np.int32)
    formula = Formula(
        len(variables),
        to_array(offsets.data(), offsets.size(), np.int64),
        to_array(literals.data(), literals.size(), np.int32),
        to_array(partial.weights.data(), partial.clauses.count, np.int64)[rows],
        to_array(partial.hard.data(), partial.clauses.count, bool)[rows],
        to_array(group_offsets.data(), group_offsets.size(), np.int64),
        to_array(members.data(), members.size(), np.int32),
        to_array(bounds.data(), bounds.size(), np.int32),
    )
    clauses = to_array(partial.clauses.source.data(), partial.clauses.count, np.int32)[rows]
    return Residual(formula, variables, clauses, component_offsets)


cdef bint binds(Partial partial, int group) noexcept:
    cdef int position, unset = 0
    for position in range(partial.groups.offsets[group], partial.groups.offsets[group + 1]):
        unset += partial.values[partial.groups.members[position]] == UNSET
    return unset > partial.room[group]


cdef inline int find(vector[int]& parents, int variable) noexcept:
    while parents[variable] != variable:
        parents[variable] = parents[parents[variable]]
        variable = parents[variable]
    return variable


cdef inline int join(Partial partial, vector[int]& parents, int root, int variable) noexcept:
    """Merge an unassigned variable with `root` (-1: none yet), and return the root of both."""
    if partial.values[variable] != UNSET:
        return root
    cdef int other = find(parents, variable)
    if root < 0:
        return other
    parents[max(root, other)] = min(root, other)
    return min(root, other)
