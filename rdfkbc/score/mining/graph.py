"""Facts as a graph of numbers, and the rule bodies that match in it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rdfkbc.bits import packed
from rdfkbc.score.arrays import Bools, Column, Floats, Groups, Ints, join, mix

_FAN_OUT = 64
"""Chains follow only so many of a thing's facts, each property's likeliest first. A hub has quadratically many."""

_BITS = 20


class Form(IntEnum):
    """The body of a rule about `head(x, y)`. A step is twice a property's number, plus one if it is read backwards."""

    PAIR = 0
    """A step from x to y."""
    CHAIN = 1
    """Two steps from x to y."""
    SUBJECT = 2
    """A step from x to something other than y."""
    OBJECT = 3
    """A step from y to something other than x."""


def rule_key(form: Form, first: Ints, second: Ints | int = 0, head: Ints | int = 0) -> Ints:
    """One number for a rule. That of its body is the same, less the head."""
    return packed(packed(packed(form, first, _BITS), second, _BITS), head, _BITS)


def rule_parts(keys: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The form, the two steps and the head."""
    form, first, second, head = (keys >> _BITS * place & (1 << _BITS) - 1 for place in (3, 2, 1, 0))
    return form, first, second, head


class Facts(NamedTuple):
    subject: Ints
    property: Ints
    object: Ints
    probability: Floats

    def where(self, rows: Column) -> "Facts":
        return Facts._make(column[rows] for column in self)

    def plus(self, others: "Facts") -> "Facts":
        return Facts._make(map(np.concatenate, zip(self, others, strict=True)))

    def keys(self) -> Ints:
        return mix(self.subject, self.property, self.object)


class Paths(NamedTuple):
    """Each pair that a body joins, once."""

    pair: Ints
    body: Ints
    probability: Floats


class Matches(NamedTuple):
    """The rules whose heads are some given facts, and whose bodies may hold."""

    row: Ints
    rule: Ints
    probability: Floats


def matching(keys: Ints, others: Ints) -> tuple[Ints, Ints]:
    """All pairs of indices at which the two columns agree."""
    order = np.argsort(others)
    left, right = join(keys, others[order])
    return left, order[right]


class FactGraph:
    def __init__(self, facts: Facts) -> None:
        facts = facts.where(Groups(facts.keys()).is_best(facts.probability))
        self._source, self._target = np.r_[facts.subject, facts.object], np.r_[facts.object, facts.subject]
        self._step = np.r_[2 * facts.property, 2 * facts.property + 1]
        self._probability = np.tile(facts.probability, 2)
        self._rank = Groups(self._source, self._step).rank(self._probability)
        self._followed = np.flatnonzero(Groups(self._source).rank(self._probability - self._rank) < _FAN_OUT)

    def path_count(self) -> int:
        degree = np.bincount(self._source[self._followed])
        return int(degree[self._target].sum()) + len(self._target)

    def paths(self, starts: Bools | None = None) -> Paths:
        """Of one step or two, from all things or from those that `starts` marks."""
        source, step, target, probability = self._source, self._step, self._target, self._probability
        single = np.arange(len(source)) if starts is None else np.flatnonzero(starts[source])
        first, second = matching(target[single], source[self._followed])
        first, second = single[first], self._followed[second]
        is_open = source[first] != target[second]
        first, second = first[is_open], second[is_open]
        found = Paths(
            np.r_[mix(source[single], target[single]), mix(source[first], target[second])],
            np.r_[rule_key(Form.PAIR, step[single]), rule_key(Form.CHAIN, step[first], step[second])],
            np.r_[probability[single], probability[first] * probability[second]],
        )
        is_best = Groups(found.pair, found.body).is_best(found.probability)
        return Paths._make(column[is_best] for column in found)

    def matches(self, heads: Facts, paths: Paths) -> Matches:
        rows, found = matching(mix(heads.subject, heads.object), paths.pair)
        is_other = paths.body[found] != rule_key(Form.PAIR, 2 * heads.property[rows])
        rows, found = rows[is_other], found[is_other]
        parts = [(rows, paths.body[found] | heads.property[rows], paths.probability[found])]
        best_two = np.flatnonzero(self._rank < 2)  # one of them leads elsewhere
        sides = {Form.SUBJECT: (heads.subject, heads.object), Form.OBJECT: (heads.object, heads.subject)}
        for form, (thing, partner) in sides.items():
            rows, found = matching(thing, self._source[best_two])
            is_other = self._target[best_two[found]] != partner[rows]
            rows, edges = rows[is_other], best_two[found[is_other]]
            is_best = Groups(rows, self._step[edges]).is_best(self._probability[edges])
            rows, edges = rows[is_best], edges[is_best]
            parts.append((rows, rule_key(form, self._step[edges], head=heads.property[rows]), self._probability[edges]))
        return Matches._make(map(np.concatenate, zip(*parts, strict=True)))
