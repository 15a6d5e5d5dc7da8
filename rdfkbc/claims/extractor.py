"""Claims that were made earlier, as an extractor: those of loaded files, and those that plug-ins left in documents."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rdfkbc.claims.placing import documents_by_name, find_quotes
from rdfkbc.claims.terms import ClaimTerms
from rdfkbc.documents.document import Document, Finding, FoundClaim, FoundMention, Span
from rdfkbc.documents.findings import extractor_term
from rdfkbc.extract.protocol import Context
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import digest, literal
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.sources.claims import LoadedClaim, loaded_claims
from rdfkbc.store.manifest import Manifest
from rdfkbc.tables import Tables


class PlacedClaim(NamedTuple):
    """A claim about a stored document."""

    stated: LoadedClaim
    found: FoundClaim
    """In the store's terms."""
    is_extracted: bool
    """Not if it has a flaw, or a property such as rdf:type."""
    is_loaded: bool
    """Whether it comes from a file, and is not kept with the document."""


class LoadedClaims:
    def __init__(
        self, tables: Tables, manifest: Manifest, documents: Sequence[Document], knowledge: Callable[[], Knowledge]
    ) -> None:
        """Needs the table `loaded`. The knowledge is indexed only if some claim needs it."""
        self._tables, self._manifest, self._knowledge = tables, manifest, knowledge
        claims = list(loaded_claims(tables, about_texts=True))
        named = documents_by_name(documents) if claims else {}
        quoting = find_quotes({each.quote for each in claims if each.quote and each.document not in named}, documents)
        self._placed: dict[str, list[LoadedClaim]] = defaultdict(list)
        self.unplaced: list[LoadedClaim] = []
        """Those whose document or quote is not in the store."""
        for claim in claims:
            holders = named.get(claim.document or "") or quoting.get(claim.quote or "", [])
            for name in holders:
                self._placed[name].append(claim._replace(document=name))
            self.unplaced += [] if holders else [claim]
        self.version = digest(ascii((claims, sorted(quoting.items()), manifest.namespaces)))
        """Changes whenever what it finds in a stored document could, the knowledge aside."""

    @cached_property
    def terms(self) -> ClaimTerms:
        return ClaimTerms(self._tables, self._manifest, self._knowledge().whole)

    def extract(self, document: Document, context: Context) -> Iterator[Finding]:
        for found in document.findings:
            if isinstance(found, FoundMention):
                class_ = found.class_ and self.terms.class_of(found.class_)
                yield found._replace(class_=class_, extractor=extractor_term(found.extractor))
        yield from (claim.found for claim in self.about(document) if claim.is_extracted)

    def about(self, document: Document) -> Iterator[PlacedClaim]:
        """But for those of properties that the run leaves out."""
        for claim in self._all_about(document):
            property_, knowledge = claim.found.predicate, self._knowledge()
            if property_ in knowledge.properties or property_ not in knowledge.whole.properties:
                yield claim

    def _all_about(self, document: Document) -> Iterator[PlacedClaim]:
        for claim in self._placed.get(document.id, ()):
            yield self._with_sides(claim, claim.cells[0], self.terms.spelled_object(claim), is_loaded=True)
        for found in document.findings:
            if isinstance(found, FoundClaim):
                cells = (side if isinstance(side, str) else document.text[slice(*side)] for side in found[:3])
                subject, predicate, value = (self.terms.identifier(cell) or literal(cell, KBC.cell) for cell in cells)
                node = f"<urn:rdfkbc:row:{digest(ascii((document.id, found)))}>"
                details = found.confidence, document.id, found.quote, found.extractor
                yield self._with_sides(LoadedClaim(node, subject, predicate, value, *details), found[0], found[2])

    def _with_sides(self, claim: LoadedClaim, *sides: Span | str, is_loaded: bool = False) -> PlacedClaim:
        terms = self.terms
        property_ = terms.property_of(claim.cells[1])
        subject, value = ((isinstance(side, str) and terms.identifier(side)) or side for side in sides)
        extractor = extractor_term(claim.extractor or "loaded")
        found = FoundClaim(subject, property_ or claim.predicate, value, claim.confidence, claim.quote, extractor)
        return PlacedClaim(
            claim, found, property_ in terms.knowledge.properties and not terms.flaw_of(claim), is_loaded
        )
