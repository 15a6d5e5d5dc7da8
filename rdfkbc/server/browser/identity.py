"""Merging and splitting entities: suggestions, the sentences to judge them by, and a preview."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from itertools import chain, islice
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from rdfkbc.errors import KbcError
from rdfkbc.rdf.prefixes import expand
from rdfkbc.rdf.terms import Term, iri, value_of
from rdfkbc.rdf.vocabulary import RDF
from rdfkbc.results.facts import Evidence, Fact
from rdfkbc.results.lookup import Detail
from rdfkbc.server.browser.conflicts import checked
from rdfkbc.server.browser.fact_table import Criteria
from rdfkbc.server.browser.listings import PAGE_SIZE, Listings
from rdfkbc.server.browser.site import Site
from rdfkbc.server.browser.things import has_page, is_entity, is_term, values
from rdfkbc.server.forms import Parameters, one
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.index import Index
from rdfkbc.store.snapshot import Snapshot

_SUGGESTIONS = 8
_READ_FACTS = 500


class Profile(NamedTuple):
    """What tells an entity from its namesakes."""

    address: str
    label: str
    classes: list[str]
    facts: list[Fact]
    sentences: list[Evidence]


class IdentityPages:
    def __init__(self, site: Site) -> None:
        self._site, self._review = site, site.kb.review

    def routes(self) -> list[Route]:
        return [Route(f"/{page.__name__}", page) for page in (self.identity, self.names)]

    def identity(self, request: Request, **more: object) -> Response:
        snapshot, asked = self._site.published.current(), request.query_params
        entity, typed = iri(asked.get("iri", "")), asked.get("other", "").strip()
        if not _is_entity(snapshot, entity):
            raise Refusal(HTTPStatus.NOT_FOUND, f"{value_of(entity)} is no entity of the results. Try the search.")
        listings, errors = self._site.listings(snapshot, Detail.BEST), {}
        others = []
        try:
            others = [_profile(snapshot, listings, each) for each in _others(snapshot, entity, typed)] if typed else []
        except KbcError as error:
            errors["merge"] = error
        chosen = {name: asked.getlist(name) for name in ("document", "mention")}
        return self._site.render(
            "identity",
            snapshot,
            entity=_profile(snapshot, listings, entity),
            typed=typed,
            others=others,
            documents=_mentions(listings, entity),
            is_whole=len(listings.table.rows(Criteria(subject=entity))) <= _READ_FACTS
            and len(listings.table.rows(Criteria(value=entity))) <= _READ_FACTS,
            chosen=chosen,
            errors=errors,
            **more,
        )

    def names(self, request: Request) -> Response:
        """For a field to suggest."""
        snapshot = self._site.published.current()
        hits = Index(snapshot.generation).search(request.query_params.get("q", ""), PAGE_SIZE)
        return JSONResponse(list(dict.fromkeys(hit.name for hit in hits if _is_entity(snapshot, hit.thing))))

    def decide(self, form: Parameters) -> str:
        entity, action = one(form, "iri"), one(form, "action")
        if action == "split":
            self._review.split(entity, _parts(form)[0])
        else:
            decision = self._review.merge if action == "merge" else self._review.separate
            checked(self._site.kb.store, form, partial(decision, entity, one(form, "other")), is_risky=False)
        return "/decisions"


def _is_entity(snapshot: Snapshot, term: Term) -> bool:
    return is_term(term) and has_page(snapshot, term) and is_entity(snapshot, term)


def _others(snapshot: Snapshot, entity: Term, typed: str) -> list[Term]:
    """The entities that the text may mean: by IRI, by a whole name, or else by words of a name."""
    index, address = Index(snapshot.generation), expand(typed, snapshot.manifest.prefixes) or iri(typed.strip("<>"))
    named = [address] if is_term(address) and has_page(snapshot, address) else [h.thing for h in index.called(typed)]
    for found in (named, [hit.thing for hit in index.search(typed, PAGE_SIZE)]):
        if others := [term for term in dict.fromkeys(found) if term != entity and _is_entity(snapshot, term)]:
            return others[:_SUGGESTIONS]
    if any(not is_entity(snapshot, term) for term in named):
        raise KbcError(f"“{typed}” is a property or a class. An entity can be merged only with another entity.")
    raise KbcError(f"No other entity is called “{typed}”. Try fewer words, or their beginnings.")


def _facts(listings: Listings, entity: Term, count: int) -> Iterator[Fact]:
    """The surest in each direction."""
    rows = (listings.table.rows(criteria)[:count] for criteria in (Criteria(subject=entity), Criteria(value=entity)))
    return filter(None, map(listings.lookup.fact, chain.from_iterable(map(listings.table.triples, rows))))


def _profile(snapshot: Snapshot, listings: Listings, entity: Term) -> Profile:
    label = listings.lookup.label
    facts = [fact for fact in _facts(listings, entity, PAGE_SIZE) if fact.holds and fact.triple[1] != RDF.type]
    sentences = {each.quote: each for fact in facts for each in fact.evidence[:1] if each.quote}
    return Profile(
        value_of(entity),
        label(entity),
        sorted(map(label, values(snapshot, entity, (RDF.type,)))),
        facts[:_SUGGESTIONS],
        list(islice(sentences.values(), 2)),
    )


def _mentions(listings: Listings, entity: Term) -> dict[str, dict[int, Evidence]]:
    """By document and offset, each with a sentence in which only it is marked."""
    found = {
        (each.document, span[0]): replace(each, subject=span, object=None)
        for fact in _facts(listings, entity, _READ_FACTS)
        for each in fact.evidence
        for term, span in zip(fact.triple[::2], (each.subject, each.object), strict=True)
        if term == entity and span and each.document
    }
    documents: dict[str, dict[int, Evidence]] = {}
    for document, start in sorted(found):
        documents.setdefault(document, {})[start] = found[document, start]
    return documents


def _parts(form: Parameters) -> tuple[list[str], list[tuple[str, int]]]:
    """The ticked documents and mentions."""
    places = (each.partition(" ") for each in form.get("mention", ()))
    mentions = [(document, int(start)) for start, _, document in places if start.isdecimal()]
    if not mentions and not form.get("document"):
        raise KbcError("Tick the documents or the sentences that speak of the namesake.")
    return form.get("document", []), mentions
