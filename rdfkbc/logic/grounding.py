"""Rules and given atoms in, clauses out.

Rules that conclude are applied semi-naively, to a fixpoint: each round matches only what uses an atom of
the round before, so every grounding is found once. Rules that forbid then see all the atoms there are.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.errors import KbcError
from rdfkbc.logic import joins
from rdfkbc.logic._chase import Chase
from rdfkbc.logic._keys import Numbering
from rdfkbc.logic.atoms import Atoms, Origin, intern
from rdfkbc.logic.clauses import Clauses, Groups, Mask, mask_of, reachable
from rdfkbc.logic.groups import GroupBuilder
from rdfkbc.logic.joins import AtomIndex, Column, Era, Matcher, Matches, too_many_groundings
from rdfkbc.logic.rules import INEQUALITIES, MAX_WEIGHT, Rule, variables_of
from rdfkbc.logic.steps import Steps, step_place
from rdfkbc.logic.values import Scale, build_values
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, SH
from rdfkbc.tables import Tables

UNREACHED = -2
_ALWAYS_NUMBERED = {RDF.type, OWL.sameAs, OWL.TransitiveProperty, SH.minCount, SH.hasValue}
_ALWAYS_NUMBERED |= {KBC.count, KBC.scale, KBC.occurs, KBC.states}


@dataclass(frozen=True)
class Grounding:
    rules: Sequence[Rule]
    constants: dict[Term, int]
    atoms: Atoms
    size: int
    """The number of atoms with the groups' helpers, which come last."""
    clauses: Clauses
    groups: Groups
    scaled: Mask
    """The clauses whose weight a `kbc:scale` multiplies."""

    @cached_property
    def origins(self) -> NDArray[np.int8]:
        return np.pad(self.atoms.origins, (0, self.size - len(self.atoms)))

    @cached_property
    def candidate_weights(self) -> NDArray[np.float64]:
        return np.pad(np.nan_to_num(self.atoms.weights), (0, self.size - len(self.atoms)))

    @cached_property
    def hard(self) -> Mask:
        return self.per_clause([rule.weight is None for rule in self.rules], bool)

    @cached_property
    def axiomatic(self) -> Mask:
        return self.per_clause([rule.axiomatic for rule in self.rules], bool)

    @cached_property
    def definite(self) -> Mask:
        """The hard clauses without exceptions."""
        return self.hard & ~self.clauses.with_any(self.clauses.negated)

    @cached_property
    def scaled_patterns(self) -> Mask:
        """The `kbc:isPatternFor` atoms that scaled clauses weigh."""
        weighed = mask_of(self.clauses.atoms[self.clauses.per_literal(self.scaled)], self.size)
        return weighed & self.with_predicate(KBC.isPatternFor)

    @cached_property
    def chase(self) -> Chase:
        return Chase(self.clauses, self.size)

    def entailed_by(self, atoms: Mask, usable: Mask) -> Mask:
        """The atoms, and all that the usable clauses conclude from them."""
        return self.chase.derive(usable & self.clauses.concludes, atoms, np.zeros(self.size, bool)) > UNREACHED

    def ancestors(self, atoms: Mask, usable: Mask) -> Mask:
        """The atoms, and all from which the usable clauses could conclude them. Certain atoms need no conclusion."""
        if not atoms.any():
            return atoms
        open_ = usable & self.clauses.concludes & (self.origins != Origin.CERTAIN)[self.clauses.heads]
        clauses, premises = self.clauses.premises(np.flatnonzero(open_), np.ones(self.size, bool))
        return reachable(atoms, self.clauses.heads[clauses], premises)

    def with_predicate(self, *predicates: Term) -> Mask:
        chosen = np.isin(self.atoms.predicates, [self.constants.get(term, -1) for term in predicates])
        return np.pad(chosen, (0, self.size - len(chosen)))

    def of_rule(self, name: Term) -> Mask:
        return self.per_clause([rule.name == name for rule in self.rules], bool)

    def per_clause(self, of_rules: Sequence[object], dtype: type) -> NDArray[Any]:
        return np.array(of_rules, dtype)[self.clauses.rules]


def ground(tables: Tables, rules: Sequence[Rule], progress: Progress = silent) -> Grounding:
    """Ground the rules on the table `given`, and leave the tables `terms` and `atoms` behind."""
    return Grounder(tables, rules, progress).run()


class Grounder:
    """Numbers the terms when it is made, and joins when it is run."""

    def __init__(self, tables: Tables, rules: Sequence[Rule], progress: Progress = silent) -> None:
        progress("Grounding the rules")
        self.tables, self.rules, self.progress = tables, rules, progress
        self.constants, self.given = intern(tables, _ALWAYS_NUMBERED.union(*(rule.terms for rule in rules)))
        self.values = build_values(tables)
        self.index = AtomIndex(self.constants)
        self.index.numbering.add([self.given.subjects, self.given.predicates, self.given.objects])
        self.matcher = Matcher(self.index, self.values)
        self.steps = Steps(self.index)
        self.certain = np.append(self.given.origins == Origin.CERTAIN, False)
        self.found: dict[int, list[tuple[Matches, Column]]] = defaultdict(list)
        """By rule: its matches, each beside its head."""
        self.total = 0

    def run(self) -> Grounding:
        everything = self._conclude()
        atoms = self.given.extended(self.index.numbering.keys())
        maybe_same = self._maybe_same(atoms)
        builder = GroupBuilder(atoms, self.values, maybe_same)
        for number, rule in enumerate(self.rules):
            if form := rule.one_value_form():
                self._group(number, *form, everything, builder)
            elif rule.forbids:
                self._keep(number, [everything] * len(rule.matched))
        parts, scaled = [], [np.zeros(0, bool)]
        for number in sorted(self.found):
            for matches, heads in self.found.pop(number):
                parts.append(self._clauses(number, matches, heads, bool(maybe_same)))
                scaled.append(~np.isnan(self._scales(self.rules[number], matches)))
        clauses = Clauses.concatenate(parts + builder.clauses)
        is_scaled = mask_of(np.flatnonzero(np.concatenate(scaled)), len(clauses))
        ids = np.arange(len(atoms), dtype=np.int32)
        self.tables.create_from_arrays("atoms", id=ids, s=atoms.subjects, p=atoms.predicates, o=atoms.objects)
        return Grounding(self.rules, self.constants, atoms, builder.size, clauses, builder.groups(), is_scaled)

    def _conclude(self) -> range:
        """Add every atom that some rule concludes, and return the numbers of all atoms."""
        concluding = [(n, len(rule.body), step_place(rule)) for n, rule in enumerate(self.rules) if not rule.forbids]
        for number, size, _ in concluding:
            if not size:
                self._keep(number, [])
        steps = self.steps
        while (new := self.index.new_era(), steps.new_era()) != (range(0), False):
            for number, size, step in concluding:
                eras: list[tuple[Era, Era, Era]] = [(range(new.start), new, range(new.stop))] * size
                if step is not None:
                    eras[step] = steps.old, steps.new, steps.both
                for place in range(size):
                    self._keep(number, [era[0 if n < place else 1 if n == place else 2] for n, era in enumerate(eras)])
        return range(new.stop)

    def _keep(self, number: int, eras: Sequence[Era]) -> None:
        rule = self.rules[number]
        matches = self.matcher.match(rule, rule.matched, eras, rule.comparisons)
        if matches is None:
            return
        if rule.scaled_by:
            scales, heads = self._scales(rule, matches), matches.find(rule.head)
            matches = matches.rows(np.isnan(scales) | ((scales != 0) & (heads >= 0) & (heads < len(self.given))))
        for pattern in rule.negated:
            matches = matches.rows(~self.certain[np.minimum(matches.find(pattern), len(self.given))])
        if rule.forbids:
            heads = matches.atoms[0]
        else:
            terms = [matches[term] for term in rule.head]
            is_triple = (self.values.scales[terms[0]] == Scale.THING) & (self.values.scales[terms[1]] == Scale.THING)
            if not is_triple.all():
                matches, terms = matches.rows(is_triple), [column[is_triple] for column in terms]
            heads = self.index.numbering.add(terms)
            self.steps.note(rule, matches, heads)
        self.found[number].append((matches, heads))
        self.total += matches.size
        if self.total > joins.MAX_GROUNDINGS:
            largest = max(self.found, key=lambda other: sum(len(heads) for _, heads in self.found[other]))
            raise too_many_groundings(self.rules[largest])
        self.progress("Grounding the rules", self.total)

    def _maybe_same(self, atoms: Atoms) -> dict[tuple[int, int], int]:
        ids = np.flatnonzero(atoms.predicates == self.constants[OWL.sameAs])
        ids = ids[self.values.lows[atoms.subjects[ids]] != self.values.lows[atoms.objects[ids]]]
        return {(int(atoms.subjects[atom]), int(atoms.objects[atom])): int(atom) for atom in ids}

    def _clauses(self, number: int, matches: Matches, heads: Column, sameness_undecided: bool) -> Clauses:
        rule = self.rules[number]
        negated = list(rule.negated)
        if sameness_undecided:
            negated += [(one, OWL.sameAs, other) for one, test, other in rule.comparisons if test in INEQUALITIES]
        literals = [
            *([] if rule.forbids else [heads + 1]),
            *(-matches.atoms[position] - 1 for position in range(len(rule.matched))),
            *(matches.find(pattern) + 1 for pattern in negated),
        ]
        factors = self._numbers(rule, matches[rule.weight]) if isinstance(rule.weight, str) else np.ones(matches.size)
        for _, predicate, occurrence in rule.matched:
            if predicate == KBC.occurs and rule.weight is not None:
                factors *= np.nan_to_num(self._amounts(rule, KBC.count, matches[occurrence]), nan=1)
        factors *= np.nan_to_num(self._scales(rule, matches), nan=1)
        return Clauses.from_matrix(np.stack(literals, axis=1), number, factors)

    def _scales(self, rule: Rule, matches: Matches) -> NDArray[np.float64]:
        if not rule.scaled_by:
            return np.broadcast_to(np.nan, matches.size)
        return self._amounts(rule, KBC.scale, matches[rule.scaled_by])

    def _amounts(self, rule: Rule, predicate: Term, subjects: Column) -> NDArray[np.float64]:
        """The number that each subject is given by this predicate, or NaN."""
        amounts = np.full(len(self.values.numbers), np.nan)
        atoms = self.index.with_predicate(self.constants[predicate], -1, range(len(self.given)))
        amounts[self.index.terms(atoms, 0)] = self._numbers(rule, self.index.terms(atoms, 2))
        return amounts[subjects]

    def _numbers(self, rule: Rule, terms: Column) -> NDArray[np.float64]:
        numbers = self.values.numbers[terms]
        for term in terms[~(np.abs(numbers) <= MAX_WEIGHT)][:1]:
            [(text,)] = self.tables.rows(f"SELECT text FROM terms WHERE id = {term}")
            raise KbcError(
                f"The rule {rule.name} needs a number within ±{MAX_WEIGHT:,.0f} as a weight, count or limit,"
                f" and found {text}. Correct that value and load its file again."
            )
        return numbers

    def _group(self, number: int, value: Term, half: tuple[Triple, ...], era: range, builder: GroupBuilder) -> None:
        rule, limit = self.rules[number], self.rules[number].max_values
        matches = self.matcher.match(rule, half, [era] * len(half), ())
        if matches is None:
            return
        keys = np.zeros(matches.size, np.int32)
        for term in variables_of(half):
            if term != value:
                keys = Numbering().add([keys, matches[term]])
        stated = self._numbers(rule, matches[limit]) if isinstance(limit, str) else 1 if limit is None else limit
        bounds = np.broadcast_to(np.maximum(stated, 0), matches.size)
        crowded = np.flatnonzero(np.bincount(keys)[keys] > bounds)
        if len(crowded):
            rows = crowded[np.argsort(keys[crowded], kind="stable")]
            bodies = np.stack([atoms[rows] for atoms in matches.atoms.values()], axis=1)
            builder.add(rule, number, keys[rows], bounds[rows], matches[value][rows], bodies)
