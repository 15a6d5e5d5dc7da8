"""Judging and correcting a fact on its page, and adding one in a document."""

from collections.abc import Iterable
from functools import partial

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, RDFS
from rdfkbc.results.facts import Fact
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.review.addition import Side
from rdfkbc.review.decision import Decision
from rdfkbc.server.browser import links
from rdfkbc.server.browser.conflicts import checked
from rdfkbc.server.browser.fact_table import Criteria
from rdfkbc.server.browser.review_state import AlreadyDecided
from rdfkbc.server.browser.site import Site
from rdfkbc.server.browser.things import document_text
from rdfkbc.server.forms import Parameters, one
from rdfkbc.store.layout import DEFAULT_GRAPH
from rdfkbc.store.snapshot import Snapshot


class Edits:
    def __init__(self, site: Site) -> None:
        self._site, self._review = site, site.kb.review

    def judge(self, form: Parameters) -> str:
        """The form says which decision its page showed, so that it overwrites no other."""
        listings = self._site.listings(self._site.published.current(), Detail.ALL)
        fact, action = listings.fact(*(one(form, role) for role in "spo")), one(form, "action")
        standing = self._review.decision_on(fact)
        if standing and standing.kind != one(form, "shown"):
            raise AlreadyDecided(standing)
        if action == "undo":
            if standing:
                self._review.undo(standing.id)
        elif action == "correct":
            shown = {"subject": fact.subject_label, "predicate": fact.predicate, "object": fact.object_label}
            edited = {name: one(form, name) for name in shown if not _is_same(one(form, name), shown[name])}
            checked(self._site, form, partial(self._review.correct, fact, **edited), is_risky=True)
        else:
            self.decide(form, fact, accepted=action == "accept")
        return links.reasons(fact)

    def decide(self, form: Parameters, fact: Fact, *, accepted: bool) -> Decision:
        verdict = partial(self._review.accept if accepted else self._review.reject, fact)
        is_risky = bool(fact.violates) if accepted else fact.status is None  # it broke a rule, or may be an axiom
        return checked(self._site, form, verdict, is_risky=is_risky)

    def add(self, form: Parameters) -> str:
        document = one(form, "id")
        text = document_text(self._site.published.current(), document)
        subject, value = (_side(form, name, text) for name in ("subject", "object"))
        addition = partial(self._review.add, subject, one(form, "predicate"), value, document)
        checked(self._site, form, addition, is_risky=True)
        return f"{links.document(document)}#added"

    # The rest is for the templates.

    def decision_on(self, fact: Fact) -> Decision | None:
        return self._review.decision_on(fact)

    def pending(self, facts: list[Fact]) -> dict[str, str]:
        """By their `iri`: `accept`, `reject` or `undo`, for those whose last decision the results do not know yet."""
        if self._site.version().decisions == self._site.published.current().manifest.decisions:
            return {}
        standing = self._review.decisions_on(facts)
        verdicts = {name: "accept" if each.accepted else "reject" for name, each in standing.items()}
        applied = {fact.iri: fact.decision.removesuffix("ed") for fact in facts if fact.decision}
        return {name: verdicts.get(name, "undo") for name, _ in verdicts.items() ^ applied.items()}

    def corrections(self, rejection: Decision) -> list[Decision]:
        return [each for each in self._review.decisions() if rejection.node in each.replaces]

    def added_in(self, document: str) -> list[Decision]:
        return [each for each in self._review.decisions() if each.citation and each.citation.document == document]

    def properties(self) -> dict[str, str]:
        """The labels of those that a fact may have, by IRI."""
        return self._site.once(self._properties, self._site.published.current()).result()

    def _properties(self, snapshot: Snapshot) -> dict[str, str]:
        table, label = self._site.listings(snapshot).table, Lookup(snapshot).label
        kinds = RDF.Property, OWL.ObjectProperty, OWL.DatatypeProperty
        found = {term for kind in kinds for term, _, _ in snapshot.match(None, RDF.type, kind, DEFAULT_GRAPH)}
        found.update(table.properties(table.rows(Criteria())))
        labels = {value_of(term): label(term) for term in _of_the_world(found)}
        return dict(sorted(labels.items(), key=lambda pair: (pair[1].casefold(), pair[0])))


def _of_the_world(properties: Iterable[Term]) -> list[Term]:
    return [term for term in properties if not any(term in space for space in (KBC, OWL, RDFS))]


def _side(form: Parameters, name: str, text: str) -> Side:
    """The selected place, unless the words were typed over or the document has changed."""
    words = one(form, name)
    start, _, end = one(form, f"{name}_span").partition("-")
    if not words.strip():
        raise KbcError("Select the subject and the value in the text, or type them.")
    if start.isdecimal() and end.isdecimal() and _is_same(text[int(start) : int(end)], words):
        return int(start), int(end)
    return words


def _is_same(text: str, other: str) -> bool:
    """A text field drops line breaks."""
    return text.replace("\r", "").replace("\n", "") == other.replace("\r", "").replace("\n", "")
