"""The reasoner's atoms for the claims that did not become occurrences.

One that no stored text can check is a candidate with its own confidence. One with a flaw stands in for an
occurrence that `rules/claims.ttl` refutes, so that its fact is on record as rejected, with the reason.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from rdfkbc.claims.extractor import LoadedClaims
from rdfkbc.documents import Document
from rdfkbc.documents.findings import extractor_term
from rdfkbc.extract.annotator import claim_term
from rdfkbc.logic.atoms import atoms_query
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal
from rdfkbc.rdf.vocabulary import KBC, PROV
from rdfkbc.sources.claims import LoadedClaim, loaded_claims
from rdfkbc.sources.loaded import CLAMP
from rdfkbc.store.layout import document_graph
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, quote

_UNSCORED = 0.6
"""The confidence of a claim that has none: whoever made it held it likelier than not, and that is all."""

_SOURCE_COLUMNS = "node VARCHAR, chance DOUBLE, flaw VARCHAR, document VARCHAR, quote VARCHAR, extractor VARCHAR"


class ClaimCandidates:
    """Needs the documents' graphs. It makes the table `claim_sources`, of what is known of each candidate's source."""

    def __init__(
        self, tables: Tables, claims: LoadedClaims, documents: Sequence[Document], current: Callable[[Term], Term]
    ) -> None:
        """`current` tells what a thing is called after a curator's merges."""
        certain: list[Triple] = []
        weighted: dict[Term, tuple[Triple, float]] = {}
        sources = []
        unplaced = chain(claims.unplaced, loaded_claims(tables, about_texts=False))
        for claim, flaw in chain(_unlocated(tables, claims, documents), ((each, None) for each in unplaced)):
            subject, predicate, value = map(current, claims.terms.triple_of(claim))
            chance = _UNSCORED if claim.confidence is None else claim.confidence
            flaw = flaw or claims.terms.flaw_of(claim)
            if not flaw:
                weighted[claim.node] = (subject, predicate, value), _log_odds(chance)
            if flaw or claim.has_source:
                node = iri(f"urn:rdfkbc:claim:{digest(ascii(claim))}")
                if flaw:
                    weighted[node] = (node, KBC.states, predicate), _log_odds(chance)
                    certain += [(node, KBC.flaw, flaw), *_sides(node, subject, value)]
                texts = (literal(text) if text else "" for text in (claim.document, claim.quote))
                extractor = extractor_term(claim.extractor) if claim.extractor else ""
                sources.append((subject, predicate, value, node, str(chance), flaw or "", *texts, extractor))
        tables.create_from_rows("claim_sources", f"{TRIPLE_COLUMNS}, {_SOURCE_COLUMNS}", sources)
        self.new_names = claims.terms.new_names if weighted else {}
        self.atoms = atoms_query(tables, "claimed", certain, weighted.values())
        """A query."""


def _unlocated(
    tables: Tables, claims: LoadedClaims, documents: Sequence[Document]
) -> Iterator[tuple[LoadedClaim, Term | None]]:
    """Of the claims about stored documents, with the flaw that only the text shows."""
    missed = {term for (term,) in tables.stream(f"SELECT o FROM documents WHERE p = {quote(KBC.lacksSideOf)}")}
    # Loaded evidence is not extracted again, so it holds only the claims that were known when it was made.
    fixed = f"SELECT g FROM documents WHERE p = {quote(KBC.loadedFrom)}"
    heard = f"SELECT g, list(o) FILTER (p = {quote(PROV.wasAttributedTo)}) FROM documents WHERE g IN ({fixed})"
    extractors = dict(tables.rows(f"{heard} GROUP BY g"))
    for document in documents:
        graph = document_graph(document.id)
        for claim, sought in claims.about(document):
            if sought and claim_term(document, sought) in missed:
                yield claim, KBC.MissingSide
            elif not sought or (graph in extractors and sought.extractor not in (extractors[graph] or ())):
                yield claim, None


def _sides(claim: Term, subject: Term, value: Term) -> Iterator[Triple]:
    for link, side, meaning in ((KBC.left, "subject", subject), (KBC.right, "object", value)):
        mention = f"{claim[:-1]}:{side}>"
        yield from ((claim, link, mention), (mention, KBC.means, meaning))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, CLAMP), 1 - CLAMP)
    return math.log(chance / (1 - chance))
