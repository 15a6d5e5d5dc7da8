"""The step of `reason` after scoring that makes a name a string, where the property wants that."""

from collections.abc import Sequence

from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.pipeline.twins import Twins
from rdfkbc.rdf.terms import Term, is_literal, literal
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD
from rdfkbc.score.proposals import Proposals


def settle_datatypes(knowledge: Knowledge, readings: Sequence[Reading], proposals: Proposals) -> None:
    """Rewrites the proposals."""
    properties = {term: each for term, each in knowledge.properties.items() if each.takes_strings}
    stated = (each for each in proposals.weighted if each[1] == KBC.states and each[2] in properties)
    statements = [each for each in stated if each[0] in proposals.passages]
    if not statements:
        return
    twins = Twins(proposals, {occurrence for occurrence, _, _ in statements})
    by_id = {reading.document.id: reading for reading in readings}
    for statement in statements:
        passage, property_ = proposals.passages[statement[0]], properties[statement[2]]
        reading = by_id[passage.document]
        referent = next(reading.referents[each.referent] for each in reading.mentions if each.span == passage.object)
        if property_.kind == "text" or not is_literal(referent.meanings[0].term):
            twins.restate(statement, _string(referent.name, property_.datatype, knowledge.language))


def _string(words: str, datatype: Term | None, language: str) -> Term:
    if datatype == RDF.langString:
        return f"{literal(words)}@{language.lower()}"
    return literal(words, datatype) if datatype == XSD.anyURI else literal(words)
