"""Four kinds of outcome, picked from a store's results by their shape. Nothing here knows the demo's story."""

from collections import defaultdict
from dataclasses import dataclass

from rdfkbc.rdf.terms import iri, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF, RDFS
from rdfkbc.report import Report
from rdfkbc.results.facts import Evidence, Fact, label_of, read_fact
from rdfkbc.results.lookup import Lookup
from rdfkbc.store.layout import ResultGraph
from rdfkbc.store.snapshot import Snapshot


@dataclass(frozen=True)
class Pattern:
    wording: str
    """The words of one example, with X and Y for its two sides."""
    taught_by: list[Fact]
    found: list[Fact]


@dataclass(frozen=True)
class NewEntity:
    iri: str
    name: str
    types: list[str]
    facts: list[Fact]


@dataclass(frozen=True)
class Conflict:
    """A rejected fact, the wording of the rule that it would break, and the true fact that stands in its way."""

    loser: Fact
    rule: str
    rival: Fact
    other_reading: Fact | None
    """What the loser's passage was taken to state instead, with another meaning for one of its names."""


@dataclass(frozen=True)
class Tour:
    """An outcome is `None` if the results hold no case of it."""

    report: Report
    pattern: Pattern | None
    new_entity: NewEntity | None
    ambiguity: Conflict | None
    contradiction: Conflict | None


def tour(snapshot: Snapshot, facts: list[Fact]) -> Tour:
    """`facts` are the accepted, the known and the rejected ones."""
    lookup = Lookup(snapshot)
    facts = sorted(facts, key=str)
    held = [fact for fact in facts if fact.holds]
    losers = [fact for fact in facts if fact.rivals and fact.evidence]
    losers = [fact for fact in losers if fact.violates and iri(fact.violates) != KBC.oneMeaning]
    conflicts = [_conflict(loser, held, lookup) for loser in losers]
    return Tour(
        Report.of(snapshot.manifest),
        _most_fruitful_pattern(held),
        _best_known_new_entity(snapshot, held),
        ambiguity=next((conflict for conflict in conflicts if conflict.other_reading), None),
        contradiction=next((conflict for conflict in conflicts if not conflict.other_reading), None),
    )


def _most_fruitful_pattern(held: list[Fact]) -> Pattern | None:
    uses: dict[tuple[str, str], list[tuple[Fact, Evidence]]] = defaultdict(list)
    for fact in held:
        for pattern, evidence in {each.pattern: each for each in fact.evidence if each.pattern}.items():
            uses[pattern, fact.predicate].append((fact, evidence))
    patterns = (
        Pattern(
            _wording(cases[0][1]),
            taught_by=[fact for fact, _ in cases if fact.status == "known"],
            found=[fact for fact, _ in cases if fact.status == "accepted"],
        )
        for cases in uses.values()
    )
    fruitful = (pattern for pattern in patterns if pattern.taught_by and pattern.found)
    return max(fruitful, key=lambda pattern: len(pattern.found), default=None)


def _wording(evidence: Evidence) -> str:
    assert evidence.quote and evidence.quote_start is not None and evidence.subject and evidence.object
    ((_, start), first), ((end, _), second) = sorted([(evidence.subject, "X"), (evidence.object, "Y")])
    return first + evidence.quote[start - evidence.quote_start : end - evidence.quote_start] + second


def _best_known_new_entity(snapshot: Snapshot, held: list[Fact]) -> NewEntity | None:
    graph = snapshot.names.graph(ResultGraph.ENTITIES)
    entities = (
        NewEntity(
            value_of(entity),
            value_of(name),
            types=sorted(short_name(class_) for _, _, class_ in snapshot.match(entity, RDF.type, None, graph)),
            facts=[fact for fact in held if value_of(entity) in (fact.subject, fact.object)],
        )
        for entity, _, name in sorted(snapshot.match(None, RDFS.label, None, graph))
    )
    return max(entities, key=lambda entity: len(entity.facts), default=None)


def _conflict(loser: Fact, held: list[Fact], lookup: Lookup) -> Conflict:
    occurrences = {evidence.occurrence for evidence in loser.evidence}
    readings = (
        fact
        for fact in held
        if fact.predicate == loser.predicate and any(each.occurrence in occurrences for each in fact.evidence)
    )
    rule = label_of(iri(str(loser.violates)), lookup.describe)
    return Conflict(loser, rule, read_fact(iri(loser.rivals[0]), lookup.describe), next(readings, None))
