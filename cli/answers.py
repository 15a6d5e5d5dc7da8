"""Printing the answer to a query."""

import sys
from collections.abc import Mapping

import pyoxigraph as ox
import typer

from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.results.formats import AnswerFormat
from rdfkbc.results.query import Results

from .display import printable

_WIDEST_PADDING = 60


def print_answer(results: Results, syntax: AnswerFormat, prefixes: Mapping[str, str]) -> None:
    if isinstance(results, ox.QueryTriples):
        triples = ox.RdfFormat.JSON_LD if syntax is AnswerFormat.JSON else ox.RdfFormat.N_TRIPLES
        results.serialize(sys.stdout.buffer, triples)
    elif syntax is not AnswerFormat.TABLE:
        results.serialize(sys.stdout.buffer, ox.QueryResultsFormat.from_extension(syntax))
        if syntax is AnswerFormat.JSON or isinstance(results, ox.QueryBoolean):
            sys.stdout.buffer.write(b"\n")
    elif isinstance(results, ox.QueryBoolean):
        typer.echo(str(bool(results)).lower())
    else:
        header = [variable.value for variable in results.variables]
        rows = [[_cell(term, prefixes) for term in row] for row in results]
        widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(header, *rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, ["-" * w for w in widths], *rows))
        typer.echo(printable("\n".join(lines)))


def _cell(term: object, prefixes: Mapping[str, str]) -> str:
    if isinstance(term, ox.Literal):
        return " ".join(term.value.split())
    return abbreviate(str(term), prefixes) if isinstance(term, ox.NamedNode) else str(term or "")
