"""The addresses of pages. Users' IRIs travel only as parameters, so none of them becomes a link itself."""

import re
from urllib.parse import urlencode

from rdfkbc.results.facts import Evidence, Fact

_LONGEST_QUOTE = 2000  # which keeps an address within `MAX_ADDRESS_BYTES`


def page(path: str, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


def entity(address: str) -> str:
    return page("/entity", iri=address)


def reasons(fact: Fact) -> str:
    return page("/fact", **dict(zip("spo", fact.triple, strict=True)))


def document(name: str) -> str:
    return page("/document", id=name)


def passage(evidence: Evidence) -> str:
    """It carries the quote, by which the sentence is found again after the document has changed."""
    quote = (evidence.quote or "")[:_LONGEST_QUOTE]
    return page("/document", id=evidence.document, start=evidence.quote_start, quote=quote) + "#quote"


def is_on_the_web(address: str) -> bool:
    """Only such an address may be linked to: others, such as `javascript:`, can run in the page."""
    return bool(re.match(r"https?://", address, re.IGNORECASE))
