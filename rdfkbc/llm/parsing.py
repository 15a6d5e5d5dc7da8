"""From what an LLM wrote to claims. A document may have dictated it, and a server may ignore the schema.

So only four strings of each claim are read, and its property must be one of those that were offered.
"""

import json
import re
from collections.abc import Mapping

from pydantic_core import from_json

from rdfkbc.documents.document import FoundClaim
from rdfkbc.documents.findings import finding_of
from rdfkbc.llm.client import Completion
from rdfkbc.rdf.terms import Term, folded, value_of
from rdfkbc.store.answers import Answer

_OPENING = re.compile(r'\{\s*"claims"')


def read_answer(completion: Completion, properties: Mapping[str, Term], extractor: str) -> Answer:
    """Of an answer that is cut off, the claims that are whole."""
    records = _records(completion)
    named = {folded(name): term for name, term in properties.items()} | dict(properties)
    claims, causes = [], []
    for record in records or ():
        try:
            claims.append(_claim(record, named, extractor))
        except ValueError as error:
            causes.append(error)
    if completion.is_cut_off:
        return Answer(claims, "the answer was cut off at the server's limit, and only its whole claims are kept")
    if records is None:
        return Answer([], "the answer is malformed: it is not the JSON that was asked for")
    return Answer(claims, f"the answer has malformed claims, which are left out: {causes[0]}" if causes else "")


def _records(completion: Completion) -> list[object] | None:
    """A model may first think aloud, and put a fence around its answer."""
    openings = [each.start() for each in _OPENING.finditer(completion.text)]
    text = completion.text[max(openings, default=max(completion.text.find("{"), 0)) :]
    try:
        found = from_json(text, allow_partial=True) if completion.is_cut_off else json.JSONDecoder().raw_decode(text)[0]
    except (ValueError, TypeError, RecursionError):
        return None
    return found["claims"] if isinstance(found, dict) and isinstance(found.get("claims"), list) else None


def _claim(record: object, properties: Mapping[str, Term], extractor: str) -> FoundClaim:
    match record:
        case {
            "subject": str() as subject,
            "predicate": str() as name,
            "object": str() | int() | float() as value,
            **rest,
        }:
            if not (property_ := properties.get(name) or properties.get(folded(name))):
                raise ValueError(f"{name!r:.60} is none of the properties that were offered")
            fields = {"subject": subject, "predicate": value_of(property_), "object": value}
            claim = finding_of(fields | {"quote": str(rest.get("quote") or "").strip()}, "", extractor)
            assert isinstance(claim, FoundClaim)
            return claim
    raise ValueError("a claim needs a subject, a predicate and an object")
