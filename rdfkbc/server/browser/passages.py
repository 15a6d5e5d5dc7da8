"""Text cut into pieces, so that a template can highlight some of them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from rdfkbc.documents.document import Span
from rdfkbc.rdf.terms import Term, is_literal, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.results.facts import Evidence, Fact
from rdfkbc.results.lookup import Lookup
from rdfkbc.server.browser.things import has_page
from rdfkbc.store.layout import DEFAULT_GRAPH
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


def verbatim(text: str) -> Markup:
    """HTML that has a character for each of the text's. A parser would drop a NUL, and a CR before a line feed."""
    return escape(text.replace("\0", "\N{REPLACEMENT CHARACTER}")).replace("\r", Markup("&#13;"))


def located(text: str, quote: str, start: int) -> Span | None:
    """Where the quote is now that was at `start`: the nearest place, if it has several."""
    places = [place for place in (text.find(quote, start), text.rfind(quote, 0, start + len(quote))) if place >= 0]
    return min(((place, place + len(quote)) for place in places), key=lambda at: abs(at[0] - start), default=None)


def marked_document(snapshot: Snapshot, document: Term, text: str, facts: Iterable[Fact], quoted: Span) -> list[Piece]:
    """Where mentions overlap, one that is evidence for a fact wins, then the longer, and then an entity."""
    name = value_of(snapshot.describe(document, document)[KBC.id][0])
    cited = {
        (span, term)
        for fact in facts
        for evidence in (each for each in fact.evidence if fact.holds and each.document == name)
        if text.startswith(evidence.quote or "", evidence.quote_start)  # The results may be older than the text.
        for span, term in ((evidence.subject, fact.triple[0]), (evidence.object, fact.triple[2]))
        if span
    }
    spans = {span for span, _ in cited}
    ranked = sorted(
        [*sorted(cited), *sorted(_mentions(snapshot, document, dict(sorted(cited))))],
        key=lambda mark: (mark[0] not in spans, mark[0][0] - mark[0][1], is_literal(mark[1])),
    )
    return _pieces(text, ranked, quoted)


def _mentions(snapshot: Snapshot, document: Term, cited: Mapping[Span, Term]) -> Iterator[tuple[Span, Term]]:
    """Those that mean a value or something in the selected world.

    The document's graph knows nothing of splits. So where a name is evidence, it means what the fact says.
    """
    referents: dict[Term, list[Span]] = {}
    proposed: dict[Term, list[Term]] = {}
    for mention, _, _ in snapshot.match(None, KBC.start, None, document):
        record = snapshot.describe(mention, document)
        if KBC.means in record:
            span = int(value_of(record[KBC.start][0])), int(value_of(record[KBC.end][0]))
            referent = record.get(KBC.corefersWith, [mention])[0]
            referents.setdefault(referent, []).append(span)
            proposed[referent] = record[KBC.means]
    for referent, spans in referents.items():
        stated = {cited[span] for span in spans if span in cited}
        meaning = stated.pop() if len(stated) == 1 else _meaning(snapshot, document, referent, proposed[referent])
        if meaning:
            yield from ((span, meaning) for span in spans)


def _meaning(snapshot: Snapshot, document: Term, referent: Term, proposed: list[Term]) -> Term | None:
    """The reasoner's choice. It makes none where no candidate depends on it, and then the best prior stands."""
    for _, _, chosen in snapshot.match(referent, KBC.means, None, DEFAULT_GRAPH):
        return chosen
    rivals = (snapshot.describe(node, document) for node, _, _ in snapshot.match(None, RDF.subject, referent, document))
    priors = {
        meaning: float(value_of(amount))
        for record in rivals
        for meaning in record.get(RDF.object, ())
        for amount in record.get(KBC.confidence, record.get(KBC.weight, []))
    }
    best = max(proposed, key=lambda meaning: priors.get(meaning, 0))
    if is_literal(best):
        return best
    entity = Lookup(snapshot).current(best)
    return entity if has_page(snapshot, entity) else None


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
