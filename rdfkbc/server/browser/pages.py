"""The pages that only read. Each uses one generation from start to end."""

from http import HTTPStatus
from itertools import groupby

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from rdfkbc.evaluation.plots import svg_plot
from rdfkbc.evaluation.scores import BINS, Bin, Evaluation
from rdfkbc.rdf.prefixes import expand
from rdfkbc.rdf.terms import Term, iri, value_of
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, RDF
from rdfkbc.report import Report
from rdfkbc.results.explanation import reasons_for
from rdfkbc.results.facts import label_of
from rdfkbc.results.formats import FactStatus
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.results.patterns import LearnedPattern, learned_patterns
from rdfkbc.server.access import QUERY_PAGE
from rdfkbc.server.browser import cells, links
from rdfkbc.server.browser.examples import EXAMPLES
from rdfkbc.server.browser.fact_table import Criteria
from rdfkbc.server.browser.listings import PAGE_SIZE, whole_number
from rdfkbc.server.browser.lists import facts_page
from rdfkbc.server.browser.neighbourhood import neighbourhood
from rdfkbc.server.browser.passages import located, marked_document
from rdfkbc.server.browser.site import Site, download
from rdfkbc.server.browser.things import document_details, document_text, is_term, values
from rdfkbc.server.pool import Pool
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.documents import DETAILS
from rdfkbc.store.index import Index
from rdfkbc.store.layout import ResultGraph, document_graph
from rdfkbc.store.snapshot import Snapshot

_SHOWN_ROWS = 500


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
        sample = self._site.listings(snapshot).page(Criteria(status=FactStatus.ACCEPTED))
        return self._site.render("home", snapshot, report=Report.of(snapshot.manifest), sample=sample)

    def search(self, request: Request) -> Response:
        snapshot, text = self._current(), request.query_params.get("q", "").strip()
        address = expand(text, snapshot.manifest.prefixes) or iri(text.strip("<>"))
        if is_term(address) and (page := _page_of(snapshot, address)):
            return RedirectResponse(page, HTTPStatus.SEE_OTHER)
        hits = Index(snapshot.generation).search(text, PAGE_SIZE + 1)
        classes = [values(snapshot, hit.thing, (RDF.type,)) for hit in hits[:PAGE_SIZE]]
        label = Lookup(snapshot).label
        found = [(hit, sorted(map(label, its))) for hit, its in zip(hits, classes, strict=False)]
        return self._site.render("search", snapshot, text=text, found=found, has_more=len(hits) > PAGE_SIZE)

    def entity(self, request: Request) -> Response:
        snapshot, address = self._current(), request.query_params.get("iri", "")
        thing, listings = iri(address), self._site.listings(snapshot)
        if not is_term(thing) or not (page := _page_of(snapshot, thing)):
            raise Refusal(HTTPStatus.NOT_FOUND, f"The results say nothing of {address}. Try the search.")
        if page != links.entity(address):
            return RedirectResponse(page, HTTPStatus.SEE_OTHER)
        about = listings.page(Criteria(subject=thing, order="property"), whole_number(request, "about"))
        pointing = listings.page(Criteria(value=thing), whole_number(request, "pointing"))
        names = list(map(value_of, values(snapshot, thing, NAME_PROPERTIES)))
        return self._site.render(
            "entity",
            snapshot,
            address=address,
            label=label_of(thing, listings.lookup.describe)
            if listings.lookup.describe(thing) or not names
            else names[0],
            names=names,
            is_entity=not listings.lookup.is_vocabulary(thing),
            descriptions=list(map(value_of, values(snapshot, thing, DESCRIPTION_PROPERTIES))),
            about=about,
            pointing=pointing,
            using=listings.page(Criteria(property=thing), whole_number(request, "using")),
            picture=neighbourhood(address, about.facts + pointing.facts),
        )

    def fact(self, request: Request, **more: object) -> Response:
        snapshot = self._current()
        fact = self._site.listings(snapshot, Detail.ALL).fact(*(request.query_params.get(role, "") for role in "spo"))
        reasons = list(reasons_for(Lookup(snapshot, Detail.BEST), fact))[1:]
        return self._site.render("fact", snapshot, fact=fact, reasons=reasons, **more)

    def document(self, request: Request, **more: object) -> Response:
        snapshot, name = self._current(), request.query_params.get("id", "")
        document, listings = document_graph(name), self._site.listings(snapshot, Detail.BEST)
        text, quote = document_text(snapshot, name), request.query_params.get("quote", "")
        stated = listings.page(Criteria(document=document), whole_number(request, "page"))
        quoted = located(text, quote, whole_number(request, "start", 0))
        pieces = marked_document(snapshot, document, text, stated.facts, quoted or (0, 0))
        return self._site.render(
            "document",
            snapshot,
            **dict.fromkeys(DETAILS) | document_details(snapshot, document),
            pieces=pieces,
            labels={piece.mark: listings.lookup.label(piece.mark) for piece in pieces if piece.mark},
            stated=stated,
            lost_quote=None if quoted else quote,
            **more,
        )

    def facts(self, request: Request) -> Response:
        return facts_page(self._site, request)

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
        try:
            if query and request.query_params.get("format") == "csv":
                return download("answer.csv", await self._pool.run(request.is_disconnected, cells.spreadsheet, query))
            if query:
                table = await self._pool.run(request.is_disconnected, cells.first_rows, query, _SHOWN_ROWS + 1)
        except Refusal as raised:
            refusal = Refusal(raised.status, raised.message)
        shown = {"query": query, "table": table, "refusal": refusal, "examples": EXAMPLES, "most": _SHOWN_ROWS}
        return self._site.render("query", self._current(), refusal.status if refusal else HTTPStatus.OK, **shown)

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


def _page_of(snapshot: Snapshot, thing: Term) -> str | None:
    return cells.cell(snapshot, Lookup(snapshot, Detail.COUNT), thing).link
