"""The pages that only read. Each uses one generation from start to end."""

import re
from http import HTTPStatus
from itertools import groupby, islice

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from rdfkbc.evaluation.plots import svg_plot
from rdfkbc.evaluation.scores import BINS, Bin, Evaluation
from rdfkbc.rdf.prefixes import expand
from rdfkbc.rdf.terms import Term, iri, is_literal, language_of, value_of
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, RDF
from rdfkbc.report import Report
from rdfkbc.results.explanation import reasons_for
from rdfkbc.results.facts import label_of
from rdfkbc.results.formats import FactStatus
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.results.patterns import LearnedPattern, learned_patterns
from rdfkbc.server import answers
from rdfkbc.server.access import QUERY_PAGE
from rdfkbc.server.browser import links
from rdfkbc.server.browser.examples import EXAMPLES
from rdfkbc.server.browser.listings import PAGE_SIZE, Listings, is_term
from rdfkbc.server.browser.neighbourhood import neighbourhood
from rdfkbc.server.browser.passages import is_known, marked_document
from rdfkbc.server.browser.site import Site
from rdfkbc.server.pool import Pool
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.documents import DETAILS
from rdfkbc.store.index import Index
from rdfkbc.store.layout import DEFAULT_GRAPH, ResultGraph, document_graph
from rdfkbc.store.snapshot import Snapshot

_SHOWN_ROWS = 500
_SHOWN_NAMES = 8


class Pages:
    def __init__(self, site: Site, pool: Pool) -> None:
        self._site, self._pool, self._current = site, pool, site.published.current

    def routes(self) -> list[Route]:
        pages = self.search, self.entity, self.fact, self.document, self.facts, self.patterns, self.calibration
        return [
            Route("/", self.home),
            Route(QUERY_PAGE, self.query),
            *(Route(f"/{page.__name__}", page) for page in pages),
        ]

    def home(self, _: Request) -> Response:
        snapshot = self._current()
        sample = Listings(snapshot).with_status(FactStatus.ACCEPTED, 1)
        return self._site.render("home", snapshot, report=Report.of(snapshot.manifest), sample=sample)

    def search(self, request: Request) -> Response:
        snapshot, text = self._current(), request.query_params.get("q", "").strip()
        address = expand(text, snapshot.manifest.prefixes) or iri(text.strip("<>"))
        if is_term(address) and is_known(snapshot, address):
            return RedirectResponse(links.entity(value_of(address)), HTTPStatus.SEE_OTHER)
        hits = Index(snapshot.generation).search(text, PAGE_SIZE + 1)
        classes = [_values(snapshot, hit.thing, (RDF.type,)) for hit in hits[:PAGE_SIZE]]
        label = Lookup(snapshot).label
        found = [(hit, sorted(map(label, its))) for hit, its in zip(hits, classes, strict=False)]
        return self._site.render("search", snapshot, text=text, found=found, has_more=len(hits) > PAGE_SIZE)

    def entity(self, request: Request) -> Response:
        snapshot, address = self._current(), request.query_params.get("iri", "")
        # A curator is offered the documents that speak of the entity.
        thing, listings = iri(address), Listings(snapshot, Detail.BEST if self._site.settings.review else Detail.COUNT)
        if not is_term(thing) or not is_known(snapshot, thing):
            raise Refusal(HTTPStatus.NOT_FOUND, f"The results say nothing of {address}. Try the search.")
        about = listings.about(thing, _number(request, "about", 1))
        pointing = listings.pointing_at(thing, _number(request, "pointing", 1))
        names = list(map(value_of, _values(snapshot, thing, NAME_PROPERTIES)))
        return self._site.render(
            "entity",
            snapshot,
            address=address,
            label=label_of(thing, listings.lookup.describe)
            if listings.lookup.describe(thing) or not names
            else names[0],
            names=names,
            descriptions=list(map(value_of, _values(snapshot, thing, DESCRIPTION_PROPERTIES))),
            about=about,
            pointing=pointing,
            using=listings.using(thing, _number(request, "using", 1)),
            picture=neighbourhood(address, about.facts + pointing.facts),
        )

    def fact(self, request: Request) -> Response:
        snapshot = self._current()
        fact = Listings(snapshot, Detail.ALL).fact(*(request.query_params.get(role, "") for role in "spo"))
        reasons = list(reasons_for(Lookup(snapshot, Detail.BEST), fact))[1:]
        return self._site.render("fact", snapshot, fact=fact, reasons=reasons)

    def document(self, request: Request) -> Response:
        snapshot, name = self._current(), request.query_params.get("id", "")
        document, listings = document_graph(name), Listings(snapshot, Detail.BEST)
        if not (record := snapshot.describe(document, document)):
            raise Refusal(HTTPStatus.NOT_FOUND, f"No document has the id {name}.")
        details = {field: value_of(record[link][0]) if link in record else None for field, link in DETAILS.items()}
        stated = listings.from_document(document, _number(request, "page", 1))
        quoted = _number(request, "start", 0), _number(request, "end", 0)
        pieces = marked_document(snapshot, document, value_of(record[KBC.text][0]), stated.facts, quoted)
        labels = {piece.mark: listings.lookup.label(piece.mark) for piece in pieces if piece.mark}
        return self._site.render("document", snapshot, **details, pieces=pieces, labels=labels, stated=stated)

    def facts(self, request: Request) -> Response:
        snapshot, status = self._current(), request.query_params.get("status", FactStatus.ACCEPTED)
        if status not in list(FactStatus):
            raise Refusal(HTTPStatus.NOT_FOUND, f"There is no status {status}. Choose from {', '.join(FactStatus)}.")
        listings = Listings(snapshot)
        listing = listings.with_status(status, _number(request, "page", 1))
        defeats = {fact.iri: listings.defeat(fact) for fact in listing.facts if not fact.holds}
        return self._site.render(
            "facts", snapshot, status=status, statuses=FactStatus, listing=listing, defeats=defeats
        )

    def patterns(self, _: Request) -> Response:
        snapshot = self._current()
        grouped = groupby(self._site.once(_all_patterns, snapshot).result(), lambda each: each.property)
        return self._site.render("patterns", snapshot, groups=[list(group) for _, group in grouped])

    def calibration(self, _: Request) -> Response:
        snapshot = self._current()
        evaluation = self._site.once(self._evaluation, snapshot).result()
        bins = evaluation.calibration if evaluation else _held_out_bins(snapshot)
        return self._site.render("calibration", snapshot, evaluation=evaluation, plot=bins and svg_plot(bins))

    async def query(self, request: Request) -> Response:
        query, table, refusal = request.query_params.get("query", ""), None, None
        if query:
            try:
                table = await self._pool.run(request.is_disconnected, answers.first_rows, query, _SHOWN_ROWS + 1)
            except Refusal as raised:
                refusal = Refusal(raised.status, raised.message)
        values = {"query": query, "table": table, "refusal": refusal, "examples": EXAMPLES, "most": _SHOWN_ROWS}
        return self._site.render("query", self._current(), refusal.status if refusal else HTTPStatus.OK, **values)

    def _evaluation(self, _: Snapshot) -> Evaluation | None:
        gold = self._site.settings.gold
        return self._site.kb.evaluate(gold) if gold else None


def _held_out_bins(snapshot: Snapshot) -> list[Bin]:
    """What learning recorded about the labelled documents."""
    graph, bins = snapshot.names.graph(ResultGraph.LEARNED), []
    for node, _, _ in snapshot.match(None, RDF.type, KBC.CalibrationBin, graph):
        record = snapshot.describe(node, graph)
        count, mean, right = (float(value_of(record[link][0])) for link in (KBC.support, KBC.confidence, KBC.precision))
        bins.append(Bin(min(int(mean * BINS), BINS - 1) / BINS, int(count), mean, right))
    return sorted(bins, key=lambda each: each.confidence)


def _all_patterns(snapshot: Snapshot) -> list[LearnedPattern]:
    return learned_patterns(snapshot, None)


def _values(snapshot: Snapshot, thing: Term, properties: tuple[Term, ...]) -> list[Term]:
    """A few of them. Text in other languages is left out."""
    languages = "", "mul", snapshot.manifest.settings.language
    values = (value for link in properties for _, _, value in snapshot.match(thing, link, None, DEFAULT_GRAPH))
    readable = (each for each in values if not is_literal(each) or language_of(each).partition("-")[0] in languages)
    return list(islice(readable, _SHOWN_NAMES))


def _number(request: Request, name: str, least: int) -> int:
    text = request.query_params.get(name, str(least))
    if not re.fullmatch(r"[0-9]{1,10}", text) or int(text) < least:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"The parameter `{name}` must be a whole number, {least} or more.")
    return int(text)
