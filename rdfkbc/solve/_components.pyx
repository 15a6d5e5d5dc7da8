# cython: language_level=3, cdivision=True
"""What a partial assignment leaves open, split into independent components.

Variables and clauses are renumbered in breadth-first order, which puts neighbours close together in memory.
"""

import numpy as np

from rdfkbc.solve.formula import Formula, Residual, offsets_of

from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints, to_array
from rdfkbc.solve._partial cimport UNSET, Partial


def components(Partial partial):
    """The unassigned variables, ordered by component; the components' offsets; and the open clauses and groups."""
    cdef vector[int] order, offsets, clauses, groups
    cdef vector[uint8_t] values = partial.values  # a variable counts as assigned once it is reached
    cdef vector[uint8_t] clause_done, group_done
    cdef int root, variable, row, position, place
    cdef size_t step = 0
    for row in range(partial.clauses.count):
        clause_done.push_back(partial.tallies[row].satisfied > 0)
    for row in range(partial.groups.count):
        group_done.push_back(not binds(partial, row))
    offsets.push_back(0)
    for root in range(partial.variables):
        reach(root, values, order)
        while step < order.size():
            variable = order[step]
            step += 1
            for position in range(partial.clauses.starts[2 * variable], partial.clauses.starts[2 * variable + 2]):
                row = partial.clauses.uses[position]
                if not clause_done[row]:
                    clause_done[row] = True
                    clauses.push_back(row)
                    for place in range(partial.clauses.offsets[row], partial.clauses.offsets[row + 1]):
                        reach(partial.clauses.literals[place] >> 1, values, order)
            for position in range(partial.groups.starts[variable], partial.groups.starts[variable + 1]):
                row = partial.groups.uses[position]
                if not group_done[row]:
                    group_done[row] = True
                    groups.push_back(row)
                    for place in range(partial.groups.offsets[row], partial.groups.offsets[row + 1]):
                        reach(partial.groups.members[place], values, order)
        if <int> step > offsets.back():
            offsets.push_back(step)
    return (
        to_array(order.data(), order.size(), np.int32),
        to_array(offsets.data(), offsets.size(), np.int32),
        to_array(clauses.data(), clauses.size(), np.int32),
        to_array(groups.data(), groups.size(), np.int32),
    )


def residual(Partial partial, layout):
    """The formula over the unassigned variables, renumbered so that each component is a range.

    `layout` comes from `components`; whole components may have been assigned since.
    """
    cdef vector[int] numbers, listed, kept, literals, members, bounds
    cdef vector[int64_t] offsets, group_offsets
    cdef int row, position, literal, number
    variables, component_offsets, rows, groups = layout
    unset = to_array(partial.values.data(), partial.variables, np.uint8)[variables] == UNSET
    variables, sizes = variables[unset], np.diff(component_offsets)[unset[component_offsets[:-1]]]
    renumbering = np.zeros(partial.variables, np.int32)
    renumbering[variables] = np.arange(1, len(variables) + 1)
    load_ints(numbers, renumbering)

    load_ints(listed, rows)
    offsets.push_back(0)
    for row in listed:
        for position in range(partial.clauses.offsets[row], partial.clauses.offsets[row + 1]):
            literal = partial.clauses.literals[position]
            number = numbers[literal >> 1]
            if number:
                literals.push_back(-number if literal & 1 else number)
        if <int64_t> literals.size() > offsets.back():
            offsets.push_back(literals.size())
            kept.push_back(row)
    load_ints(listed, groups)
    group_offsets.push_back(0)
    for row in listed:
        for position in range(partial.groups.offsets[row], partial.groups.offsets[row + 1]):
            if numbers[partial.groups.members[position]]:
                members.push_back(numbers[partial.groups.members[position]])
        if <int64_t> members.size() > group_offsets.back():
            group_offsets.push_back(members.size())
            bounds.push_back(partial.room[row])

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
    return Residual(formula, variables, clauses, offsets_of(sizes))


cdef bint binds(Partial partial, int group) noexcept:
    cdef int position, unset = 0
    for position in range(partial.groups.offsets[group], partial.groups.offsets[group + 1]):
        unset += partial.values[partial.groups.members[position]] == UNSET
    return unset > partial.room[group]


cdef inline void reach(int variable, vector[uint8_t]& values, vector[int]& order) noexcept:
    if values[variable] == UNSET:
        values[variable] = False
        order.push_back(variable)
