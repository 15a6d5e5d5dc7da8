"""Marking the facts that only a model speaks for. The queries read the tables of `Records`."""

from collections.abc import Iterator

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.verdicts import Status
from rdfkbc.rdf.vocabulary import KBC, PROV, RDF
from rdfkbc.results.evidence import decimal_in_sql
from rdfkbc.tables import quote

PREDICTED = f"""
    SELECT id, name, model, words, 1 / (1 + exp(-predictions.weight)) AS chance
    FROM statements JOIN predictions USING (s, p, o) ANTI JOIN stated USING (id)
    WHERE origin = {Origin.DERIVED} AND status <> {Status.KNOWN}"""
"""The statements that were predicted, and neither loaded nor found in a text."""


def prediction_descriptions() -> Iterator[str]:
    marks = {KBC.predictedBy: "model", KBC.predictedChance: decimal_in_sql("chance"), KBC.restsOn: "words"}
    for link, value in marks.items():
        yield f"SELECT name, {quote(link)}, {value} FROM ({PREDICTED}) WHERE {value} IS NOT NULL"
    yield f"SELECT DISTINCT model, {quote(RDF.type)}, {quote(PROV.SoftwareAgent)} FROM ({PREDICTED})"
