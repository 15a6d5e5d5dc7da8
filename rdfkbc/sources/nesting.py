"""A limit on nesting, tested before a parser sees the text: Oxigraph's overflow their stack, which ends the process."""

import re
from functools import partial
from itertools import accumulate
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import open_bytes, read_bytes

MAX_DEPTH = 200

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
# Each pattern passes over the places where a bracket is only text, and captures an opening or a closing one.
_JSON = re.compile(rb"%s|([\[{])|([\]}])" % _STRING, re.DOTALL)
_TURTLE = re.compile(
    rb"""(<<\()|(\)>>)|<[^<>]*+>|\#[^\r\n]*+|\\.
        |\"\"\"(?:[^\\]|\\.)*?\"\"\"|'''(?:[^\\]|\\.)*?'''|%s|'(?:[^'\\]++|\\.)*+'"""
    % _STRING,
    re.DOTALL | re.VERBOSE,
)


def too_deep(path: object, what: str) -> KbcError:
    return KbcError(f"{path}: its {what} are nested more than {MAX_DEPTH} deep, which is the limit. Flatten them.")


def check_json_depth(path: Path) -> None:
    _check(path, read_bytes(path), _JSON, "objects and arrays")


def check_triple_terms(path: Path, text: bytes) -> None:
    if text.count(b"<<(") > MAX_DEPTH:
        _check(path, text, _TURTLE, "triple terms")


def check_turtle_depth(path: Path) -> None:
    """Only a file that has triple terms is held in memory."""
    with open_bytes(path) as stream:
        openings = sum(piece.count(b"<<(") for piece in iter(partial(stream.read, 2**24), b""))
    if openings:
        check_triple_terms(path, read_bytes(path))


def _check(path: Path, text: bytes, tokens: re.Pattern[bytes], what: str) -> None:
    steps = (1 if token.lastindex == 1 else -1 for token in tokens.finditer(text) if token.lastindex)
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise too_deep(path, what)
