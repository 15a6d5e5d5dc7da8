"""NELL's beliefs, as concepts: its own table of beliefs, or a folder such as NELL-995 in OpenKE's numbered form."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, open_bytes, read_text
from rdfkbc.rdf.terms import Term, Triple, literal
from rdfkbc.rdf.vocabulary import KBC, RDF, RDFS, SKOS, Namespace
from rdfkbc.sources.log import ReadLog

NELL = Namespace("urn:rdfkbc:nell:")
LEAST_PROBABILITY = 0.9

_HEADER = b"Entity\tRelation\tValue\t"
_THING = re.compile(r"concept[:_]([a-z]+)(?:[:_](.+))?")

_Belief = tuple[str, str, str]


def is_nell(path: Path) -> bool:
    if path.is_dir():
        return any(path.glob("entity2id.txt*"))
    if kind_of(path) not in ("csv", "tsv"):
        return False
    with open_bytes(path) as stream:
        return _HEADER + b"Iteration" in stream.read(100)


def read_nell(path: Path, log: ReadLog) -> Iterator[Triple]:
    described = set()
    for subject, relation, value in (_numbered if path.is_dir() else _beliefs)(path, log):
        things = [_THING.fullmatch(subject), _THING.fullmatch(value)]
        for thing in things:
            if thing and thing[0] not in described:
                described.add(thing[0])
                yield _term(thing), RDF.type, KBC.Concept
                if thing[2]:
                    yield _term(thing), RDF.type, NELL[thing[1]]
                    yield _term(thing), RDFS.label, literal(thing[2].replace("_", " ").strip())
        if things[0] and things[1]:
            name = quote(relation.removeprefix("concept:"), safe="")
            yield _term(things[0]), SKOS.broader if name == "generalizations" else NELL[name], _term(things[1])
    if not described:
        raise KbcError(f"{path}: holds none of NELL's concepts, such as concept:city:paris. Check the path.")


def _term(thing: re.Match[str]) -> Term:
    return NELL[f"{thing[1]}:{quote(thing[2], safe='')}" if thing[2] else thing[1]]


def _beliefs(file: Path, log: ReadLog) -> Iterator[_Belief]:
    """Line by line, since the whole table has gigabytes."""

    def likely(line: bytes) -> list[_Belief]:
        cells = unicodedata.normalize("NFC", line.decode(errors="replace")).split("\t", 5)
        try:
            subject, relation, value, _, probability, *_ = map(str.strip, cells)
            return [(subject, relation, value)] if float(probability) >= LEAST_PROBABILITY else []
        except ValueError:
            raise ValueError("the fifth cell is no probability. Correct the row") from None

    with open_bytes(file) as stream:
        next(stream)
        yield from log.convert_rows(file, (row for row in enumerate(stream, start=2) if row[1].strip()), likely)


def _numbered(folder: Path, log: ReadLog) -> Iterator[_Belief]:
    def file(name: str) -> Path:
        return min(folder.glob(f"{name}2id.txt*"), default=folder / f"{name}2id.txt")

    def rows(name: str) -> list[tuple[int, list[str]]]:
        lines = enumerate(read_text(file(name)).splitlines(), start=1)
        return [(number, cells) for number, line in lines if len(cells := line.split()) > 1]

    def named(cells: list[str]) -> list[_Belief]:
        try:
            subject, value, relation = cells
            return [(entities[subject], relations[relation], entities[value])]
        except (KeyError, ValueError):
            raise ValueError("these are not the numbers of two entities and a relation. Correct the row") from None

    entities, relations = ({cells[-1]: cells[0] for _, cells in rows(name)} for name in ("entity", "relation"))
    yield from ((entity, "", "") for entity in entities.values())
    yield from log.convert_rows(file("train"), rows("train"), named)
