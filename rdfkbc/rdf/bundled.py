"""The Turtle files that ship with rdfkbc."""

from collections.abc import Iterator
from importlib.resources import files

import pyoxigraph as ox

from rdfkbc.rdf.terms import Triple


def bundled_triples(folder: str, name: str) -> Iterator[Triple]:
    for quad in ox.parse(files(f"rdfkbc.{folder}").joinpath(name).read_bytes(), ox.RdfFormat.TURTLE):
        yield str(quad.subject), str(quad.predicate), str(quad.object)


def bundled_rule_files() -> list[str]:
    return sorted(file.name for file in files("rdfkbc.rules").iterdir() if file.name.endswith(".ttl"))
