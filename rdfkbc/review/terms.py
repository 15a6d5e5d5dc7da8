"""A curator's words as terms. Values are read as a table's cells are, and new entities are named as a claim's are."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property

from rdfkbc.claims.terms import ClaimTerms
from rdfkbc.errors import KbcError, require_utf8
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.properties import Kind, Property, kind_of
from rdfkbc.rdf.literals import read_literal
from rdfkbc.rdf.placeholders import is_placeholder
from rdfkbc.rdf.terms import Term, is_literal, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, NAME_PROPERTIES, OWL, RDF, RDFS, SH
from rdfkbc.results.lookup import Lookup
from rdfkbc.sources.values import convention_of, is_bare_number, looks_like_date, read_date, read_number
from rdfkbc.store.layout import DEFAULT_GRAPH, Part
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables, quote, within

SHOWN_CHOICES = 5


def only(name: str, found: Sequence[Term]) -> Term:
    if len(found) > 1:
        choices = ", ".join(map(value_of, found[:SHOWN_CHOICES]))
        raise KbcError(f"{name!r} fits {len(found)} things. Give the IRI of the one that you mean: {choices}")
    return found[0]


class TermReader:
    def __init__(self, snapshot: Snapshot, lookup: Lookup, tables: Tables) -> None:
        self._snapshot, self._lookup, settings = snapshot, lookup, snapshot.manifest.settings
        self._tables, self._kinds = tables, cache(self._find_kinds)
        is_link = f"{within('p', RDFS, OWL, SH)} AND o[1] = '<'"
        is_axiom = f"if(p = {quote(RDF.type)}, {within('o', RDF, RDFS, OWL, SH)}, {is_link})"
        axioms = f"SELECT s, p, o {read_part(snapshot.generation, Part.RESULTS)} WHERE g = '' AND {is_axiom}"
        tables.create("loaded", axioms)
        self._cells = ClaimTerms(tables, snapshot.manifest, Knowledge.build([], [], settings.language, settings.base))

    def label(self, term: Term) -> str:
        return self._cells.new_names[term] if self.is_new(term) else self._lookup.label(term)

    def property(self, name: str) -> Term:
        if not (found := [term for term in self._lookup.present(name) if self._is_property(term)]):
            raise KbcError(f"{name!r} is no property in this store. Give a property's IRI, prefixed name or label.")
        return only(name, found)

    def entity(self, name: str, meant: Sequence[Term] = ()) -> Term:
        """`meant` is what a document means by the name. A name that nothing has makes a new entity."""
        name = " ".join(_filled(name).split())
        if found := self._known(name, meant):
            return found
        if found := next((term for term in meant if not is_literal(term)), None):
            self._cells.name_new(found, name)
            return found
        if quoted := self._spelled(name):
            name = _filled(value_of(quoted))
            return self._known(name, meant) or self._cells.thing(name)
        if is_placeholder(name) or is_bare_number(name) or looks_like_date(name):
            what = "stands for no value" if is_placeholder(name) else "is a date or a number"
            raise KbcError(
                f"{name!r} {what}, and an entity is needed here. Give a name, or choose another property."
                f" For a new entity that is really called so, keep double quotes around it: '\"{name}\"'"
            )
        return self._cells.thing(name)

    def is_new(self, term: Term) -> bool:
        return term in self._cells.new_names and not self._is_named(term)

    def takes(self, property_: Term, value: Term) -> bool:
        return not self._kinds(property_).keys().isdisjoint((kind_of(value), "any"))

    def object(self, text: str, property_: Term, meant: Sequence[Term] = (), like: Term | None = None) -> Term:
        """The value is of the kind of `like` if the property takes that, and else of the kind of its other values."""
        text, match, kinds = _filled(text), self._snapshot.match, self._kinds(property_)
        if kinds.keys() == {"entity"}:
            return self.entity(text, meant)
        if spelled := self._spelled(text):
            return spelled
        if not (like and self.takes(property_, like)):
            like = min(filter(None, kinds.values()), default=None)
        try:
            if like and (kind := kind_of(like)) in ("date", "number"):
                value = (read_date if kind == "date" else read_number)(text, convention_of([text]))
            elif like and like[-1] != ">":
                value = literal(text) + like[like.rindex('"') + 1 :]
            elif like and not is_literal(like):
                value = self.entity(text, meant)
            elif is_literal(value := self._cells.value(literal(text, KBC.cell), property_)):
                if value == literal(text) and not any(match(property_, RDFS.range, None, DEFAULT_GRAPH)):
                    value = self._known(text, meant) or self._cells.identifier(text) or value
            else:
                value = self.entity(text, meant)
        except ValueError as error:
            raise KbcError(f"As a value of {self.label(property_)}, {error}.") from error
        return (read_literal(value, {}) or value) if is_literal(value) else value

    def _find_kinds(self, property_: Term) -> dict[Kind, Term | None]:
        """Those of its values, each with an example. Without a value, the kind that the ontology declares."""
        values = sorted((o for _, _, o in self._snapshot.match(None, property_, None, DEFAULT_GRAPH)), reverse=True)
        if values:
            return {kind_of(value): value for value in values}
        return {self._declared[property_].kind if property_ in self._declared else "any": None}

    @cached_property
    def _declared(self) -> Mapping[Term, Property]:
        # A terminology has millions of subclasses, and they say nothing of a property's values.
        axioms = self._tables.stream(f"FROM loaded WHERE p <> {quote(RDFS.subClassOf)}")
        return Knowledge.build(axioms, [], self._snapshot.manifest.settings.language).properties

    def _spelled(self, text: str) -> Term | None:
        return read_literal(text, self._lookup.prefixes) if text.startswith('"') else None

    def _known(self, name: str, meant: Sequence[Term]) -> Term | None:
        found = []
        with suppress(KbcError):
            found = [term for term in self._lookup.present(name) if not self._is_property(term)]
        if entities := [term for term in meant if not is_literal(term)]:
            found = [term for term in entities if term in found][:1]
        return only(name, found) if found else None

    def _is_named(self, term: Term) -> bool:
        return any(any(self._snapshot.match(term, link, None, None)) for link in (KBC.displayName, *NAME_PROPERTIES))

    def _is_property(self, term: Term) -> bool:
        match = self._snapshot.match
        kinds = (kind for _, _, kind in match(term, RDF.type, None, DEFAULT_GRAPH))
        return (
            term == RDF.type
            or any(kind.endswith("Property>") for kind in kinds)
            or any(
                any(match(term, link, None, DEFAULT_GRAPH)) for link in (RDFS.domain, RDFS.range, RDFS.subPropertyOf)
            )
            or any(match(None, term, None, None))
            or any(match(None, RDF.predicate, term, None))
        )


def _filled(text: str) -> str:
    require_utf8(text, "Set your terminal to it")
    if not text.strip():
        raise KbcError("A fact has no empty part. Give a name, an IRI or a value.")
    return text.strip()
