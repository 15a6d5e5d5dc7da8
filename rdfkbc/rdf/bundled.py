"""The Turtle files that ship with rdfkbc."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import pyoxigraph as ox

from rdfkbc.rdf.terms import Triple


def bundled_file(folder: str, name: str) -> Path:
    return Path(str(files(f"rdfkbc.{folder}").joinpath(name)))


def bundled_triples(folder: str, name: str) -> Iterator[Triple]:
    for quad in ox.parse(bundled_file(folder, name).read_bytes(), ox.RdfFormat.TURTLE):
        yield str(quad.subject), str(quad.predicate), str(quad.object)


def bundled_rule_files() -> list[str]:
    return sorted(file.name for file in files("rdfkbc.rules").iterdir() if file.name.endswith(".ttl"))
