"""Knowledge about words. Only the tagger reads it: it is never linked to, extracted or reasoned over."""

from collections.abc import Iterator

from rdfkbc.rdf.terms import Triple
from rdfkbc.rdf.vocabulary import KBC, ONTOLEX, RDF
from rdfkbc.tables import Tables, quote, within

CONCEPTS = f"""
    SELECT s FROM sources WHERE p = {quote(ONTOLEX.writtenRep)}
    OR p = {quote(RDF.type)} AND (o = {quote(KBC.Concept)} OR {within("o", ONTOLEX)})"""
"""A query for the concepts, and the entries, senses and forms of a lexicon in OntoLex."""


def concept_triples(tables: Tables) -> Iterator[Triple]:
    """All that was loaded about them."""
    yield from tables.stream(f"SELECT s, p, o FROM sources SEMI JOIN ({CONCEPTS}) USING (s)")
