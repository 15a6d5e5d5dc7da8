"""Wikidata's downloads that are not RDF: the query service's answers as CSV, TSV or JSON, and entities as JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from rdfkbc.errors import KbcError
from rdfkbc.files import LINE_END, kind_of, open_bytes, possible_headers, read_text, split_table
from rdfkbc.rdf.spellings import parse_number
from rdfkbc.rdf.terms import Term, Triple, literal
from rdfkbc.rdf.vocabulary import RDFS, SCHEMA_HTTP, SKOS
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.table_files import is_facts_header, is_semicolon_separated
from rdfkbc.sources.valid_terms import well_formed
from rdfkbc.sources.wikidata_answers import Answer
from rdfkbc.sources.wikidata_columns import ID
from rdfkbc.sources.wikidata_dates import date_of_json
from rdfkbc.sources.wikidata_periods import period_of_json
from rdfkbc.sources.wikidata_properties import DIRECT, ENTITY, is_exclusive

_HEAD_BYTES = 2**16
_FIRST_ITEM = re.compile(r'[\r\n]["<]?https?://www\.wikidata\.org/(entity/[QP]|prop/direct/P)')
_FIRST_LABEL = re.compile(r".*\bitemLabel\b|\W*(\w+)\W+\1Label\b|\W*(?!(?i:pref|alt))\w+Label\b(?!.*(?i:id|iri|uri)\b)")
_JSON_ANSWER = re.compile(r'"http:\\?/\\?/www\.wikidata\.org\\?/entity\\?/Q|"itemLabel"')
_JSON_ENTITY = re.compile(r'"type"\s*:\s*"(item|property)"')
_TEXTS = {"labels": RDFS.label, "aliases": SKOS.altLabel, "descriptions": SCHEMA_HTTP.description}


def read_wikidata(path: Path, log: ReadLog) -> Iterator[Triple] | None:
    """`None` if the file is something else."""
    if (triples := _triples(path, log)) is not None:
        log.prefixes.update(wd=ENTITY.address, wdt=DIRECT.address)
    return triples


def _triples(path: Path, log: ReadLog) -> Iterator[Triple] | None:
    if (kind := kind_of(path)) not in ("csv", "tsv", "json", "jsonl", "ndjson", "srj"):
        return None
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"").decode(errors="replace")  # UTF-16 has the zeros
    if kind not in ("csv", "tsv"):
        is_ours = (_JSON_ENTITY.search(head) or _JSON_ANSWER.search(head)) and not re.search(r'"@\w+"\s*:', head)
        return _read_json(path, log) if is_ours else None
    if not _FIRST_ITEM.search(head) and not _FIRST_LABEL.match(head):
        return None
    for cells in possible_headers(text := read_text(path)):
        columns = [cell.removeprefix("?") for cell in cells]
        if is_facts_header(columns) and not _is_answer_of_triples(path, text, cells):
            return None
        if len(columns) > 1 and all(re.fullmatch(r"\w[\w ]*", column) for column in columns[:2]):
            if _is_another_table(columns):
                return None
            rows = _rows(path, text, cells, log)
            return Answer(path, columns, rows, is_semicolon_separated(text, cells[0])).triples(log)
    return None


def _is_answer_of_triples(path: Path, text: str, header: list[str]) -> bool:
    """A table of facts may use Wikidata's addresses too, but not the label service, and also other properties."""
    names = {cell.lower().removeprefix("?"): cell.lower() for cell in header}
    if "subjectlabel" not in names or not names.keys().isdisjoint(("confidence", "datatype")):
        return False
    rows = split_table(path, text, list(names.values()), skip=lambda _: None)
    predicates = (row[names["predicate"]] for _, row in rows)
    return all("www.wikidata.org/" in each or ID.fullmatch(each) for each in predicates)


def _is_another_table(columns: list[str]) -> bool:
    """Tables of names and pairs may use Wikidata's addresses too."""
    names = [column.lower() for column in columns]
    return names[0].endswith(("id", "iri", "uri")) and ("confidence" in names or f"{names[0]}label" not in names)


def _rows(path: Path, text: str, header: list[str], log: ReadLog) -> Iterator[tuple[int, dict[str, str]]]:
    for line, row in split_table(path, text, [cell.lower() for cell in header], log.skip):
        yield line, {cell.removeprefix("?"): row[cell.lower()] for cell in header}


def _read_json(path: Path, log: ReadLog) -> Iterator[Triple]:
    text = read_text(path)
    try:
        try:
            values = [json.loads(text)]
        except json.JSONDecodeError:  # a part of a dump, with an entity on each line
            values = [json.loads(each) for line in LINE_END.split(text) if (each := line.strip("[], \t"))]
        records = [record for value in values for record in _records(value)]
        if any("id" in record and record.get("type") in ("item", "property") for record in records):
            yield from chain.from_iterable(map(_entity_triples, records))
        else:
            columns = list(dict.fromkeys(column for record in records for column in record))
            yield from Answer(path, columns, enumerate(records, start=1), has_semicolons=False).triples(log)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise KbcError(f"{path}: is not JSON as Wikidata writes it ({error!r:.100}). Download it again.") from error


def _records(value: Any) -> Iterable[dict[str, Any]]:
    if isinstance(value, list):
        return value
    if "results" in value:
        # The order of the columns counts, and a row's own fields come in any.
        columns, rows = value["head"]["vars"], value["results"]["bindings"]
        return ({column: row[column]["value"] if column in row else "" for column in columns} for row in rows)
    return value["entities"].values() if "entities" in value else [value]


def _entity_triples(entity: dict[str, Any]) -> Iterator[Triple]:
    """The names, and the best-ranked statements of each property, as in the truthy dump. Lower ones give periods."""
    if "missing" in entity:
        return
    subject = _entity(entity["id"])
    for field, predicate in _TEXTS.items():
        for language, texts in (entity.get(field) or {}).items():
            for text in texts if isinstance(texts, list) else [texts]:
                name = text if isinstance(text, str) else text["value"]
                yield subject, predicate, f"{literal(name)}@{well_formed(language)}"
    for name, statements in (entity.get("claims") or entity.get("statements") or {}).items():
        predicate = _entity(name).replace(ENTITY.opening, DIRECT.opening)
        best = "preferred" if any(each["rank"] == "preferred" for each in statements) else "normal"
        for statement in statements:
            if statement["rank"] != "deprecated" and (value := _claimed(statement, predicate)):
                yield from [(subject, predicate, value)] * (statement["rank"] == best)
                yield from period_of_json((subject, predicate, value), statement)


def _entity(name: str) -> Term:
    if not re.fullmatch(r"[A-Z][\w-]+", name, re.ASCII):
        raise ValueError(f"{name} is no id")
    return ENTITY[name]


def _claimed(statement: dict[str, Any], predicate: Term) -> Term | None:
    """Dumps and the Action API write a `mainsnak`, and the REST API a `value`."""
    if "mainsnak" in statement:
        value = statement["mainsnak"].get("datavalue", {}).get("value")
    else:
        value, property_ = statement["value"].get("content"), statement["property"]
        if value and (property_.get("data_type") or property_.get("data-type", "")).startswith("wikibase-"):
            return _entity(value)
    match value:
        case {"id": name}:
            return _entity(name)
        case {"entity-type": "item" | "property" as kind, "numeric-id": number}:
            return _entity(f"{'Q' if kind == 'item' else 'P'}{number}")
        case {"amount": amount}:
            return parse_number(amount)
        case {"time": time, "precision": precision}:
            return date_of_json(time, int(precision), value.get("calendarmodel"), is_exclusive=is_exclusive(predicate))
    return None
