"""Testing the terms that a lenient parser gives, so that an invalid one costs its triple and not the file."""

import re
from contextlib import suppress
from functools import lru_cache

import pyoxigraph as ox

from rdfkbc.rdf.terms import Term


class InvalidIriError(ValueError):
    def __init__(self, address: str, cause: object) -> None:
        super().__init__(f"{address!r:.120} is not a valid IRI: {cause}. Correct it, or percent-encode that character")
        self.address = address


@lru_cache(maxsize=2**16)
def valid(term: Term) -> Term:
    """Raises a `ValueError` if the term cannot be mended."""
    if term[0] == "<":
        try:
            ox.NamedNode(term[1:-1])
        except ValueError as error:
            raise InvalidIriError(term[1:-1], error) from error
    elif term[0] == '"' and term[-1] != '"':
        text, suffix = term[: (end := term.rindex('"') + 1)], term[end:]
        return f"{text}^^{valid(suffix[2:])}" if suffix[0] == "^" else f"{text}@{well_formed(suffix[1:])}"
    return term


@lru_cache(maxsize=2**10)
def well_formed(tag: str) -> str:
    """Without its last subtags if need be, as in RFC 4647's lookup: Wikidata's zh-classical becomes zh."""
    language, mark, direction = tag.partition("--")
    subtags = re.split(r"[-_]", language)
    for count in range(len(subtags), 0, -1):
        with suppress(ValueError):
            return f"{ox.Literal('', language='-'.join(subtags[:count])).language}{mark}{direction}"
    raise ValueError(f"{tag!r:.60} is no language tag. Write one such as en or pt-BR")
