"""Choosing a syntax by the Accept header."""

import re
from collections.abc import Mapping
from functools import lru_cache
from http import HTTPStatus
from typing import TypeVar

from pyoxigraph import QueryResultsFormat, RdfFormat

from rdfkbc.server.refusal import Refusal

Syntax = TypeVar("Syntax")

# Among equally acceptable ones, the earlier wins.
TABLE_SYNTAXES = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
GRAPH_SYNTAXES = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/n-quads": RdfFormat.N_QUADS,
    "application/trig": RdfFormat.TRIG,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
    "text/plain": RdfFormat.N_TRIPLES,
}
_QUALITY = re.compile(r";\s*q\s*=\s*(\d*\.?\d+)")


def negotiate(accept: str, offers: Mapping[str, Syntax]) -> tuple[str, Syntax]:
    if media_type := _best(accept, tuple(offers)):
        return media_type, offers[media_type]
    raise Refusal(HTTPStatus.NOT_ACCEPTABLE, f"This answer comes as {', '.join(offers)}. Accept one of them.")


@lru_cache(maxsize=32)
def _best(accept: str, offers: tuple[str, ...]) -> str | None:
    qualities = {}
    for entry in (accept.strip().lower() or "*/*").split(","):
        quality = _QUALITY.search(entry)
        qualities[entry.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0

    def rank(offer: str) -> tuple[float, int]:
        """The most specific range that covers an offer gives its quality."""
        ranges = enumerate((offer, f"{offer.partition('/')[0]}/*", "*/*"))
        return next(((qualities[name], -vagueness) for vagueness, name in ranges if name in qualities), (0, 0))

    best = max(offers, key=rank)
    return best if rank(best)[0] else None
