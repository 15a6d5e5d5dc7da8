"""Restates an occurrence with another value than its object means: a number in another unit, or a name as a string.

A twin of the occurrence takes the statement over, since the same words may state other properties as they stand.
"""

from collections import defaultdict
from collections.abc import Collection

from rdfkbc.rdf.terms import Term, Triple, digest
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.results.qualifiers import converted
from rdfkbc.score.proposals import Proposals


class Twins:
    def __init__(self, proposals: Proposals, occurrences: Collection[Term]) -> None:
        """For these occurrences, and the copies of their stories."""
        self._proposals = proposals
        self._copies: dict[Term, list[Term]] = defaultdict(list)
        for copy, link, original in proposals.certain:
            if link == KBC.copyOf and original in occurrences:
                self._copies[original].append(copy)
        self._triples: dict[Term, list[Triple]] = {each: [] for term in occurrences for each in self.with_copies(term)}
        for triple in proposals.certain:
            if (term := triple[2] if triple[1] == KBC.occurs else triple[0]) in self._triples:
                self._triples[term].append(triple)
        rows = {triple[:2]: row for row, triple in enumerate(proposals.records)}
        self._unasserted = {
            (occurrence, proposals.records[rows[node, RDF.predicate]][2]): rows[node, RDF.object]
            for node, link, occurrence in proposals.records
            if link == KBC.occurrence and occurrence in self._triples
        }
        """By occurrence and property, the record of the value that it denies or doubts."""

    def with_copies(self, occurrence: Term) -> list[Term]:
        return [occurrence, *self._copies.get(occurrence, ())]

    def restate(self, statement: Triple, value: Term, *qualifiers: tuple[Term, Term]) -> None:
        original, _, property_ = statement
        certain, weighted, records = self._proposals.certain, self._proposals.weighted, self._proposals.records
        key = digest(value, *(term for _, term in qualifiers))
        for each in self.with_copies(original):
            [side] = {object_ for _, link, object_ in self._triples[each] if link == KBC.right}
            renamed = {term: converted(term, key) for term in (each, original, side)}
            certain += ((renamed.get(s, s), p, renamed.get(o, o)) for s, p, o in self._triples[each])
            certain += [(renamed[side], KBC.means, value), *((renamed[each], *pair) for pair in qualifiers)]
            certain.append((each, KBC.restatedFor, property_))
            if (row := self._unasserted.get((each, property_))) is not None:
                records[row] = *records[row][:2], value
        weighted[converted(original, key), KBC.states, property_] = weighted.pop(statement)
