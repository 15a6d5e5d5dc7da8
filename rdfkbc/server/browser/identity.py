"""Merging and splitting entities: suggestions, the sentences to judge them by, and a preview."""

from dataclasses import replace
from functools import lru_cache, partial
from http import HTTPStatus
from itertools import islice
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, iri, value_of
from rdfkbc.rdf.vocabulary import RDF
from rdfkbc.results.facts import Evidence, Fact
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.server.browser.conflicts import checked
from rdfkbc.server.browser.fact_table import Criteria, Rows
from rdfkbc.server.browser.listings import PAGE_SIZE, Listings
from rdfkbc.server.browser.site import Site
from rdfkbc.server.browser.things import has_page, is_term, values
from rdfkbc.server.forms import Parameters, one
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.index import Index
from rdfkbc.store.snapshot import Snapshot

_SUGGESTIONS = 8
_DUPLICATES = 25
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
        # Finding them reads the whole world.
        self._duplicates = lru_cache(maxsize=8)(lambda version, entity: self._review.duplicates(_DUPLICATES, entity))

    def routes(self) -> list[Route]:
        return [Route(f"/{page.__name__}", page) for page in (self.identity, self.duplicates, self.names)]

    def identity(self, request: Request, **more: object) -> Response:
        snapshot, asked = self._site.published.current(), request.query_params
        entity, typed = iri(asked.get("iri", "")), asked.get("other", "").strip()
        if not _is_entity(snapshot, entity):
            raise Refusal(HTTPStatus.NOT_FOUND, f"{value_of(entity)} is no entity of the results. Try the search.")
        listings, errors = self._site.listings(snapshot, Detail.BEST), {}
        others, preview = [], None
        try:
            others = [_profile(snapshot, listings, each) for each in _others(snapshot, entity, typed)] if typed else []
        except KbcError as error:
            errors["merge"] = error
        chosen = {name: asked.getlist(name) for name in ("document", "mention")}
        try:
            preview = self._review.preview_split(value_of(entity), *_parts(chosen)) if "split" in asked else None
        except KbcError as error:
            errors["split"] = error
        return self._site.render(
            "identity",
            snapshot,
            entity=_profile(snapshot, listings, entity),
            typed=typed,
            others=others,
            duplicates=[] if typed else self._duplicates(self._site.version(), value_of(entity)),
            documents=_mentions(listings, entity),
            is_whole=max(map(len, _rows(listings, entity))) <= _READ_FACTS,
            chosen=chosen,
            preview=preview,
            errors=errors,
            **more,
        )

    def duplicates(self, _: Request) -> Response:
        duplicates = self._duplicates(self._site.version(), None)
        return self._site.render("duplicates", self._site.published.current(), duplicates=duplicates)

    def names(self, request: Request) -> Response:
        """For a field to suggest."""
        snapshot = self._site.published.current()
        hits = Index(snapshot.generation).search(request.query_params.get("q", ""), PAGE_SIZE)
        return JSONResponse(list(dict.fromkeys(hit.name for hit in hits if _is_entity(snapshot, hit.thing))))

    def decide(self, form: Parameters) -> str:
        entity, action = one(form, "iri"), one(form, "action")
        if action == "split":
            self._review.split(entity, *_parts(form))
        else:
            decision = self._review.merge if action == "merge" else self._review.separate
            checked(self._site, form, partial(decision, entity, one(form, "other")), is_risky=False)
        return "/duplicates" if "listed" in form else "/decisions"


def _is_entity(snapshot: Snapshot, term: Term) -> bool:
    return is_term(term) and has_page(snapshot, term) and not Lookup(snapshot).is_vocabulary(term)


def _others(snapshot: Snapshot, entity: Term, typed: str) -> list[Term]:
    """The entities that the text may mean: by IRI, by a whole name, or else by words of a name."""
    lookup = Lookup(snapshot)
    named = [term for term in map(lookup.current, lookup.called(typed)) if has_page(snapshot, term)]
    for found in (named, [hit.thing for hit in Index(snapshot.generation).search(typed, PAGE_SIZE)]):
        if others := [term for term in dict.fromkeys(found) if term != entity and _is_entity(snapshot, term)]:
            return others[:_SUGGESTIONS]
    if any(map(lookup.is_vocabulary, named)):
        raise KbcError(f"“{typed}” is a property or a class. An entity can be merged only with another entity.")
    raise KbcError(f"No other entity is called “{typed}”. Try fewer words, or their beginnings.")


def _rows(listings: Listings, entity: Term) -> list[Rows]:
    return [listings.table.rows(criteria) for criteria in (Criteria(subject=entity), Criteria(value=entity))]


def _facts(listings: Listings, entity: Term, count: int) -> list[Fact]:
    """The surest in each direction."""
    return [fact for rows in _rows(listings, entity) for fact in listings.read(rows[:count])]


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
