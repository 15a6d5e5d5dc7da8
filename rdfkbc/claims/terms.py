"""What the words of a claim mean in the store: its property, and its sides where no text tells more."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache, cached_property

from rdfkbc.extract.language.lexicon import Lexicon
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.meanings.linking import Linker
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.index import is_built_in
from rdfkbc.link.minting import Minter
from rdfkbc.link.names import fullest_name, name_key
from rdfkbc.rdf.placeholders import is_placeholder
from rdfkbc.rdf.prefixes import expansions
from rdfkbc.rdf.terms import Term, Triple, is_literal, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, NAME_PROPERTIES, RDF
from rdfkbc.sources.cells import CellReader
from rdfkbc.sources.claims import LoadedClaim
from rdfkbc.sources.table_files import full_iri, is_cell
from rdfkbc.store.manifest import Manifest
from rdfkbc.tables import Tables


class ClaimTerms(CellReader):
    """Reads values as a table's are read, and links names as a text's are. A cell may also be an IRI, as a term."""

    def __init__(self, tables: Tables, manifest: Manifest, knowledge: Knowledge) -> None:
        super().__init__(tables, manifest.namespaces, Minter.of(manifest))
        self.knowledge = knowledge
        self.new_classes: dict[Term, frozenset[Term]] = {}
        """Of each new entity, those that the properties of its claims imply."""
        self._properties = self._by_name(knowledge.properties)
        self._classes = self._by_name(knowledge.classes.superclasses)
        # A table's cells repeat.
        self.property_of, self._is_placeholder = cache(self._find_property), cache(self._stands_for_nothing)
        self._entity, self._object = cache(self._link), cache(self._read_object)

    def identifier(self, cell: str) -> Term | None:
        """The IRI that the cell spells, in full or with a prefix."""
        if ":" not in cell:
            return None
        with suppress(ValueError):
            return full_iri(cell) or (super().known(cell) if expansions(cell, self._namespaces) else None)
        return None

    def class_of(self, cell: str) -> Term | None:
        return self.identifier(cell) or self._classes.get(_key(cell))

    def flaw_of(self, claim: LoadedClaim) -> Term | None:
        """A row with no source may bring a property of its own by IRI, as a reified candidate may."""
        subject, predicate, value = claim.cells
        property_, known = self.property_of(predicate), self.knowledge.properties
        is_own = property_ and (is_built_in(property_) or property_ in NAME_PROPERTIES or not claim.has_source)
        if known and property_ not in known and not is_own:
            return KBC.UnknownProperty
        return KBC.Placeholder if self._is_placeholder(subject) or self._is_placeholder(value) else None

    def triple_of(self, claim: LoadedClaim, subject_meant: Term | None, object_meant: Term | None) -> Triple:
        """A thing that the claim's document means by a side goes before what the name alone would."""
        subject, predicate, value = claim.cells
        property_ = self.property_of(predicate) or super().thing(predicate, is_property=True)
        described = self.knowledge.properties.get(property_)
        if not subject_meant or is_literal(subject_meant):
            subject_meant = self._entity(subject, described.domains if described else frozenset())
        if self._is_placeholder(value):
            object_meant = literal(value)
        elif not object_meant or is_literal(object_meant) or (described and described.kind not in ("entity", "any")):
            object_meant = self._object(claim.object, property_)
        return subject_meant, property_, object_meant

    def name_new(self, thing: Term, name: str) -> None:
        self.new_names[thing] = fullest_name(name, self.new_names.get(thing, name))

    def spelled_object(self, claim: LoadedClaim) -> str:
        """A date or a number in its standard form, since only its column tells how to read 1,500 or 01/02/2024."""
        _, predicate, cell = claim.cells
        described = self.knowledge.properties.get(self.property_of(predicate) or "")
        if not described or described.kind not in ("date", "number"):
            return cell
        return value_of(value) if is_literal(value := self._object(claim.object, described.iri)) else cell

    def _stands_for_nothing(self, cell: str) -> bool:
        """Unless something is really called so."""
        cell = cell.strip("\"'")
        return is_placeholder(cell) and cell not in self.lexicon.spellings(cell)

    def known(self, cell: str, is_property: bool = False) -> Term | None:
        """Several bearers of a name are no error: linking chooses among them."""
        with suppress(ValueError):
            return super().known(cell, is_property)
        return None

    def thing(self, cell: str, is_property: bool = False) -> Term:
        return self._entity(cell)

    def _read_object(self, value: Term, property_: Term) -> Term:
        """A value that does not suit the property stays text, which the reasoner holds against its range."""
        described = self.knowledge.properties.get(property_)
        if not is_cell(value):
            return value
        if described and described.kind == "entity":
            return self._entity(value_of(value), described.ranges)
        with suppress(ValueError):
            return self.value(value, property_)
        return literal(value_of(value))

    def _find_property(self, cell: str) -> Term | None:
        if found := self.identifier(cell) or self._properties.get(_key(cell)):
            return found
        named = RDF.type if cell == "a" else self.known(cell, is_property=True)
        return None if named in self.new_names else named

    def _link(self, cell: str, classes: frozenset[Term] = frozenset()) -> Term:
        if found := self.identifier(cell):
            return found
        name = cell.replace("_", " ")
        matches = self.lexicon.look_up_loosely(name) if self.knowledge.names or self.knowledge.taught else {}
        new = self._minter.entity(name)
        if found := self._linker.link_name(name, matches, classes) or self.known(cell):
            self.aliases.setdefault(new, found)
            return found
        if new in self.knowledge.names:
            new = self._minter.in_full(name)
        self.name_new(new, name)
        self.new_classes[new] = classes.union(self.new_classes.get(new, ()))
        return new

    def _by_name(self, terms: Collection[Term]) -> dict[str, Term]:
        """A label goes before a local name."""
        ranked = sorted(terms, reverse=True)
        labels = {_key(label): term for term in ranked for label in self.knowledge.labels.get(term, ())}
        return {_key(short_name(term)): term for term in ranked} | labels

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.knowledge)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.knowledge, self.schema)

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.knowledge, self.schema, self._minter.base)


def _key(name: str) -> str:
    """The same for "main ingredient", mainIngredient and MAIN_INGREDIENT."""
    return name_key(name).replace(" ", "")
