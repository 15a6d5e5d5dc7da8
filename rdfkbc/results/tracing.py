"""How far a fact that was never proposed got on the way from the text to the reasoner.

Pruned statements leave no record, so the stages are told from the evidence graph and the ontology.
"""

from collections.abc import Iterator
from itertools import islice, product

from rdfkbc.errors import KbcError
from rdfkbc.extract.language.schema import Schema
from rdfkbc.knowledge import Knowledge, Property
from rdfkbc.knowledge.directory import Directory
from rdfkbc.knowledge.narrowing import narrowed
from rdfkbc.knowledge.properties import kind_of, mention_kind
from rdfkbc.link.sorts import LABEL_SORTS
from rdfkbc.rdf.spellings import parse_date, parse_number
from rdfkbc.rdf.terms import Term, is_literal, short_name
from rdfkbc.rdf.vocabulary import BLANK, KBC, RDF
from rdfkbc.results.lookup import Lookup
from rdfkbc.results.sightings import Page, Side, Sightings, StoredMention
from rdfkbc.results.stages import Stage, Trace
from rdfkbc.sources.stored_knowledge import loaded_knowledge
from rdfkbc.store.documents import stored_documents
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import quote, scratch_tables

_MOST_PAGES = 200
"""Of the documents that name both sides, so many are looked at."""

_ROLES = ("subject", "object")
_KINDS = {"entity": "a named thing", "date": "a date", "number": "a number", "text": "a text"}


def trace(current: Snapshot, lookup: Lookup, subject: str, predicate: str, value: str) -> Trace:
    """Of several properties with that label, the one that got furthest."""
    manifest = current.manifest
    with scratch_tables() as tables:
        sightings = Sightings(current, tables)
        tables.create("labelled", f"FROM evidence WHERE g IN (SELECT g FROM evidence WHERE p = {quote(KBC.labels)})")
        knowledge = loaded_knowledge(current, stored_documents(tables, "labelled").values())
        try:
            named = Directory.of_properties(knowledge, manifest.namespaces).find(predicate)
        except KbcError:
            return Trace(Stage.NO_PROPERTY, f"none of those that are extracted from text is called “{predicate}”.")
        extracted = narrowed(knowledge, manifest.settings.properties, manifest.namespaces).properties
        if not (properties := [extracted[term] for term in named if term in extracted]):
            return Trace(Stage.NO_PROPERTY, f"--property leaves “{predicate}” out. --all-properties takes it in.")
        sides = _side(subject, lookup, knowledge), _side(value, lookup, knowledge)
        traces = (_Tracer(knowledge, lookup, sightings, each, sides).trace() for each in properties)
        return max(traces, key=_progress)


def _side(name: str, lookup: Lookup, knowledge: Knowledge) -> Side:
    things = lookup.terms(name)
    spellings = {name, *(each for term in things for each in knowledge.names.get(term) or [lookup.label(term)])}
    return Side(name, frozenset(filter(None, [*things, parse_date(name), parse_number(name)])), frozenset(spellings))


class _Tracer:
    def __init__(
        self, knowledge: Knowledge, lookup: Lookup, sightings: Sightings, property_: Property, sides: tuple[Side, Side]
    ) -> None:
        self._knowledge, self._lookup, self._sightings = knowledge, lookup, sightings
        self._property, self._sides, self._schema = property_, sides, Schema(knowledge)
        self._classes = property_.domains, property_.ranges

    def trace(self) -> Trace:
        pages = list(islice(self._sightings.pages(*self._sides), _MOST_PAGES))
        furthest = max(map(self._in_page, pages), key=_progress, default=None)
        return furthest or self._apart()

    def _apart(self) -> Trace:
        """Where no document names both."""
        examples = []
        for side in self._sides:
            if not (page := next(self._sightings.pages(side), None)):
                return Trace(Stage.NO_MENTION, f"no document names “{side.name}”. Check its spelling.")
            examples.append(page.id)
        subject, value = (f"“{side.name}” is in {name}" for side, name in zip(self._sides, examples, strict=True))
        return Trace(Stage.NO_PAIR, f"no document names both. {subject}, and {value}.")

    def _in_page(self, page: Page) -> Trace:
        def at(stage: Stage, cause: str, *spans: tuple[int, int]) -> Trace:
            return Trace(stage, cause, page.id, page.sentences(*spans))

        mentions = [page.mentions_of(side) for side in self._sides]
        subjects, values = ({term for each in found for term in each.meanings} for found in mentions)
        current = self._lookup.current  # a document's graph has the meanings from before identity was resolved
        triples = product(sorted(set(map(current, subjects))), [self._property.iri], sorted(set(map(current, values))))
        if facts := tuple(filter(None, map(self._lookup.either_way, triples))):
            return Trace(Stage.LOW_SCORE, "", facts=facts)

        # The words may have given another value: a number in the property's unit, or a name as a string.
        places = {(page.id, each.span) for each in mentions[1]}
        about = {triple for each in subjects for triple in self._lookup.triples(RDF.subject, current(each))}
        others = filter(None, (self._lookup.fact(each) for each in sorted(about) if each[1] == self._property.iri))
        restated = (fact for fact in others if any((each.document, each.object) in places for each in fact.evidence))
        if facts := tuple(fact for fact in restated if fact.datatype):
            return Trace(Stage.LOW_SCORE, "", facts=facts)

        nearest = min(product(*map(page.spans_of, self._sides)), key=lambda pair: abs(pair[0][0] - pair[1][0]))
        # Extraction consults the ontology, so the wrong type is often why there is no mention or no pair.
        for role, (side, meanings) in enumerate(zip(self._sides, (subjects, values), strict=True)):
            misfits = [self._misfit(role, term) for term in sorted(meanings or side.terms)]
            if misfits and all(misfits):
                return at(Stage.WRONG_TYPE, f"“{side.name}” {misfits[0]}.", *nearest)
        for side, found, span in zip(self._sides, mentions, nearest, strict=True):
            if not found:
                rival = page.mention_around(span)
                cause = f"is read only as “{page.words(rival.span)}”" if rival else "is not taken for a name or a value"
                return at(Stage.NO_MENTION, f"“{side.name}” stands in the text, but {cause}.", span)

        pairs = list(self._pairs(page))
        if not pairs:
            return at(Stage.NO_PAIR, "both are mentions, but extraction saw nothing that joins them.", *nearest)
        left, right, modality = min(pairs, key=lambda pair: (bool(pair[2]), abs(pair[0].span[0] - pair[1].span[0])))
        for role, mention in enumerate((left, right)):
            if mistaken := self._mistaken(role, mention):
                return at(Stage.WRONG_TYPE, f"“{page.words(mention.span)}” {mistaken}.", left.span, right.span)
        doubt = f" It is also read as {modality}, which gives no fact." * bool(modality)
        cause = f"the two are paired, but the wording scored too low for “{self._name(self._property.iri)}”.{doubt}"
        return at(Stage.LOW_SCORE, cause, left.span, right.span)

    def _pairs(self, page: Page) -> Iterator[tuple[StoredMention, StoredMention, str]]:
        yield from page.occurrences(*self._sides)
        if self._property.symmetric or self._property.inverses:
            yield from ((left, right, modality) for right, left, modality in page.occurrences(*self._sides[::-1]))

    def _misfit(self, role: int, meaning: Term) -> str | None:
        """What the ontology has against the meaning on this side."""
        classes, kind, needed = self._knowledge.classes, kind_of(meaning), self._property.kind if role else "entity"
        if not (self._property.takes(mention_kind(meaning)) if role else kind == "entity"):
            return f"is {_KINDS[kind]}, and the {_ROLES[role]} must be {_KINDS[needed]}"
        for own, wanted in product(sorted(self._knowledge.types.get(meaning, ())), sorted(self._classes[role])):
            if wanted in classes.disjoint.get(own, ()):
                return f"has the class {self._name(own)}, which rules out the {_ROLES[role]}'s, {self._name(wanted)}"
        return None

    def _mistaken(self, role: int, mention: StoredMention) -> str | None:
        """What the entity recogniser has against a thing of no known class. That lowers the score."""
        if any(is_literal(term) or self._knowledge.types.get(term) for term in mention.meanings):
            return None
        seen, needed = LABEL_SORTS.get(mention.label), self._schema.sort_of(self._classes[role])
        if not seen or needed in ("", seen):
            return None
        return f"was taken for the name of some {seen}, and the {_ROLES[role]} must be some {needed}"

    def _name(self, term: Term) -> str:
        return "an unnamed one" if term in BLANK else (self._knowledge.labels.get(term) or [short_name(term)])[0]


def _progress(found: Trace) -> tuple[bool, int, int]:
    """At one stage, the shortest quote tells most."""
    return bool(found.facts), list(Stage).index(found.stage), -len(found.quote or "")
