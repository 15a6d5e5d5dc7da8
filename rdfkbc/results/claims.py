"""Who claimed a statement, as parts of its evidence. This reads the tables of `Records`, and `claim_sources`."""

from collections.abc import Iterator

from rdfkbc.logic.verdicts import Status
from rdfkbc.rdf.terms import Triple, value_of
from rdfkbc.rdf.vocabulary import KBC, PROV, RDF
from rdfkbc.results.evidence import attribution_triples, evidence_triples, quote_triples
from rdfkbc.results.symmetry import with_mirror_images
from rdfkbc.store.layout import ResultNames
from rdfkbc.tables import Tables, one_of, quote


def unlocated_evidence(tables: Tables, names: ResultNames) -> Iterator[Triple]:
    """Of claims that are no occurrences. The reasoner has already cited a refuted one, if its fact lost."""
    for statement, claim, chance, flaw, document, words, extractor in tables.stream(
        f"""SELECT name, node, chance, flaw, document, quote, extractor
            FROM ({with_mirror_images("FROM claim_sources")}) JOIN statements USING (s, p, o)
            WHERE is_fact AND (chance IS NOT NULL OR status = {Status.REJECTED})"""
    ):
        evidence = names.node("evidence", statement, claim)
        yield from evidence_triples(evidence, statement, claim, None, chance) if chance is not None else ()
        yield from [(evidence, KBC.flaw, flaw)] if flaw else ()
        yield from [(evidence, KBC.inDocument, document)] if document else ()
        yield from quote_triples(names, evidence, value_of(words)) if words else ()
        yield from attribution_triples(evidence, extractor) if extractor else ()


def located_attributions() -> str:
    """A query for triples from each piece of evidence to the extractors that claimed its property of its occurrence."""
    links = {"occurrence": KBC.occurrence, "p": KBC.forProperty, "extractor": PROV.wasAttributedTo}
    columns = ", ".join(f"min(o) FILTER (link = {quote(link)}) AS {name}" for name, link in links.items())
    claims = f"""SELECT {columns} FROM (SELECT g, s, p AS link, o FROM documents WHERE p IN {one_of(links.values())})
                 GROUP BY g, s"""
    claimed = f"""
        FROM (SELECT s AS name, o AS evidence FROM evidence WHERE p = {quote(KBC.evidence)})
        JOIN statements USING (name)
        JOIN (SELECT s AS evidence, o AS occurrence FROM evidence WHERE p = {quote(KBC.occurrence)}) USING (evidence)
        JOIN ({claims}) USING (occurrence, p) WHERE extractor IS NOT NULL"""
    return f"""SELECT evidence, {quote(PROV.wasAttributedTo)}, extractor {claimed}
               UNION SELECT extractor, {quote(RDF.type)}, {quote(PROV.SoftwareAgent)} {claimed}"""
