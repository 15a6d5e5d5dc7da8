"""Entities that may be one, ranked by how their names resemble each other and by the facts that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from rdfkbc.knowledge.index import is_built_in
from rdfkbc.link.lives import are_same
from rdfkbc.link.resemblance import Resemblance, resembling
from rdfkbc.rdf.terms import Term, is_literal, value_of
from rdfkbc.rdf.vocabulary import NAME_PROPERTIES, OWL, RDF
from rdfkbc.results.facts import Evidence
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.review.decision import Decision
from rdfkbc.store.layout import Part, ResultGraph
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables, one_of, quote

_LEAST_SCORE = 0.2
_SHARED = 2.0
"""The log-odds of a value that only the two have. One that more entities have counts less."""

Link = tuple[Term, bool]
"""A property, and whether the entity is its subject."""


@dataclass(frozen=True)
class Duplicate:
    """A likely merge of `entity` into `other`, which is the loaded one or has the fuller name."""

    entity: str
    other: str
    entity_label: str
    other_label: str
    score: float
    """Between 0 and 1. It ranks the pairs, and is not calibrated."""
    reasons: tuple[str, ...]
    evidence: tuple[Evidence | None, Evidence | None]
    """The best passage about each."""


def duplicates(
    snapshot: Snapshot, tables: Tables, decisions: Iterable[Decision], limit: int | None, entity: Term | None
) -> list[Duplicate]:
    """One of each pair is new. Left out are pairs that a curator has decided on, or that the results tell apart."""
    lookup, new = Lookup(snapshot, Detail.BEST), f"<{snapshot.names.base}"
    decided = {
        frozenset(map(lookup.current, (each.triple[0], each.namesake or each.triple[2])))
        for each in decisions
        if each.namesake or each.triple[1] == OWL.sameAs
    }
    world = _World(snapshot, tables)
    pairs = {
        pair: resemblance
        for pair, resemblance in resembling(world.names()).items()
        if any(each.startswith(new) for each in pair) and entity in (None, *pair) and frozenset(pair) not in decided
    }
    world.read_facts({each for pair in pairs for each in pair})
    pairs = {pair: resemblance for pair, resemblance in pairs.items() if not world.tells_apart(*pair)}
    # A name that resembles several others is likely at most one of them.
    rivals = Counter(each for pair, resemblance in pairs.items() for each in pair if resemblance.log_odds > -_SHARED)
    scores = {}
    for pair, resemblance in pairs.items():
        log_odds = resemblance.log_odds - math.log(max(1, *(rivals[each] for each in pair)))
        log_odds += sum(_SHARED / math.log2(max(2, world.holders[value])) for value in world.shared(*pair))
        scores[pair] = round(1 / (1 + math.exp(-log_odds)), 2)
    likely = sorted((pair for pair in scores if scores[pair] >= _LEAST_SCORE), key=lambda pair: (-scores[pair], pair))

    def described(pair: tuple[Term, Term], resemblance: Resemblance) -> Duplicate:
        one, other = sorted(pair, key=lambda each: (not each.startswith(new), len(lookup.label(each)), -len(each)))
        shared = (
            f"Both: {lookup.label(link)} {lookup.label(value)}"
            if is_subject
            else f"{lookup.label(value)}: {lookup.label(link)} both"
            for value, (link, is_subject) in world.shared(*pair).items()
        )
        return Duplicate(
            *(value_of(one), value_of(other), lookup.label(one), lookup.label(other), scores[pair]),
            reasons=(resemblance.reason, *shared),
            evidence=(_best_evidence(lookup, one), _best_evidence(lookup, other)),
        )

    return [described(pair, pairs[pair]) for pair in likely[:limit]]


class _World:
    def __init__(self, snapshot: Snapshot, tables: Tables) -> None:
        self._tables = tables
        graphs = one_of(("", snapshot.names.graph(ResultGraph.ALIASES)))
        results = f"{read_part(snapshot.generation, Part.RESULTS)} WHERE g IN {graphs}"
        tables.create("world", f"SELECT s, p, o {results} AND (g = '' OR p <> {quote(OWL.sameAs)})")
        self._disjoint = set(tables.rows(f"SELECT s, o FROM world WHERE p = {quote(OWL.disjointWith)}"))
        self._functional = {s for (s,) in tables.rows(f"SELECT s FROM world WHERE o = {quote(OWL.FunctionalProperty)}")}
        self._values: dict[Term, dict[Link, set[Term]]] = defaultdict(lambda: defaultdict(set))
        self.holders: dict[Term, int] = {}
        """By value, how many things have a fact with it."""

    def names(self) -> Iterable[tuple[Term, str]]:
        """Of entities, and not of classes or properties."""
        schema = f"""SELECT p FROM world UNION SELECT o FROM world WHERE p = {quote(RDF.type)} UNION SELECT s FROM world
                     WHERE p = {quote(RDF.type)} AND (ends_with(o, 'Property>') OR ends_with(o, '#Class>'))"""
        named = (
            f"""SELECT s, o FROM world WHERE p IN {one_of(NAME_PROPERTIES)} AND o[1] = '"' AND s NOT IN ({schema})"""
        )
        return ((entity, value_of(name)) for entity, name in self._tables.stream(named))

    def read_facts(self, entities: Collection[Term]) -> None:
        tables = self._tables
        tables.create_from_rows("compared", "entity VARCHAR", ((each,) for each in entities))
        tables.create(
            "links",
            f"""FROM (SELECT s AS entity, p, true AS is_subject, o AS value FROM world
                      UNION ALL SELECT o, p, false, s FROM world) WHERE p NOT IN {one_of(NAME_PROPERTIES)}""",
        )
        for entity, link, is_subject, value, holders in tables.stream(
            """FROM (FROM links SEMI JOIN compared USING (entity)) facts
               JOIN (SELECT value, count(DISTINCT entity) FROM links GROUP BY value) USING (value)"""
        ):
            self._values[entity][link, is_subject].add(value)
            self.holders[value] = holders

    def shared(self, one: Term, other: Term) -> dict[Term, Link]:
        """Each value once, though entailment may repeat it under several properties."""
        ours, theirs = self._values[one], self._values[other]
        links = sorted(
            (link for link in ours.keys() & theirs.keys() if not is_built_in(link[0])), key=lambda x: x[::-1]
        )
        return dict(sorted({value: link for link in links for value in ours[link] & theirs[link]}.items()))

    def tells_apart(self, one: Term, other: Term) -> bool:
        """By a fact between them, by disjoint classes, or by the values of a functional property."""
        ours, theirs = self._values[one], self._values[other]
        classes = ((a, b) for a in ours.get((RDF.type, True), ()) for b in theirs.get((RDF.type, True), ()))
        single = (link for link in ours.keys() & theirs.keys() if link[1] and link[0] in self._functional)
        return (
            any(other in values for values in ours.values())
            or any(pair in self._disjoint or pair[::-1] in self._disjoint for pair in classes)
            or any(_differ(a, b) for link in single for a in ours[link] for b in theirs[link])
        )


def _differ(one: Term, other: Term) -> bool:
    """Two entities may be duplicates in their turn."""
    return is_literal(one) and is_literal(other) and not are_same(value_of(one), value_of(other))


def _best_evidence(lookup: Lookup, entity: Term) -> Evidence | None:
    facts = (fact for fact in lookup.statements_about(entity) if fact.holds)
    quoted = (evidence for fact in facts for evidence in fact.evidence[:1] if evidence.quote)
    return max(quoted, key=lambda evidence: evidence.confidence, default=None)
