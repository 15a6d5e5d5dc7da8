"""The list of all facts, with its filters, its orders and its download."""

import io
from dataclasses import replace
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response

from rdfkbc.rdf.terms import Term, folded, iri, value_of
from rdfkbc.results.export import write_spreadsheet
from rdfkbc.results.formats import FactStatus
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.results.selection import KINDS
from rdfkbc.server.browser.fact_table import ORDERS, STATUSES, Criteria
from rdfkbc.server.browser.listings import PAGE_SIZE, whole_number
from rdfkbc.server.browser.site import Site, download
from rdfkbc.server.browser.things import document_details, is_term
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.index import Index
from rdfkbc.store.layout import document_graph
from rdfkbc.store.snapshot import Snapshot

_ANY_STATUS = "all"
_THINGS = ("subject", "property", "value")
_PARAMETERS = (*_THINGS, "document", "status", "min_confidence", "max_confidence", "sort")


def facts_page(site: Site, request: Request) -> Response:
    snapshot = site.published.current()
    asked = {name: text for name in _PARAMETERS if (text := request.query_params.get(name, "").strip())}
    asked.setdefault("status", FactStatus.ACCEPTED)
    criteria, listings = _criteria(snapshot, asked), site.listings(snapshot)
    if request.query_params.get("format") == "csv":
        write_spreadsheet(listings.whole(criteria), sheet := io.BytesIO())
        return download("facts.csv", sheet.getvalue())
    table, label = listings.table, listings.lookup.label
    listing = listings.page(criteria, whole_number(request, "page"))
    # Each choice counts the facts that choosing it would give.
    statuses = table.statuses(of_any_status := table.rows(replace(criteria, status=None)))
    properties = table.properties(table.rows(replace(criteria, property=None)))
    if criteria.property:
        properties[criteria.property] = listing.total
    # In these lists, the words and their speaker are what is looked for.
    statements = (iri(fact.iri) for fact in listing.facts if criteria.status in KINDS)
    quoted = map(Lookup(snapshot, Detail.BEST).read, statements)
    return site.render(
        "facts",
        snapshot,
        asked=asked,
        listing=listing,
        statuses=statuses | table.kinds(of_any_status) | {_ANY_STATUS: sum(statuses.values())},
        properties=[(value_of(term), label(term), count) for term, count in properties.items()],
        things={role: label(term) for role in ("subject", "value") if (term := getattr(criteria, role))},
        document=criteria.document and document_details(snapshot, criteria.document),
        quotes={fact.iri: (*fact.evidence[:1], *fact.denials[:1]) for fact in quoted},
        defeats={fact.iri: listings.defeat(fact) for fact in listing.facts if not fact.holds},
    )


def _criteria(snapshot: Snapshot, asked: dict[str, str]) -> Criteria:
    status, order = asked["status"], asked.get("sort", Criteria.order)
    for name, choice, choices in (("status", status, (*STATUSES, *KINDS, _ANY_STATUS)), ("order", order, ORDERS)):
        if choice not in choices:
            raise Refusal(HTTPStatus.NOT_FOUND, f"There is no {name} {choice}. Choose from {', '.join(choices)}.")
    things = [iri(asked[role]) if role in asked else None for role in _THINGS]
    if not all(map(is_term, filter(None, things))):
        raise Refusal(HTTPStatus.BAD_REQUEST, "Give the subject, the property and the value as IRIs.")
    try:
        least, most = float(asked.get("min_confidence", 0)), float(asked.get("max_confidence", 1))
    except ValueError:
        raise Refusal(HTTPStatus.BAD_REQUEST, "A confidence is a number from 0 to 1, such as 0.9.") from None
    subject, property_, value = (term and Lookup(snapshot).current(term) for term in things)
    document = _document(snapshot, asked["document"]) if "document" in asked else None
    return Criteria(subject, property_, value, document, None if status == _ANY_STATUS else status, least, most, order)


def _document(snapshot: Snapshot, name: str) -> Term:
    """By its id, or else by its title."""
    if document_details(snapshot, by_id := document_graph(name)):
        return by_id
    hits = Index(snapshot.generation).search(name, PAGE_SIZE)
    return next((hit.thing for hit in hits if hit.document and folded(hit.name) == folded(name)), by_id)
