"""The reasoner's atoms for the claims that did not become occurrences.

One that no stored text can check is a candidate with its own confidence. One with a flaw or a modality stands in
for an occurrence that a rule refutes, so that its fact is on record as rejected, with the reason.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product, repeat

from rdfkbc.claims.checking import Check, ClaimChecker
from rdfkbc.claims.extractor import LoadedClaims
from rdfkbc.documents.findings import extractor_term
from rdfkbc.errors import some_of
from rdfkbc.evidence.reading import Modality, Reading
from rdfkbc.extract.annotator import claim_term
from rdfkbc.logic.atoms import atoms_query
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.sources.claims import LoadedClaim, loaded_claims
from rdfkbc.sources.loaded import CLAMP
from rdfkbc.store.layout import document_graph
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, quote

_UNSCORED = 0.6
"""The confidence of a claim that has none: whoever made it held it likelier than not, and that is all."""

_SOURCE_COLUMNS = "node VARCHAR, chance DOUBLE, flaw VARCHAR, document VARCHAR, quote VARCHAR, extractor VARCHAR"


class ClaimCandidates:
    """Needs the documents' graphs. It makes the table `claim_sources`, of what is known of each candidate's source."""

    def __init__(self, tables: Tables, claims: LoadedClaims, readings: Sequence[Reading]) -> None:
        self._tables = tables
        certain: list[Triple] = []
        weighted: dict[Term, tuple[Triple, float]] = {}
        sources, self._unknown = [], Counter[str]()
        unplaced = chain(claims.unplaced, loaded_claims(tables, about_texts=False))
        for claim, check in chain(_unlocated(tables, claims, readings), zip(unplaced, repeat(Check()))):
            subject, predicate, value = claims.terms.triple_of(claim, check.subject, check.object)
            chance = _UNSCORED if claim.confidence is None else claim.confidence
            flaw = claims.terms.flaw_of(claim) or (KBC.MissingSide if check.lacks_side else "")
            if flaw == KBC.UnknownProperty:
                self._unknown[claim.cells[1]] += 1
            is_denied = check.modality != Modality.ASSERTED
            doubt = (KBC.flaw, flaw) if flaw else (KBC.modality, KBC[check.modality]) if is_denied else None
            if not doubt:
                weighted[claim.node] = (subject, predicate, value), _log_odds(chance)
            if doubt or claim.has_source:
                node = iri(f"urn:rdfkbc:claim:{digest(ascii(claim))}")
                if doubt:
                    weighted[node] = (node, KBC.states, predicate), _log_odds(chance)
                    certain += [(node, *doubt), *_sides(node, subject, value)]
                texts = (literal(text) if text else "" for text in (claim.document, claim.quote or check.quote))
                extractor = extractor_term(claim.extractor) if claim.extractor else ""
                sources.append((subject, predicate, value, node, "" if doubt else str(chance), flaw, *texts, extractor))
        tables.create_from_rows("claim_sources", f"{TRIPLE_COLUMNS}, {_SOURCE_COLUMNS}", sources)
        self.new_names = dict(claims.terms.new_names) if weighted else {}
        self.new_classes = dict(claims.terms.new_classes) if weighted else {}
        self.aliases = claims.terms.aliases if weighted else {}
        self.atoms = atoms_query(tables, "claimed", certain, weighted.values())
        """A query."""

    def notes(self) -> Iterator[str]:
        if self._unknown:
            commonest = sorted(self._unknown, key=lambda name: (-self._unknown[name], name))
            yield (
                f"Claims were rejected because no loaded property has their predicate, {self._unknown.total():,} in"
                f" all: {some_of(commonest)}. To map one to a property, load it as that property's skos:altLabel."
            )

    def rename(self, entities: Mapping[Term, Term]) -> None:
        """Once identity is resolved."""
        self._tables.create_from_rows("resolved", "old VARCHAR, new VARCHAR", entities.items())
        for table, place in product(("claimed", "claim_sources"), "spo"):
            self._tables.run(f"UPDATE {table} SET {place} = new FROM resolved WHERE {place} = old")


def _unlocated(
    tables: Tables, claims: LoadedClaims, readings: Sequence[Reading]
) -> Iterator[tuple[LoadedClaim, Check]]:
    """Of the claims about stored documents, with what the text shows of each."""
    missed = {term for (term,) in tables.stream(f"SELECT o FROM documents WHERE p = {quote(KBC.lacksSideOf)}")}
    # Loaded evidence is not extracted again, so it holds only the claims that were known when it was made.
    fixed = {graph for (graph,) in tables.stream(f"SELECT g FROM documents WHERE p = {quote(KBC.loadedFrom)}")}
    for reading in readings:
        document, checker = reading.document, None
        for claim, found, is_extracted, is_loaded in claims.about(document):
            is_lost = not is_extracted or claim_term(document, found) in missed
            if is_lost or (is_loaded and document_graph(document.id) in fixed):
                checker = checker or ClaimChecker(claims.terms, reading)
                check = checker.check(found)
                if is_lost:
                    yield claim, Check(check.subject, check.object, lacks_side=is_extracted)
                elif not check.is_occurrence:
                    yield claim, check


def _sides(claim: Term, subject: Term, value: Term) -> Iterator[Triple]:
    for link, side, meaning in ((KBC.left, "subject", subject), (KBC.right, "object", value)):
        mention = f"{claim[:-1]}:{side}>"
        yield from ((claim, link, mention), (mention, KBC.means, meaning))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, CLAMP), 1 - CLAMP)
    return math.log(chance / (1 - chance))
