"""Merges and splits of new entities, which are only names for groups of mentions and so can be renamed.

A loaded entity keeps its IRI: two of those are merged by `owl:sameAs`, which is the reasoner's business.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from rdfkbc.evidence.reading import Meaning, Reading, Referent
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.review.decision import Decision


class Identities:
    def __init__(self, decisions: Sequence[Decision], loaded: Collection[Term]) -> None:
        """`loaded` has those of the decisions' terms that some loaded file uses."""
        self._loaded = loaded
        self._namesakes: dict[str, dict[Term, Term]] = defaultdict(dict)
        for split in decisions:
            if split.namesake:
                self._namesakes[value_of(split.triple[2])][split.triple[0]] = split.namesake

        self._merges = [decision for decision in decisions if decision.kind == "merge"]
        groups: dict[Term, set[Term]] = {}
        for one, _, other in (merge.triple for merge in self._merges):
            joined = groups.get(one, {one}) | groups.get(other, {other})
            groups |= dict.fromkeys(joined, joined)
        absorbed = {merge.triple[0] for merge in self._merges}
        self._renamed = {
            entity: min(group, key=lambda each: (each not in loaded, each in absorbed, each))
            for entity, group in groups.items()
            if entity not in loaded
        }

    def current(self, term: Term) -> Term:
        """What the term is called after all merges."""
        return self._renamed.get(term, term)

    def merges_behind(self, decision: Decision) -> list[Decision]:
        """Those that rename something which the decision speaks of."""
        targets = {self.current(term) for term in decision.triple if self.current(term) != term}
        return [merge for merge in self._merges if not targets.isdisjoint(map(self.current, merge.triple))]

    def relinked(self, reading: Reading) -> Reading:
        namesakes = self._namesakes.get(reading.document.id, {})
        if not namesakes and not self._renamed:
            return reading
        return replace(reading, referents=tuple(self._referent(each, namesakes) for each in reading.referents))

    def _referent(self, referent: Referent, namesakes: dict[Term, Term]) -> Referent:
        meanings: dict[Term, Meaning] = {}
        for old, prior, is_new in referent.meanings:
            term = self._meant(old, namesakes)
            earlier = meanings[term].prior if term in meanings else 0
            meanings[term] = Meaning(term, earlier + prior, is_new if term == old else term not in self._loaded)
        return referent._replace(meanings=tuple(sorted(meanings.values(), key=lambda meaning: -meaning.prior)))

    def _meant(self, term: Term, namesakes: dict[Term, Term]) -> Term:
        # A namesake may have been merged or split in its turn. Each split counts once.
        left = dict(namesakes)
        while split := next((each for each in left if self.current(each) == self.current(term)), None):
            term = left.pop(split)
        return self.current(term)
