"""The addresses of pages. Users' IRIs travel only as parameters, so none of them becomes a link itself."""

import re
from urllib.parse import urlencode

from rdfkbc.results.facts import Evidence, Fact


def page(path: str, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


def entity(address: str) -> str:
    return page("/entity", iri=address)


def reasons(fact: Fact) -> str:
    return page("/fact", **dict(zip("spo", fact.triple, strict=True)))


def passage(evidence: Evidence) -> str:
    start = evidence.quote_start or 0
    return page("/document", id=evidence.document, start=start, end=start + len(evidence.quote or "")) + "#quote"


def is_on_the_web(address: str) -> bool:
    """Only such an address may be linked to: others, such as `javascript:`, can run in the page."""
    return bool(re.match(r"https?://", address, re.IGNORECASE))
