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

NELL = Namespace("urn:rdfkbc:nell:")
LEAST_PROBABILITY = 0.9

_HEADER = b"Entity\tRelation\tValue\t"
_THING = re.compile(r"concept[:_]([a-z]+)(?:[:_](.+))?")


def is_nell(path: Path) -> bool:
    if path.is_dir():
        return any(path.glob("entity2id.txt*"))
    if kind_of(path) not in ("csv", "tsv"):
        return False
    with open_bytes(path) as stream:
        return _HEADER + b"Iteration" in stream.read(100)


def read_nell(path: Path) -> Iterator[Triple]:
    described = set()
    for subject, relation, value in _numbered(path) if path.is_dir() else _beliefs(path):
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


def _beliefs(file: Path) -> Iterator[tuple[str, str, str]]:
    """Line by line, since the whole table has gigabytes."""
    with open_bytes(file) as stream:
        next(stream)
        for number, line in enumerate(stream, start=2):
            if not line.strip():
                continue
            try:
                cells = unicodedata.normalize("NFC", line.decode(errors="replace")).split("\t", 5)
                subject, relation, value, _, probability, *_ = map(str.strip, cells)
                is_likely = float(probability) >= LEAST_PROBABILITY
            except ValueError as error:
                raise KbcError(f"{file}, line {number}: the fifth cell is no probability. Correct the row.") from error
            if is_likely:
                yield subject, relation, value


def _numbered(folder: Path) -> Iterator[tuple[str, str, str]]:
    def rows(name: str) -> list[list[str]]:
        file = min(folder.glob(f"{name}2id.txt*"), default=folder / f"{name}2id.txt")
        return [cells for line in read_text(file).splitlines() if len(cells := line.split()) > 1]

    entities, relations = ({cells[-1]: cells[0] for cells in rows(name)} for name in ("entity", "relation"))
    yield from ((entity, "", "") for entity in entities.values())
    for cells in rows("train"):
        try:
            subject, value, relation = cells
            yield entities[subject], relations[relation], entities[value]
        except (KeyError, ValueError) as error:
            raise KbcError(
                f"{folder}: the row {' '.join(cells)!r:.60} of train2id.txt is not the numbers of two entities"
                " and a relation. Correct it."
            ) from error
