"""Finding statements by what a user types: IRIs, prefixed names or labels."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import chain, product

from rdfkbc.errors import KbcError, require_utf8
from rdfkbc.knowledge.index import is_built_in
from rdfkbc.rdf.literals import read_literal
from rdfkbc.rdf.prefixes import expansions
from rdfkbc.rdf.spellings import parse_date, parse_number
from rdfkbc.rdf.terms import Term, Triple, folded, iri, is_literal, literal, node_of, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, NAME_PROPERTIES, OWL, RDF, RDFS, TRIPLE_ROLES, XSD
from rdfkbc.results.facts import Fact, label_of, read_fact
from rdfkbc.results.implied import implied_record
from rdfkbc.store.index import Index, Summary
from rdfkbc.store.layout import DEFAULT_GRAPH, ResultGraph
from rdfkbc.store.snapshot import Snapshot

_NAMES = (KBC.displayName, *NAME_PROPERTIES)


class Detail(Enum):
    """How much of a fact's evidence is read. Thousands of passages may state a well-known fact."""

    COUNT = auto()
    BEST = auto()
    ALL = auto()


class Lookup:
    def __init__(self, snapshot: Snapshot, detail: Detail = Detail.ALL) -> None:
        self._snapshot, self._detail, self._index = snapshot, detail, Index(snapshot.generation)
        self._summary = cache(self._index.summary)
        self._provenance = provenance = snapshot.names.graph(ResultGraph.PROVENANCE)
        self.prefixes, self._namespaces = snapshot.manifest.prefixes, snapshot.manifest.namespaces
        self.describe = cache(lambda node: snapshot.describe(node, provenance))

    def read(self, statement: Term) -> Fact:
        """Takes the name of a description."""
        fact = self._described(statement)
        assert fact
        return fact

    def fact(self, triple: Triple) -> Fact | None:
        """What was recorded about the triple, or that it is simply in the world as it was loaded."""
        statement = self._snapshot.names.statement(triple)
        if fact := self._described(statement):
            return fact
        if not any(self._snapshot.match(*triple, DEFAULT_GRAPH)):
            return None
        names = self._snapshot.names
        if any(self._snapshot.match(*triple, names.graph(ResultGraph.ENTAILED))):
            facts_of = None if self._detail is Detail.COUNT else self._described_facts
            return read_fact(
                statement, self._with_names, implied_record(triple, names, facts_of) | self.describe(statement)
            )
        record = {role: [term] for role, term in zip(TRIPLE_ROLES, triple, strict=True)}
        is_minted = any(self._snapshot.match(*triple, names.graph(ResultGraph.ENTITIES)))
        return read_fact(statement, self._with_names, record | {KBC.origin: [KBC.Certain if is_minted else KBC.Seed]})

    def statement(self, address: str) -> Fact | None:
        """The fact of this `iri`, under whatever base it was exported."""
        name = iri(f"{self._snapshot.names.base}statement/{address.rpartition('statement/')[2]}")
        return self._described(name) if _is_valid(name) else None

    def statements_about(self, thing: Term) -> list[Fact]:
        """The described ones, of which it is the subject or the object."""
        links = (
            link for role in TRIPLE_ROLES[::2] for link in self._snapshot.match(None, role, thing, self._provenance)
        )
        return [self.read(statement) for statement in sorted({link[0] for link in links})]

    def mined_rules(self, link: Term, occurrence: Term, property_: Term) -> Iterator[tuple[Term, str]]:
        """Those that raised or lowered the score of this statement, each with its words."""
        learned = self._snapshot.names.graph(ResultGraph.LEARNED)
        for rule, _, _ in self._snapshot.match(None, link, occurrence, learned):
            if property_ in (record := self._snapshot.describe(rule, learned))[KBC.forProperty]:
                yield rule, value_of(record[KBC.displayName][0])

    def label(self, thing: Term) -> str:
        return label_of(thing, self._with_names)

    def find(self, subject: str, predicate: str, value: str) -> list[Fact]:
        """Every statement that the three could mean."""
        subjects, predicates, values = self.things(subject), self.terms(predicate), self.terms(value)
        literals = {parse_date(value), parse_number(value), literal(value), *self._literals(value)}
        triples = product(subjects, predicates, values + sorted(filter(None, literals)))
        if exact := [fact for triple in triples if (fact := self.either_way(triple))]:
            return exact
        near = sorted(triple for thing in subjects for triple in self.triples_about(thing))
        fitting = (t for t in near if self._fits(t[1], predicate, predicates) and self._fits(t[2], value, values))
        return [fact for triple in fitting if (fact := self.fact(triple))]

    def triples(self, link: Term, value: Term) -> Iterator[Triple]:
        """Those whose descriptions have this value."""
        for node, _, _ in self._snapshot.match(None, link, value, self._provenance):
            if RDF.Statement in (record := self._record(node).record).get(RDF.type, ()):
                yield record[RDF.subject][0], record[RDF.predicate][0], record[RDF.object][0]

    def triples_about(self, subject: Term) -> set[Triple]:
        """Those that hold, and those that were rejected."""
        return {*self.triples(RDF.subject, subject), *self._snapshot.match(subject, None, None, DEFAULT_GRAPH)}

    def current(self, term: Term) -> Term:
        """The entity that a former IRI leads to. Any other term is itself."""
        if is_literal(term):
            return term
        aliases = self._snapshot.match(term, OWL.sameAs, None, self._snapshot.names.graph(ResultGraph.ALIASES))
        return next((new for _, _, new in aliases), term)

    def is_vocabulary(self, term: Term) -> bool:
        """Whether it is used or declared as a property or a class."""
        match = self._snapshot.match
        kinds = (kind for _, _, kind in match(term, RDF.type, None, DEFAULT_GRAPH))
        uses: list[tuple[Term | None, Term, Term | None]] = [(None, term, None), (None, RDF.type, term)]
        uses += [each for link in (RDFS.domain, RDFS.range) for each in ((term, link, None), (None, link, term))]
        is_used = any(any(match(*use, DEFAULT_GRAPH)) for use in uses)
        return is_used or any(is_built_in(kind) and kind.endswith(("Property>", "Class>")) for kind in kinds)

    def things(self, name: str) -> list[Term]:
        if found := self.terms(name):
            return found
        raise KbcError(f"Nothing is called {name!r} in this store. Give an IRI, a prefixed name or a whole label.")

    def present(self, name: str) -> list[Term]:
        """As `things`, but a mistyped IRI is an error too."""
        match = self._snapshot.match

        def is_used(term: Term) -> bool:
            return any(
                chain(match(term, None, None, None), match(None, term, None, None), match(None, None, term, None))
            )

        if found := list(filter(is_used, self.things(name))):
            return found
        raise KbcError(f"Nothing is called {name!r} in this store. Check its spelling, or give a whole label.")

    def either_way(self, triple: Triple) -> Fact | None:
        """A symmetric fact that was rejected is described in one direction only."""
        fact = self.fact(triple)
        if (fact and (fact.status or fact.holds)) or not is_symmetric(self._snapshot, triple[1]):
            return fact
        return self._described(self._snapshot.names.statement(triple[::-1])) or fact

    def _described_facts(self, subject: Term) -> list[Triple]:
        triples = () if is_literal(subject) else self.triples(RDF.subject, subject)
        return [triple for triple in triples if any(self._snapshot.match(*triple, DEFAULT_GRAPH))]

    def _record(self, statement: Term) -> Summary:
        if self._detail is not Detail.ALL and (summary := self._summary(statement)):
            return summary
        record = self.describe(statement)
        return Summary(record, len(record.get(KBC.evidence, ())))

    def _described(self, statement: Term) -> Fact | None:
        record, count = self._record(statement)
        if RDF.subject not in record:
            return None
        shown = record | {KBC.evidence: []} if self._detail is Detail.COUNT else record
        return read_fact(statement, self.describe, shown, count)

    def terms(self, name: str) -> list[Term]:
        return sorted(set(map(self.current, self.called(name))))

    def called(self, name: str) -> list[Term]:
        """A former IRI stays as it is. Letter case counts only where something has the name exactly."""
        require_utf8(name, "Set your terminal to it")
        name, match = name.strip(), self._snapshot.match
        found = {RDF.type} if name == "a" else set()
        if ":" in name:
            found.update(filter(_is_valid, expansions(name, self._namespaces) or [iri(name.strip("<>"))]))
        elif " " not in name:
            local = filter(_is_valid, (iri(address + name) for _, address in self._namespaces))
            found.update(term for term in local if any(match(term, None, None, None)))
        hits = self._index.called(name)
        found.update(hit.thing for hit in hits if hit.name == name)
        # Mentions and rules are not in the index.
        found.update(thing for thing, _, _ in match(None, KBC.displayName, literal(name), self._provenance))
        return sorted(found or {hit.thing for hit in hits})

    def _literals(self, text: str) -> set[Term | None]:
        """As Turtle would spell one, or an instant without its quotes."""
        return {read_literal(text, self.prefixes), read_literal(literal(text, XSD.dateTime), {})}

    def _fits(self, term: Term, name: str, terms: list[Term]) -> bool:
        return term in terms or folded(name.strip('"')) in map(
            folded, (label_of(term, self._with_names), short_name(term))
        )

    def _with_names(self, thing: Term) -> dict[Term, list[Term]]:
        """Things that no statement speaks of have no display name yet."""
        names = (name for predicate in _NAMES for _, _, name in self._snapshot.match(thing, predicate, None, None))
        name = next(names, None)
        return {KBC.displayName: [name]} if name else {}


def is_symmetric(snapshot: Snapshot, property_: Term) -> bool:
    return any(snapshot.match(property_, RDF.type, OWL.SymmetricProperty, DEFAULT_GRAPH))


def _is_valid(term: Term) -> bool:
    try:
        node_of(term)
    except ValueError:
        return False
    return True
