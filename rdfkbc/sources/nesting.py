"""A limit on nesting. Some is tested before Oxigraph sees the text, because its parsers would overflow their stack."""

import re
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np

from rdfkbc.errors import KbcError
from rdfkbc.files import MAX_DEPTH, open_bytes, read_bytes
from rdfkbc.rdf.vocabulary import RDF
from rdfkbc.tables import Tables, quote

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


def check_blank_nodes(tables: Tables, table: str, path: object) -> None:
    """A blank node is nested in the one other that refers to it. The cells of a list are all on one level."""
    nested = f"""SELECT o AS node, any_value(s) AS parent, bool_and(p <> {quote(RDF.rest)}) AS step FROM {table}
                 WHERE s[1] = '_' AND o[1] = '_' GROUP BY o HAVING count(*) = 1"""
    if (size := tables.create("nested", nested)) <= MAX_DEPTH:
        return
    # Number `size` stands for all that is not nested. Each round doubles the distance that a node looks up.
    parents, steps = tables.columns(
        f"""SELECT coalesce(above.rowid, {size}), below.step::INTEGER
            FROM nested below LEFT JOIN nested above ON below.parent = above.node ORDER BY below.rowid"""
    )
    parents, depths = np.append(parents, size), np.append(steps, 0).astype(np.int64)
    for _ in range(size.bit_length()):
        parents, depths = parents[parents], depths + depths[parents]
    if (depths[parents == size] >= MAX_DEPTH).any():  # the others lie on cycles
        raise too_deep(path, "blank nodes")


def _check(path: Path, text: bytes, tokens: re.Pattern[bytes], what: str) -> None:
    steps = (1 if token.lastindex == 1 else -1 for token in tokens.finditer(text) if token.lastindex)
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise too_deep(path, what)
