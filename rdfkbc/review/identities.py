"""Merges of new entities, which are only names for groups of mentions and so can be renamed.

A loaded entity keeps its IRI: two of those are merged by `owl:sameAs`, which is the reasoner's business.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from rdfkbc.evidence.reading import Meaning, Reading, Referent
from rdfkbc.link.resolution import with_meanings
from rdfkbc.rdf.terms import Term
from rdfkbc.review.decision import Decision


class Identities:
    def __init__(self, decisions: Sequence[Decision], loaded: Collection[Term], aliases: Mapping[Term, Term]) -> None:
        """`loaded` has those of the terms that some loaded file uses. `aliases` lead from former IRIs to entities."""
        self.loaded, self._aliases = loaded, aliases
        self._merges = [decision for decision in decisions if decision.kind == "merge"]
        pairs = [(self._unaliased(merge.triple[0]), self._unaliased(merge.triple[2])) for merge in self._merges]
        groups: dict[Term, set[Term]] = {}
        for one, other in pairs:
            joined = groups.get(one, {one}) | groups.get(other, {other})
            groups |= dict.fromkeys(joined, joined)
        absorbed = {one for one, _ in pairs}
        self.renamed = {
            entity: min(group, key=lambda each: (each not in loaded, each in absorbed, each))
            for entity, group in groups.items()
            if entity not in loaded
        }

    def current(self, term: Term) -> Term:
        """What the term is called now."""
        return self.merged(self._unaliased(term))

    def merged(self, term: Term) -> Term:
        return self.renamed.get(term, term)

    def merges_behind(self, decision: Decision) -> list[Decision]:
        """Those that rename something which the decision speaks of."""
        targets = {self.current(term) for term in decision.triple if self.current(term) != term}
        return [merge for merge in self._merges if not targets.isdisjoint(map(self.current, merge.triple))]

    def relinked(self, reading: Reading) -> Reading:
        return replace(reading, referents=tuple(map(self.referent, reading.referents))) if self.renamed else reading

    def referent(self, referent: Referent) -> Referent:
        if all(self.merged(meaning.term) == meaning.term for meaning in referent.meanings):
            return referent
        meanings = ((self.merged(old), old, prior, is_new) for old, prior, is_new in referent.meanings)
        return with_meanings(
            referent,
            (
                Meaning(new, prior, is_new if new == old else new not in self.loaded)
                for new, old, prior, is_new in meanings
            ),
        )

    def _unaliased(self, term: Term) -> Term:
        return term if term in self.loaded else self._aliases.get(term, term)
