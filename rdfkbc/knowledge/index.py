"""The loaded triples, grouped by predicate while the knowledge is built."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from operator import itemgetter

from rdfkbc.rdf.terms import Term, Triple, is_literal, language_of, value_of
from rdfkbc.rdf.vocabulary import KBC, OBO_IN_OWL, OWL, RDF, RDFS, SH, SWRL, VAR, XSD

_BUILT_IN = tuple(space.opening for space in (RDF, RDFS, OWL, XSD, SH, SWRL, OBO_IN_OWL, KBC, VAR))


def is_built_in(term: Term) -> bool:
    """Whether the term belongs to the languages in which ontologies and rules are written."""
    return term.startswith(_BUILT_IN)


def reachable(start: Term, edges: Mapping[Term, AbstractSet[Term]]) -> frozenset[Term]:
    """The start and all that the edges lead to from it."""
    seen, open_ = {start}, [start]
    while open_:
        new = edges.get(open_.pop(), frozenset()) - seen
        seen |= new
        open_ += new
    return frozenset(seen)


class TripleIndex:
    def __init__(self, triples: Iterable[Triple], language: str) -> None:
        self.language = language.lower()
        self.by_predicate: dict[Term, set[tuple[Term, Term]]] = defaultdict(set)
        self.add(triples)

    def add(self, triples: Iterable[Triple]) -> None:
        for subject, predicate, object_ in triples:
            self.by_predicate[predicate].add((subject, object_))
        self._first = dict(sorted(self.pairs(RDF.first)))
        self._rest = dict(sorted(self.pairs(RDF.rest)))
        self._instances: dict[Term, set[Term]] = defaultdict(set)
        for subject, class_ in self.pairs(RDF.type):
            if is_built_in(class_):
                self._instances[class_].add(subject)

    def pairs(self, predicate: Term) -> AbstractSet[tuple[Term, Term]]:
        return self.by_predicate.get(predicate, frozenset())

    def edges(self, one_way: Iterable[Term] = (), both_ways: Iterable[Term] = ()) -> dict[Term, set[Term]]:
        """The objects of these predicates by subject."""
        edges = defaultdict(set)
        for predicate in one_way:
            for subject, object_ in self.pairs(predicate):
                edges[subject].add(object_)
        for predicate in both_ways:
            for subject, object_ in self.pairs(predicate):
                edges[subject].add(object_)
                edges[object_].add(subject)
        return edges

    def declared(self, *built_in_classes: Term) -> set[Term]:
        return {subject for class_ in built_in_classes for subject in self._instances.get(class_, ())}

    def members(self, head: Term) -> list[Term]:
        """An RDF list, up to where it breaks off or loops."""
        members: dict[Term, Term] = {}
        while head in self._first and head not in members:
            members[head] = self._first[head]
            head = self._rest.get(head, RDF.nil)
        return list(members.values())

    def texts(self, *predicates: Term, of: AbstractSet[Term] | None = None) -> dict[Term, tuple[str, ...]]:
        """The strings in the chosen language by subject: in the predicates' order, then alphabetically."""
        texts: dict[Term, list[str]] = defaultdict(list)
        for predicate in predicates:
            pairs = [pair for pair in self.pairs(predicate) if of is None or pair[0] in of]
            for subject, object_ in sorted(pairs, key=itemgetter(1)):
                if is_literal(object_) and self._in_language(object_) and (text := value_of(object_).strip()):
                    texts[subject].append(text)
        return {subject: tuple(dict.fromkeys(texts[subject])) for subject in sorted(texts)}

    def _in_language(self, literal: Term) -> bool:
        if literal[-1] == '"':
            return True
        tag = language_of(literal).lower()
        return tag in ("", "mul", self.language) or tag.startswith(f"{self.language}-")
