"""The passages that curators cite for the facts that they add: as evidence, and as training examples."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rdfkbc.documents.document import Document, Span
from rdfkbc.evidence.reading import Reading, mention_at, occurrence_at
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, XSD
from rdfkbc.score.proposals import Passage
from rdfkbc.store.layout import document_graph
from rdfkbc.tables import Tables, one_of, quote


class Citation(NamedTuple):
    """It holds no words, so that removing the document still erases them."""

    document: str
    subject: Span
    object: Span
    checksum: str
    """Of the text from one side to the other."""

    @classmethod
    def of(cls, document: Document, subject: Span, object: Span) -> "Citation":
        return cls(document.id, subject, object, digest(document.text[min(*subject, *object) : max(*subject, *object)]))

    @classmethod
    def read(cls, text: str) -> "Citation":
        match json.loads(text):
            case [str(document), [int(a), int(b)], [int(c), int(d)], str(checksum)]:
                return cls(document, (a, b), (c, d), checksum)
        raise ValueError(f"{text:.80} is no citation")

    @property
    def occurrence(self) -> Term:
        return occurrence_at(self.document, self.subject, self.object)

    def within(self, text: str) -> "Citation | None":
        """The same words, wherever an edit of the document has moved them."""
        start, end = min(*self.subject, *self.object), max(*self.subject, *self.object)
        for shift in sorted(range(-start, len(text) - end + 1), key=abs):
            if digest(text[start + shift : end + shift]) == self.checksum:
                (a, b), (c, d) = self.subject, self.object
                return self._replace(subject=(a + shift, b + shift), object=(c + shift, d + shift))
        return None

    def passage(self, reading: Reading) -> Passage:
        start, end = min(*self.subject, *self.object), max(*self.subject, *self.object)
        spans = [each.span for each in reading.sentences if each.span[0] < end and start < each.span[1]]
        places = [start, end, *(place for span in spans for place in span)]
        return Passage(self.document, self.subject, self.object, (min(places), max(places)))


class Mentioned(NamedTuple):
    mention: Term
    meanings: list[Term]


def mentions_in(tables: Tables, quads: str, documents: Iterable[str]) -> dict[str, dict[Span, Mentioned]]:
    """From a query for the evidence graph, by the document's id."""
    ids = {document_graph(each): each for each in documents}
    found: dict[str, dict[Span, Mentioned]] = defaultdict(dict)
    for graph, mention, start, end, meanings in tables.rows(
        f"""SELECT g, s, min(o) FILTER (p = {quote(KBC.start)}) AS start, min(o) FILTER (p = {quote(KBC.end)}),
                   list(o ORDER BY o) FILTER (p = {quote(KBC.means)}) AS meanings
            FROM ({quads}) WHERE g IN {one_of(ids)} GROUP BY g, s
            HAVING start IS NOT NULL AND meanings IS NOT NULL ORDER BY s"""
    ):
        found[ids[graph]][int(value_of(start)), int(value_of(end))] = Mentioned(mention, meanings)
    return found


def example_quads(fact: Triple, citation: Citation, mentions: dict[Span, Mentioned]) -> Iterator[tuple[Term, ...]]:
    """What the evidence graph needs to hold the occurrence, for the scorer to learn from. It adds to `mentions`."""
    graph, occurrence = document_graph(citation.document), citation.occurrence
    # A pattern that is no path stands for the one in the parse, and sorts after an extracted one.
    yield graph, iri("urn:rdfkbc:review:pattern"), KBC.occurs, occurrence
    for link, span, term in ((KBC.left, citation.subject, fact[0]), (KBC.right, citation.object, fact[2])):
        if span not in mentions:
            mention = mention_at(citation.document, span)
            mentions[span] = Mentioned(mention, [term])
            yield graph, mention, KBC.means, term
            yield graph, mention, KBC.start, literal(str(span[0]), XSD.integer)
            yield graph, mention, KBC.end, literal(str(span[1]), XSD.integer)
        yield graph, occurrence, link, mentions[span].mention
