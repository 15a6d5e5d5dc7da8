"""Matching a rule's atoms against the table `atoms`, one join at a time.

Each join is kept as a table, so the next is planned on true sizes, an empty one ends the work,
and one that explodes is cut short.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rdfkbc.errors import KbcError
from rdfkbc.logic.rules import Rule, variables_of
from rdfkbc.logic.values import COMPARISONS
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import RDF, VAR
from rdfkbc.tables import Tables

MAX_GROUNDINGS = 50_000_000


@dataclass
class _Spread:
    """How many atoms fit a pattern, and roughly how many terms stand in each of their three places."""

    count: int = 0
    distinct: tuple[int, ...] = (0, 0, 0)

    def add(self, count: int, *distinct: int) -> None:
        self.count += count
        self.distinct = tuple(old + max(new, 1) for old, new in zip(self.distinct, distinct, strict=True))


class Era:
    """A range of atom numbers, with its statistics by predicate and class (`None` for any)."""

    def __init__(self, start: int = 0, end: int = 0) -> None:
        self.start, self.end = start, end
        self.spreads: dict[tuple[int | None, int | None], _Spread] = defaultdict(_Spread)

    def __add__(self, later: "Era") -> "Era":
        both = Era(self.start, later.end)
        for era in (self, later):
            for key, spread in era.spreads.items():
                both.spreads[key].add(spread.count, *spread.distinct)
        return both


def too_many_groundings(rule: Rule) -> KbcError:
    return KbcError(
        f"Grounding stopped at the limit of {MAX_GROUNDINGS:,} matches, in the rule {rule.name}"
        f"{f' ({rule.label})' if rule.label else ''}. Narrow the rule with more kbc:if atoms that share variables,"
        " or leave out the axiom or the facts that it multiplies."
    )


class Matcher:
    def __init__(self, tables: Tables, constants: dict[Term, int]) -> None:
        self._tables = tables
        self._constants = constants

    def survey(self, start: int, end: int) -> Era:
        era = Era(start, end)
        for predicate, class_, count, subjects, objects in self._tables.rows(
            f"""SELECT p, if(p = {self._constants[RDF.type]}, o, -1), count(*),
                       approx_count_distinct(s), approx_count_distinct(o)
                FROM atoms WHERE id >= {start} GROUP BY ALL"""
        ):
            for key in ((None, None), (predicate, None), (predicate, class_)):
                era.spreads[key].add(count, subjects, 1, objects)
        return era

    def column(self, term: Term) -> str:
        """A variable's column or a constant's number, in SQL."""
        return f"v{self._constants[term]}" if term in VAR else str(self._constants[term])

    def match(
        self, rule: Rule, atoms: Sequence[Triple], eras: Sequence[Era], comparisons: Sequence[Triple]
    ) -> str | None:
        """A query with a column for each variable and `a0`, `a1`... for the atoms; `None` if it is sure to be empty.

        It holds until the next call.
        """
        spreads = [self._spread(atom, era) for atom, era in zip(atoms, eras, strict=True)]
        if not all(spread.count for spread in spreads):
            return None
        bound: set[Term] = set()
        waiting, left = list(comparisons), list(range(len(atoms)))
        query = "SELECT 1 AS matched"
        while left:
            index = min(left, key=lambda index: _fan_out(atoms[index], spreads[index], bound))
            scan = self._scan(atoms[index], index, eras[index])
            if len(left) == len(atoms):
                query = scan
            else:
                shared = ", ".join(self.column(term) for term in variables_of([atoms[index]]) if term in bound)
                join = f"JOIN ({scan}) USING ({shared})" if shared else f"CROSS JOIN ({scan})"
                table = f"matches{len(left) % 2}"
                size = self._tables.create(table, f"FROM ({query}) {join} LIMIT {MAX_GROUNDINGS + 1}")
                if size > MAX_GROUNDINGS:
                    raise too_many_groundings(rule)
                if not size:
                    return None
                query = f"FROM {table}"
            left.remove(index)
            bound.update(variables_of([atoms[index]]))
            query = self._compare(query, waiting, bound)
        return self._compare(query, waiting, bound)

    def _compare(self, query: str, waiting: list[Triple], bound: set[Term]) -> str:
        """Apply the waiting comparisons whose variables are bound, and strike them off."""
        for comparison in [comparison for comparison in waiting if bound.issuperset(variables_of([comparison]))]:
            waiting.remove(comparison)
            one, comparator, other = comparison
            query = f"""SELECT match.* FROM ({query}) match
                        JOIN term_values one ON one.id = {self.column(one)}
                        JOIN term_values other ON other.id = {self.column(other)}
                        WHERE {COMPARISONS[comparator].format("one", "other")}"""
        return query

    def _spread(self, atom: Triple, era: Era) -> _Spread:
        _, predicate, value = atom
        class_ = self._constants[value] if predicate == RDF.type and value not in VAR else None
        return era.spreads.get((None if predicate in VAR else self._constants[predicate], class_), _Spread())

    def _scan(self, atom: Triple, index: int, era: Era) -> str:
        places = {term: place for place, term in zip("spo", atom, strict=True) if term in VAR}
        columns = [f"id AS a{index}", *(f"{place} AS {self.column(term)}" for term, place in places.items())]
        conditions = [f"id >= {era.start}", f"id < {era.end}"]
        for place, term in zip("spo", atom, strict=True):
            if places.get(term) != place:
                conditions.append(f"{place} = {places.get(term) or self.column(term)}")
        return f"SELECT {', '.join(columns)} FROM atoms WHERE {' AND '.join(conditions)}"


def _fan_out(atom: Triple, spread: _Spread, bound: set[Term]) -> tuple[bool, float]:
    """Rank the next join: a cross product last, and otherwise by the matches that each row so far will find."""
    variables = variables_of([atom])
    if bound.issuperset(variables):
        return False, 0.0
    rows = float(spread.count)
    for term, distinct in zip(atom, spread.distinct, strict=True):
        if term in bound:
            rows /= distinct
    return bool(bound) and bound.isdisjoint(variables), max(rows, 1.0)
