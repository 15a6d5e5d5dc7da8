"""The completion sets, as RDF."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from rdfkbc.rdf.terms import Term, Triple, iri, literal
from rdfkbc.rdf.vocabulary import RDFS


@dataclass(frozen=True)
class Benchmark:
    texts: list[Triple]
    """The names and descriptions of the entities and properties of all three splits."""
    splits: dict[str, list[Triple]]
    filters_targets: bool
    """Whether it follows ConMask's protocol rather than BLP's."""

    @property
    def loaded(self) -> list[Triple]:
        return self.texts + self.splits["train"]


def read_benchmark(folder: Path) -> Benchmark:
    is_dbpedia = (folder / "entity2id.txt.gz").exists()
    rows = {split: list(_rows(folder / f"{split}.txt.gz")) for split in ("train", "valid", "test")}
    order = (0, 2, 1) if is_dbpedia else (0, 1, 2)
    splits = {
        split: [(entity(row[order[0]]), relation(row[order[1]]), entity(row[order[2]])) for row in each]
        for split, each in rows.items()
    }
    used = {term for each in splits.values() for triple in each for term in triple}
    texts = _names_alone(folder) if is_dbpedia else _descriptions(folder)
    return Benchmark([(s, p, literal(text)) for s, p, text in texts if s in used and text], splits, is_dbpedia)


def _names_alone(folder: Path) -> Iterator[tuple[Term, Term, str]]:
    for name, _ in _rows(folder / "entity2id.txt.gz"):
        yield entity(name), RDFS.label, name.replace("_", " ")
    for name, _ in _rows(folder / "relation2id.txt.gz"):
        yield relation(name), RDFS.label, name


def _descriptions(folder: Path) -> Iterator[tuple[Term, Term, str]]:
    file = folder / "entity2wikidata.json.gz"
    wikidata = json.loads(gzip.decompress(file.read_bytes())) if file.exists() else None
    for key, text in _rows(folder / "entity2text.txt.gz"):
        name, description = (text, wikidata.get(key, {}).get("description")) if wikidata else text.split(", ", 1)
        yield entity(key), RDFS.label, name
        yield entity(key), RDFS.comment, description
    for key, text in _rows(folder / "relation2text.txt.gz"):
        yield relation(key), RDFS.label, text


def _rows(file: Path) -> Iterator[list[str]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        yield from (line.rstrip("\n").split("\t") for line in lines if "\t" in line)


def entity(key: str) -> Term:
    return iri(f"https://example.org/entity/{quote(key, '')}")


def relation(key: str) -> Term:
    return iri(f"https://example.org/property/{quote(key, '')}")
