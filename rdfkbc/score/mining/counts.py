"""The support and confidence of rules among the known facts, after AMIE (Galárraga et al., WWW 2013)."""

import numpy as np

from rdfkbc.score.arrays import Bools, Floats, Ints, lottery
from rdfkbc.score.mining.graph import FactGraph, Facts, Form, rule_key, rule_parts

_MOST_PATHS = 1_000_000
"""A larger graph is sampled by subject."""

_LEAST_SUPPORT, _LEAST_CONFIDENCE = 5, 0.1
_SURE, _NEAR_FUNCTIONAL = 0.5, 0.9


class _Tally:
    def __init__(self, keys: Ints) -> None:
        self.keys, self._counts = np.unique(keys, return_counts=True)

    def of(self, keys: Ints) -> Ints:
        places = np.searchsorted(self.keys, keys)
        return np.asarray(np.append(self._counts, 0)[places] * (np.append(self.keys, -1)[places] == keys))


class RuleCounts:
    def __init__(self, known: Facts, seed: int) -> None:
        """`known` has each fact once."""
        graph = FactGraph(known)
        self.share = min(1, _MOST_PATHS / max(graph.path_count(), 1))
        """Of the subjects, in the sample."""
        things = np.arange(max(known.subject.max(initial=0), known.object.max(initial=0)) + 1)
        is_sampled = lottery(things, seed) < self.share
        paths, heads = graph.paths(is_sampled), known.where(is_sampled[known.subject])
        self._bodies, self._heads = _Tally(paths.body), _Tally(heads.property)
        self._both = _Tally(graph.matches(heads, paths).rule)

    def counts(self, rules: Ints, forbids: Bools | bool = False) -> tuple[Ints, Ints]:
        """The cases that bear each rule out, and all its cases.

        A case is a pair that the body joins; or, if the body speaks of one argument only, a fact of the head.
        """
        form, _, _, head = rule_parts(rules)
        cases = np.where(form <= Form.CHAIN, self._bodies.of(rules - head), self._heads.of(head))
        return np.where(forbids, cases - self._both.of(rules), self._both.of(rules)), cases

    def confidence(self, rules: Ints, forbids: Bools | bool = False) -> Floats:
        """Discounted where the cases are few."""
        support, cases = self.counts(rules, forbids)
        return np.asarray(support / (cases + _LEAST_SUPPORT))

    def is_frequent(self, rules: Ints) -> Bools:
        """Whether each has enough cases to be weighed. A chain, of which there are so many, must also often hold."""
        support, cases = self.counts(rules)
        holds = (support >= _LEAST_SUPPORT) & (self.confidence(rules) >= _LEAST_CONFIDENCE)
        return np.where(rule_parts(rules)[0] == Form.CHAIN, holds, cases >= _LEAST_SUPPORT)

    def implications(self) -> Ints:
        """The rules of one step or two whose conclusion is more often known than not."""
        rules = self._both.keys[rule_parts(self._both.keys)[0] <= Form.CHAIN]
        return np.asarray(rules[self.confidence(rules) > _SURE])

    def near_functional(self) -> Ints:
        """The rules against a second object, or a second subject, that few known facts break."""
        head = self._heads.keys
        rules = np.r_[rule_key(Form.SUBJECT, 2 * head, head=head), rule_key(Form.OBJECT, 2 * head + 1, head=head)]
        return np.asarray(rules[self.confidence(rules, forbids=True) > _NEAR_FUNCTIONAL])
