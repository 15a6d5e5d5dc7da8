"""Queries that must not reach Oxigraph: it would call out for SERVICE, and overflow its stack on deep nesting."""

import re
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from itertools import product
from string import ascii_lowercase

import pyoxigraph as ox

from rdfkbc.rdf.sparql_errors import syntax_error
from rdfkbc.server.refusal import Refusal

MAX_DEPTH = 64

_SERVICE = re.compile("(s)(ervic)(e)", re.IGNORECASE | re.ASCII)
# An unclosed string runs to the end, so that no text is scanned twice.
_TOKEN = re.compile(
    r"""(?P<opening><<|[({\[]) | (?P<closing>>>|[)}\]]) | \\. | \#[^\r\n]* | <[^<>"{}|^`\x00-\x20]*+>
        | (?P<quotes>"{3}|'{3}|["']) (?:\\.|(?!(?P=quotes)).)*+ (?P=quotes)?""",
    re.VERBOSE | re.DOTALL,
)


def check(query: str, prefixes: Mapping[str, str]) -> None:
    depth = 0
    for token in _TOKEN.finditer(query):
        depth += bool(token["opening"]) - bool(token["closing"])
        if depth > MAX_DEPTH:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"The query nests brackets more than {MAX_DEPTH} deep. Flatten it.")
    if _needs_the_word_service(query, prefixes):
        refusal = "The query uses SERVICE. This endpoint makes no requests to other servers."
        raise Refusal(HTTPStatus.BAD_REQUEST, syntax_error(query, prefixes) or refusal)


def _needs_the_word_service(query: str, prefixes: Mapping[str, str]) -> bool:
    """Whether the query stops parsing once that word is spelled otherwise everywhere.

    In a string, an IRI, a name or a comment, any other word does as well. No tokeniser could tell as surely as
    Oxigraph's parser does: `<a#b>` may begin a comment, and `trueSERVICE:x` may be three tokens.
    """
    if not _SERVICE.search(query):
        return False
    unused = next(_unused_letters(" ".join([query, *prefixes]).lower()))

    def respelled(text: str) -> str:
        return _SERVICE.sub(lambda word: word[1] + _cased_like(word[2], unused) + word[3], text)

    try:
        ox.Store().query(respelled(query), prefixes={respelled(name): address for name, address in prefixes.items()})
    except SyntaxError:
        return True
    except (OSError, RuntimeError):
        pass  # It parsed. The real run reports what else is wrong.
    return False


def _unused_letters(text: str) -> Iterator[str]:
    """Different names must stay different."""
    used = set(re.findall("(?=s([a-z]{5})e)", text))
    return (word for word in map("".join, product(ascii_lowercase[::-1], repeat=5)) if word not in used)


def _cased_like(model: str, letters: str) -> str:
    return "".join(new.upper() if old.isupper() else new for old, new in zip(model, letters, strict=True))
