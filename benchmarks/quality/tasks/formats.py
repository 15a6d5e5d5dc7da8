"""The files of a task, and the literals and names in them."""

import json
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

Record = dict[str, Any]

PREFIXES = """\
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
WIKIDATA = "http://www.wikidata.org/entity/"
DATE_FORMATS = {
    "%d %B %Y": ("%Y-%m-%d", "date"),
    "%B %d, %Y": ("%Y-%m-%d", "date"),
    "%B %Y": ("%Y-%m", "gYearMonth"),
    "%Y": ("%Y", "gYear"),
}


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


@cache
def date_literal(text: str) -> str | None:
    for spelling, (lexical, datatype) in DATE_FORMATS.items():
        try:
            return f'"{datetime.strptime(text, spelling).strftime(lexical)}"^^xsd:{datatype}'
        except ValueError:
            continue
    return None


def literal_label(turtle: str) -> Record:
    """A typed literal, as the argument of a labelled fact."""
    lexical, datatype = turtle.rsplit("^^xsd:", 1)
    return {"value": json.loads(lexical), "datatype": "http://www.w3.org/2001/XMLSchema#" + datatype}


def name_triples(names: dict[str, set[str]]) -> set[str]:
    """The longest name of an entity is its label; the others are aliases."""
    triples = set()
    for entity, spellings in names.items():
        label, *aliases = sorted(spellings, key=lambda name: (-len(name), name))
        triples.add(f"<{entity}> rdfs:label {literal(label)} .")
        triples.update(f"<{entity}> skos:altLabel {literal(alias)} ." for alias in aliases)
    return triples


def write_task(folder: Path, ontology: str, names: set[str], facts: set[str], **jsonl: Iterable[Record]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ontology.ttl").write_text(ontology, encoding="utf-8")
    for stem, triples in (("names", names), ("facts", facts)):
        (folder / f"{stem}.ttl").write_text(PREFIXES + "\n".join(sorted(triples)) + "\n", encoding="utf-8")
    for stem, records in jsonl.items():
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (folder / f"{stem}.jsonl").write_text("".join(lines), encoding="utf-8")


def text_only(documents: Iterable[Record]) -> list[Record]:
    return [{"id": document["id"], "text": document["text"]} for document in documents]


def read_jsonl(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]
