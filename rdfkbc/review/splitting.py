"""A curator's split, checked against the results: its decisions, and what it would do to the entity's facts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote as percent_encode

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, digest, iri, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.results.facts import Evidence, Fact
from rdfkbc.results.lookup import Lookup
from rdfkbc.review.decision import AT_OFFSET, Decision
from rdfkbc.review.splits import with_anaphors
from rdfkbc.review.terms import SHOWN_CHOICES
from rdfkbc.store.layout import document_graph
from rdfkbc.store.parts import read_evidence
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import one_of, quote, scratch_tables

Place = tuple[str, int]
"""A mention, by its document's id and the offset at which it starts."""


@dataclass(frozen=True)
class SplitPreview:
    """The entity's facts, by where their evidence goes. Their decisions go with it."""

    moved: tuple[Fact, ...]
    kept: tuple[Fact, ...]
    shared: tuple[Fact, ...]


class Split:
    def __init__(self, snapshot: Snapshot, entity: Term, documents: Iterable[str], mentions: Iterable[Place]) -> None:
        self._snapshot, self._entity, self._ids = snapshot, entity, sorted(set(documents))
        self._mentions = sorted({(id_, start) for id_, start in mentions if id_ not in self._ids})
        lookup = Lookup(snapshot)
        self._name = lookup.label(entity)
        if not self._ids and not self._mentions:
            raise KbcError(f"Say which documents or mentions speak of a namesake of {self._name}.")
        self._facts = [fact for fact in lookup.statements_about(entity) if fact.evidence]
        self._cited = {place for fact in self._facts for place, _ in self._places(fact)}
        self._meanings = sorted({term for fact in self._facts for term in self._meant(fact)} | {entity})
        citing = {id_ for id_, _ in self._cited}
        for id_ in (*self._ids, *(id_ for id_, _ in self._mentions)):
            if id_ not in citing and not any(snapshot.match(None, KBC.means, entity, document_graph(id_))):
                hint = f" Its facts come from {', '.join(sorted(citing)[:SHOWN_CHOICES])}." if citing else ""
                raise KbcError(f"No document with the id {id_!r} speaks of {self._name}.{hint}")
        self._moving = {place for place in self._cited if place[0] in self._ids}
        self._moving.update(each for place in self._mentions for each in self._with_anaphors(*place))

    def decisions(self) -> list[Decision]:
        base, entity = self._snapshot.names.base, self._entity
        places = [(KBC.notMeantIn, id_, id_) for id_ in self._ids]
        places += [(KBC.notMeantAt, f"{id_}{AT_OFFSET}{at}", f"{id_} at {at}") for id_, at in self._mentions]
        suffix = digest(entity.removeprefix(f"<{base}"), *(place for _, place, _ in places))[:6]
        namesake = iri(f"{base}{percent_encode(short_name(entity), safe='')}_{suffix}")
        kept = tuple(sorted({id_ for id_, _ in self._cited - self._moving}))
        return [
            Decision(
                (entity, link, literal(place)),
                True,
                f"{self._name} in {words}",
                base,
                namesake=namesake,
                meanings=tuple(self._meanings),
                kept=() if number else kept,
            )
            for number, (link, place, words) in enumerate(places)
        ]

    def preview(self) -> SplitPreview:
        fates = [(fact, {place in self._moving for place, _ in self._places(fact)}) for fact in self._facts]
        moved, shared = (tuple(fact for fact, fate in fates if fate == each) for each in ({True}, {True, False}))
        return SplitPreview(moved, tuple(fact for fact, fate in fates if True not in fate), shared)

    def _places(self, fact: Fact) -> Iterator[tuple[Place, Evidence]]:
        for evidence in fact.evidence:
            span = evidence.subject if fact.triple[0] == self._entity else evidence.object
            if evidence.document and span:
                yield (evidence.document, span[0]), evidence

    def _meant(self, fact: Fact) -> Iterator[Term]:
        """What the documents' graphs call the entity: they are written before identity is resolved."""
        match = self._snapshot.match
        for (id_, start), evidence in self._places(fact):
            link = KBC.right if evidence.occurrence.rpartition(":")[2].startswith(f"{start}-") else KBC.left
            for _, _, mention in match(iri(evidence.occurrence), link, None, document_graph(id_)):
                meanings = [term for _, _, term in match(mention, KBC.means, None, document_graph(id_))]
                yield from () if self._entity in meanings else meanings

    def _with_anaphors(self, id_: str, start: int) -> list[Place]:
        with scratch_tables() as tables:
            rows = tables.rows(
                f"""SELECT min(o) FILTER (p = {quote(KBC.start)}) AS start,
                           bool_or(p = {quote(KBC.foundBy)} AND o = '"anaphor"')
                    FROM ({read_evidence(self._snapshot.generation)})
                    WHERE g = {quote(document_graph(id_))} GROUP BY s
                    HAVING start IS NOT NULL AND bool_or(p = {quote(KBC.means)} AND o IN {one_of(self._meanings)})"""
            )
        mentions = sorted((int(value_of(offset)), is_anaphor) for offset, is_anaphor in rows)
        if not (moving := with_anaphors(mentions, start)):
            offsets = ", ".join(str(offset) for offset, _ in mentions[: 2 * SHOWN_CHOICES])
            hint = f"Its mentions there start at {offsets}." if offsets else "Run `rdfkbc reason` first."
            raise KbcError(f"No mention of {self._name} starts at offset {start} of {id_}. {hint}")
        return [(id_, offset) for offset in moving]
