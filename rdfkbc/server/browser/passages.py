"""Text cut into pieces, so that a template can highlight some of them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rdfkbc.documents.document import Span
from rdfkbc.rdf.terms import Term, is_literal, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.results.facts import Evidence, Fact
from rdfkbc.store.layout import DEFAULT_GRAPH, ResultGraph
from rdfkbc.store.snapshot import Snapshot


class Piece(NamedTuple):
    text: str
    mark: str | None
    """In a quote, `subject` or `object`. In a document, the term that the mention means."""
    is_quoted: bool = False


def marked_quote(evidence: Evidence) -> list[Piece]:
    start = evidence.quote_start or 0
    roles = (("subject", evidence.subject), ("object", evidence.object))
    return _pieces(evidence.quote or "", [((span[0] - start, span[1] - start), role) for role, span in roles if span])


def marked_document(snapshot: Snapshot, document: Term, text: str, facts: Iterable[Fact], quoted: Span) -> list[Piece]:
    """Where mentions overlap, one that is evidence for a fact wins, and then the longer."""
    occurrences = {each.occurrence for fact in facts if fact.holds for each in fact.evidence}
    ranked = sorted(
        (value_of(occurrence) not in occurrences, span[0] - span[1], span, meaning)
        for occurrence, span, meaning in _mentions(snapshot, document)
    )
    return _pieces(text, [(span, meaning) for *_, span, meaning in ranked], quoted)


def _mentions(snapshot: Snapshot, document: Term) -> Iterator[tuple[Term, Span, Term]]:
    """The two sides of each occurrence, where they mean a value or something in the selected world."""
    meanings: dict[Term, Term | None] = {}
    for occurrence, _, _ in snapshot.match(None, KBC.left, None, document):
        record = snapshot.describe(occurrence, document)
        for side, (start, end) in zip((KBC.left, KBC.right), re.findall(r"(\d+)-(\d+)", occurrence), strict=True):
            referent = record[side][0]
            if referent not in meanings:
                meanings[referent] = _meaning(snapshot, document, referent)
            if meaning := meanings[referent]:
                yield occurrence, (int(start), int(end)), meaning


def _meaning(snapshot: Snapshot, document: Term, referent: Term) -> Term | None:
    """The reasoner's choice. It makes none where no candidate depends on it, and then the best prior stands."""
    for _, _, chosen in snapshot.match(referent, KBC.means, None, DEFAULT_GRAPH):
        return chosen
    proposed = [meaning for _, _, meaning in snapshot.match(referent, KBC.means, None, document)]
    rivals = (snapshot.describe(node, document) for node, _, _ in snapshot.match(None, RDF.subject, referent, document))
    weights = {record[RDF.object][0]: float(value_of(record[KBC.weight][0])) for record in rivals}
    best = max(sorted(proposed), key=lambda meaning: weights.get(meaning, 0))
    return best if is_literal(best) or is_known(snapshot, best) else None


def is_known(snapshot: Snapshot, thing: Term) -> bool:
    patterns = (thing, None, None), (None, thing, None), (None, None, thing)
    graphs = DEFAULT_GRAPH, snapshot.names.graph(ResultGraph.PROVENANCE)
    return any(any(snapshot.match(s, p, o, graph)) for graph in graphs for s, p, o in patterns)


def _pieces(text: str, marks: Iterable[tuple[Span, str]], quoted: Span = (0, 0)) -> list[Piece]:
    """An earlier mark keeps out later ones that overlap it."""
    taken, kept = bytearray(len(text)), {}
    for (start, end), mark in marks:
        if 0 <= start < end <= len(text) and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept[start, end] = mark
    ends = (place for place in quoted if 0 <= place < len(text) and not taken[place])
    cuts = sorted({0, len(text), *ends, *(place for span in kept for place in span)})
    return [Piece(text[a:b], kept.get((a, b)), quoted[0] <= a < quoted[1]) for a, b in pairwise(cuts)]
