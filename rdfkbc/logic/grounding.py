"""Rules and given atoms in, clauses out.

Rules that conclude are applied semi-naively, to a fixpoint: each round matches only what uses an atom of
the round before, so every grounding is found once. Rules that forbid then see all the atoms there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.errors import KbcError
from rdfkbc.logic import joins
from rdfkbc.logic._chase import Chase
from rdfkbc.logic.atoms import Atoms, Origin, fetch_atoms, intern
from rdfkbc.logic.clauses import Clauses, Groups, Mask, mask_of
from rdfkbc.logic.groups import GroupBuilder
from rdfkbc.logic.joins import Era, Matcher, too_many_groundings
from rdfkbc.logic.rules import MAX_WEIGHT, Rule, variables_of
from rdfkbc.logic.values import Scale, build_values
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF
from rdfkbc.tables import Tables

UNREACHED = -2
_ALWAYS_NUMBERED = {RDF.type, OWL.sameAs, KBC.count, KBC.occurs, KBC.states}


@dataclass(frozen=True)
class Grounding:
    rules: Sequence[Rule]
    constants: dict[Term, int]
    atoms: Atoms
    size: int
    """The number of atoms with the groups' helpers, which come last."""
    clauses: Clauses
    groups: Groups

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
    def chase(self) -> Chase:
        return Chase(self.clauses, self.size)

    def entailed_by(self, atoms: Mask, usable: Mask) -> Mask:
        """The atoms, and all that the usable clauses conclude from them."""
        return self.chase.derive(usable & self.clauses.concludes, atoms, np.zeros(self.size, bool)) > UNREACHED

    def ancestors(self, atoms: Mask, usable: Mask) -> Mask:
        """The atoms, and all from which the usable clauses could conclude them. Certain atoms need no conclusion."""
        found = frontier = atoms
        while frontier.any():
            open_ = usable & self.clauses.concludes & (frontier & (self.origins != Origin.CERTAIN))[self.clauses.heads]
            frontier = mask_of(self.clauses.body_atoms(open_), self.size) & ~found
            found = found | frontier
        return found

    def per_clause(self, of_rules: Sequence[object], dtype: type) -> NDArray[Any]:
        return np.array(of_rules, dtype)[self.clauses.rules]


def ground(tables: Tables, rules: Sequence[Rule], progress: Progress = silent) -> Grounding:
    """Ground the rules on the table `given`, and leave the tables `terms` and `atoms` behind."""
    return _Grounder(tables, rules, progress).run()


class _Grounder:
    def __init__(self, tables: Tables, rules: Sequence[Rule], progress: Progress) -> None:
        progress("Grounding the rules")
        self.tables, self.rules, self.progress = tables, rules, progress
        self.constants = intern(tables, _ALWAYS_NUMBERED.union(*(rule.terms for rule in rules)))
        self.values = build_values(tables)
        self.matcher = Matcher(tables, self.constants)
        self.first_thing = int(np.count_nonzero(self.values.scales != Scale.THING))  # literals sort first
        self.grounded: set[int] = set()
        self.total = 0

    def run(self) -> Grounding:
        everything = self._conclude()
        atoms = fetch_atoms(self.tables)
        maybe_same = self._maybe_same(atoms)
        builder = GroupBuilder(atoms, self.values, maybe_same)
        for index, rule in enumerate(self.rules):
            if form := rule.one_value_form():
                self._group(index, *form, everything, builder)
            elif rule.forbids:
                self._keep(index, [everything] * len(rule.matched))
        parts = [self._clauses(index, atoms, bool(maybe_same)) for index in sorted(self.grounded)]
        clauses = Clauses.concatenate(parts + builder.clauses)
        return Grounding(self.rules, self.constants, atoms, builder.size, clauses, builder.groups())

    def _conclude(self) -> Era:
        """Add every atom that some rule concludes, and return the era of all atoms."""
        old, new = Era(), self.matcher.survey(0, self.tables.count("SELECT count(*) FROM atoms"))
        self.tables.run("CREATE OR REPLACE TABLE concluded (s INTEGER, p INTEGER, o INTEGER)")
        for index, rule in enumerate(self.rules):
            if not rule.matched:
                self._keep(index, [])
        while True:
            both = old + new
            for index, rule in enumerate(self.rules):
                for place in range(0 if rule.forbids else len(rule.body)):
                    self._keep(index, [old] * place + [new] + [both] * (len(rule.body) - place - 1))
            added = self.tables.count(
                f"""INSERT INTO atoms SELECT {both.end - 1} + row_number() OVER (ORDER BY p, s, o), s, p, o
                    FROM (SELECT DISTINCT * FROM concluded) ANTI JOIN atoms USING (s, p, o) ORDER BY 1"""
            )
            if not added:
                return both
            self.tables.run("TRUNCATE concluded")
            old, new = both, self.matcher.survey(both.end, both.end + added)

    def _keep(self, index: int, eras: list[Era]) -> None:
        """Add the rule's matches to its table of groundings, and their heads to `concluded`."""
        rule = self.rules[index]
        query = self.matcher.match(rule, rule.matched, eras, rule.comparisons)
        if query is None:
            return
        query = f"FROM ({query}) match"
        for atom in rule.negated:
            query += f" ANTI JOIN (FROM given_atoms WHERE origin = {Origin.CERTAIN}) ON {self._is(atom)}"
        subject, predicate, value = map(self.matcher.column, rule.head)
        query += f" WHERE least({subject}, {predicate}) >= {self.first_thing}"
        table = f"groundings{index}"
        if index in self.grounded:
            before = self.tables.count(f"SELECT count(*) FROM {table}")
            added = self.tables.count(f"INSERT INTO {table} BY NAME {query}")
        else:
            before, added = 0, self.tables.create(table, query)
        if not added:
            return
        self.grounded.add(index)
        self.total += added
        if self.total > joins.MAX_GROUNDINGS:
            sizes = {other: self.tables.count(f"SELECT count(*) FROM groundings{other}") for other in self.grounded}
            raise too_many_groundings(self.rules[max(sizes, key=sizes.__getitem__)])
        self.progress("Grounding the rules", self.total)
        if not rule.forbids:
            heads = f"SELECT {subject}, {predicate}, {value} FROM {table} WHERE rowid >= {before}"
            self.tables.run(f"INSERT INTO concluded {heads}")

    def _is(self, atom: Triple, table: str = "") -> str:
        places = zip("spo", map(self.matcher.column, atom), strict=True)
        return " AND ".join(f"{table}{place} = {column}" for place, column in places)

    def _maybe_same(self, atoms: Atoms) -> dict[tuple[int, int], int]:
        ids = np.flatnonzero(atoms.predicates == self.constants[OWL.sameAs])
        ids = ids[self.values.lows[atoms.subjects[ids]] != self.values.lows[atoms.objects[ids]]]
        return {(int(atoms.subjects[atom]), int(atoms.objects[atom])): int(atom) for atom in ids}

    def _clauses(self, index: int, atoms: Atoms, sameness_undecided: bool) -> Clauses:
        rule = self.rules[index]
        negated = list(rule.negated)
        if sameness_undecided:
            negated += [(one, OWL.sameAs, other) for one, test, other in rule.comparisons if test == KBC.different]
        looked_up = [*([] if rule.forbids else [rule.head]), *negated]
        found = [f"coalesce(t{n}.id + 1, 0)" for n in range(len(looked_up))]
        matched = [f"-a{n} - 1" for n in range(len(rule.matched))]
        literals = matched + found if rule.forbids else found[:1] + matched + found[1:]
        amount = [self.matcher.column(rule.weight)] if isinstance(rule.weight, str) else []
        lookups = " ".join(f"LEFT JOIN atoms t{n} ON {self._is(atom, f't{n}.')}" for n, atom in enumerate(looked_up))
        selected = ", ".join(f"{column} AS c{n}" for n, column in enumerate(literals + amount))
        columns = self.tables.columns(f"SELECT {selected} FROM groundings{index} {lookups} ORDER BY ALL")
        self.tables.run(f"DROP TABLE groundings{index}")

        factors = self._numbers(rule, columns.pop()) if amount else np.ones(len(columns[0]))
        matrix = np.stack(columns, axis=1)
        if rule.weight is not None:
            for place, atom in enumerate(rule.matched, start=0 if rule.forbids else 1):
                if atom[1] == KBC.occurs:
                    factors *= self._counts(rule, atoms)[atoms.objects[-matrix[:, place] - 1]]
        return Clauses.from_matrix(matrix, index, factors)

    def _counts(self, rule: Rule, atoms: Atoms) -> NDArray[np.float64]:
        """The `kbc:count` of each term, or 1."""
        counts = np.ones(len(self.values.numbers))
        counted = atoms.predicates == self.constants[KBC.count]
        counts[atoms.subjects[counted]] = self._numbers(rule, atoms.objects[counted])
        return counts

    def _numbers(self, rule: Rule, terms: NDArray[Any]) -> NDArray[np.float64]:
        numbers = self.values.numbers[terms]
        for term in terms[~(np.abs(numbers) <= MAX_WEIGHT)][:1]:
            [(text,)] = self.tables.rows(f"SELECT text FROM terms WHERE id = {term}")
            raise KbcError(
                f"The rule {rule.name} needs a number within ±{MAX_WEIGHT:,.0f} as a weight, count or limit,"
                f" and found {text}. Correct that value and load its file again."
            )
        return numbers

    def _group(self, index: int, value: Term, half: tuple[Triple, ...], era: Era, builder: GroupBuilder) -> None:
        rule, column = self.rules[index], self.matcher.column
        query = self.matcher.match(rule, half, [era] * len(half), ())
        if query is None:
            return
        key = ", ".join(column(term) for term in variables_of(half) if term != value) or "1"
        limit = rule.max_values
        # Lone values need no group, unless the limit may be zero.
        keys, limits, terms, *bodies = self.tables.columns(
            f"""SELECT dense_rank() OVER (ORDER BY {key}) AS key, {column(limit) if isinstance(limit, str) else 0} AS n,
                       {column(value)} AS value, {", ".join(f"a{n}" for n in range(len(half)))}
                FROM ({query}) QUALIFY count(*) OVER (PARTITION BY {key}) > {int(limit is None)} ORDER BY ALL"""
        )
        if len(keys):
            stated = 1 if limit is None else self._numbers(rule, limits) if isinstance(limit, str) else limit
            bounds = np.broadcast_to(np.maximum(stated, 0), len(keys))
            builder.add(rule, index, keys, bounds, terms, np.stack(bodies, axis=1))
