"""Wikidata's downloads that are not RDF: the query service's answers as CSV, TSV or JSON, and entities as JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote as percent_encode

from rdfkbc.errors import KbcError
from rdfkbc.files import LINE_END, kind_of, open_bytes, possible_headers, read_text, split_table
from rdfkbc.rdf.bundled import bundled_triples
from rdfkbc.rdf.literals import read_literal
from rdfkbc.rdf.spellings import parse_date, parse_number
from rdfkbc.rdf.terms import Term, Triple, literal, split_camel_case, value_of
from rdfkbc.rdf.vocabulary import KBC, RDFS, SCHEMA_HTTP, SKOS, XSD
from rdfkbc.sources.table_files import CELL, is_facts_header
from rdfkbc.sources.wikidata import DIRECT, ENTITY, date_of

_HEAD_BYTES = 2**16
_ID = re.compile(r"<?(?:https?://www\.wikidata\.org/(?:entity|wiki|prop/direct)/|wdt?:)?([QP][1-9]\d*)>?")
_ABOUT = re.compile(r"(.+?)_?(alt_?label|label|description)", re.IGNORECASE)
_FIRST_ITEM = re.compile(r'[\r\n]["<]?https?://www\.wikidata\.org/entity/Q')
_FIRST_LABEL = re.compile(r".*\bitemLabel\b|\W*(\w+)\W+\1Label\b")
_JSON_ANSWER = re.compile(r'"http:\\?/\\?/www\.wikidata\.org\\?/entity\\?/Q|"itemLabel"')
_JSON_ENTITY = re.compile(r'"type"\s*:\s*"(item|property)"')
_TEXTS = {"labels": RDFS.label, "aliases": SKOS.altLabel, "descriptions": SCHEMA_HTTP.description}
_DATE_LIKE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}([T ]\d.*)?")
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d\d?)?")
_LOCAL_NUMBER = re.compile(r"-?(\d+,\d+|[1-9]\d{0,2}([,.\xa0\u202f]\d{3})+([.,]\d+)?)")
_YEAR_PRECISION = 9


def read_wikidata(path: Path, prefixes: dict[str, str]) -> Iterator[Triple] | None:
    """`None` if the file is something else. Otherwise `prefixes` gets Wikidata's."""
    if (triples := _triples(path)) is not None:
        prefixes.update(wd=ENTITY.address, wdt=DIRECT.address)
    return triples


def _triples(path: Path) -> Iterator[Triple] | None:
    if (kind := kind_of(path)) not in ("csv", "tsv", "json", "jsonl", "ndjson", "srj"):
        return None
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"").decode(errors="replace")  # UTF-16 has the zeros
    if kind not in ("csv", "tsv"):
        is_ours = (_JSON_ENTITY.search(head) or _JSON_ANSWER.search(head)) and not re.search(r'"@\w+"\s*:', head)
        return _read_json(path) if is_ours else None
    if not _FIRST_ITEM.search(head) and not _FIRST_LABEL.match(head):
        return None
    for cells in possible_headers(text := read_text(path)):
        columns = [cell.removeprefix("?") for cell in cells]
        if is_facts_header(columns) and not _is_answer_of_triples(path, text, cells):
            return None
        if len(columns) > 1 and all(re.fullmatch(r"\w+", column) for column in columns[:2]):
            return None if _is_another_table(columns) else _Answer(path, columns).triples(_rows(path, text, cells))
    return None


def _is_answer_of_triples(path: Path, text: str, header: list[str]) -> bool:
    """A table of facts may use Wikidata's addresses too, but not the label service, and also other properties."""
    names = {cell.lower().removeprefix("?"): cell.lower() for cell in header}
    if "subjectlabel" not in names or not names.keys().isdisjoint(("confidence", "datatype")):
        return False
    predicates = (row[names["predicate"]] for _, row in split_table(path, text, required=list(names.values())))
    return all("www.wikidata.org/" in each or _ID.fullmatch(each) for each in predicates)


def _is_another_table(columns: list[str]) -> bool:
    """Tables of names and pairs may use Wikidata's addresses too."""
    names = [column.lower() for column in columns]
    return names[0].endswith(("id", "iri", "uri")) and ("confidence" in names or f"{names[0]}label" not in names)


def _rows(path: Path, text: str, header: list[str]) -> Iterator[dict[str, str]]:
    for _, row in split_table(path, text, required=[cell.lower() for cell in header]):
        yield {cell.removeprefix("?"): row[cell.lower()] for cell in header}


def _read_json(path: Path) -> Iterator[Triple]:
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
            yield from _Answer(path, columns).triples(records)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise KbcError(f"{path}: is not JSON as Wikidata writes it ({error!r:.100}). Download it again.") from error


def _records(value: Any) -> Iterable[dict[str, Any]]:
    if isinstance(value, list):
        return value
    if "results" in value:
        # The order of the columns counts, and a row's own fields come in any.
        columns, rows = value["head"]["vars"], value["results"]["bindings"]
        return ({column: row[column]["value"] if column in row else "" for column in columns} for row in rows)
    return value["entities"].values() if "entities" in value else [value]


class _Answer:
    """A row is about its `item`, or else its first column, and each other column is a property.

    A column of properties takes the next one as its values. `xLabel`, `xAltLabel` and `xDescription` describe `x`.
    """

    def __init__(self, path: Path, columns: Iterable[str]) -> None:
        self._path = path
        self._variables: dict[str, dict[str, str]] = {}
        columns = sorted(filter(None, columns), key=lambda column: column != "item")
        for column in columns:
            match = None if f"{column}Label" in columns else _ABOUT.fullmatch(column)  # as `recordLabel` is a value
            variable, role = (match[1], match[2].lower().replace("_", "")) if match else (column, "value")
            self._variables.setdefault(variable, {})[role] = column

    def triples(self, rows: Iterable[Mapping[str, str]]) -> Iterator[Triple]:
        is_named = False
        try:
            for triple in chain.from_iterable(map(self._row_triples, rows)):
                is_named |= triple[1] == RDFS.label or triple[0] in CELL
                yield triple
        except ValueError as error:
            raise KbcError(f"{self._path}: {error}. Load the file as it was downloaded.") from error
        if not is_named:
            raise KbcError(
                f"{self._path}: no item has a name, so no text can be linked to it. Add ?itemLabel beside each ?item"
                ' of the query, with SERVICE wikibase:label { bd:serviceParam wikibase:language "en,mul". }'
            )

    def _row_triples(self, row: Mapping[str, str]) -> Iterator[Triple]:
        subject = property_ = None
        for place, (variable, columns) in enumerate(self._variables.items()):
            cells = {role: _plain(row.get(column, "")) for role, column in columns.items()}
            if not (value := _value(cells.get("value") or cells.get("label", ""), is_name="value" not in cells)):
                if subject and variable.lower() in ("name", "label") and cells.get("value"):
                    yield subject, RDFS.label, literal(cells["value"])
                if place == 0:
                    return
                property_ = None
                continue
            if value in ENTITY:
                yield from _wording(value, cells)
            if place == 0:
                subject = value if value in ENTITY else _named(value_of(value))
            elif value.startswith(f"{ENTITY.opening}P"):
                property_ = value.replace(ENTITY.opening, DIRECT.opening)
            elif subject and (property_ or value in ENTITY or not re.search(r"(_id|I[dD])$", variable)):
                is_date = value.endswith((XSD.date, XSD.gYear, XSD.gYearMonth))
                yield subject, property_ or _property_of(variable, is_date), value
                property_ = None


def _plain(cell: str) -> str:
    """The verbose TSV spells literals as Turtle does."""
    spelled = re.fullmatch(r'(".*")(@[\w-]+|\^\^<.*>)', cell) and read_literal(cell[: cell.rindex('"') + 1], {})
    return value_of(spelled) if spelled else cell.strip()


def _value(cell: str, *, is_name: bool) -> Term | None:
    """`None` for what no text states: an unknown value, an identifier, an address or a point on the map."""
    if match := _ID.fullmatch(cell):
        return ENTITY[match[1]]
    if value := date_of(cell):
        return value
    if not is_name and _DATE_LIKE.fullmatch(cell) and not parse_date(cell):
        raise ValueError(f"the date {cell:.40} can be read in more than one way, or in none")
    if not cell or re.match(r"<?https?://|Point\(|t\d+$", cell):
        return None
    if is_name:
        return literal(cell, KBC.cell)
    if _NUMBER.fullmatch(cell):
        return parse_number(cell)
    if _LOCAL_NUMBER.fullmatch(cell):
        raise ValueError(f"the number {cell:.40} has a spreadsheet's separators")
    return parse_date(cell)


def _wording(item: Term, cells: Mapping[str, str]) -> Iterator[Triple]:
    """Where an item has no name in the language, the label service repeats its id."""
    if (label := cells.get("label")) and not _ID.fullmatch(label):
        yield item, RDFS.label, literal(label)
    if description := cells.get("description"):
        yield item, SCHEMA_HTTP.description, literal(description)
    yield from ((item, SKOS.altLabel, literal(name)) for name in cells.get("altlabel", "").split(", ") if name)


def _named(name: str) -> Term:
    return CELL[percent_encode(" ".join(name.split()), safe="")]


@cache
def _property_of(column: str, is_date: bool) -> Term:
    """One of Wikidata's, if the column has its id or one of its names. Else whatever has the column's name."""
    if re.fullmatch(r"[Pp][1-9]\d*", column):
        return DIRECT[column.upper()]
    words = split_camel_case(column).replace("_", " ").lower()
    return _common_properties().get((re.sub(r"\W", "", words), is_date)) or _named(words)


@cache
def _common_properties() -> dict[tuple[str, bool], Term]:
    """By the letters of a name and by whether their values are dates, which tells the two meanings of "born" apart."""
    triples = [triple for triple in bundled_triples("ontologies", "wikidata.ttl") if triple[0] in DIRECT]
    dated = {s for s, _, o in triples if o == XSD.date}
    names = ((s, value_of(o)) for s, p, o in triples if p in (RDFS.label, SKOS.hiddenLabel))
    return {(re.sub(r"\W", "", name), s in dated): s for s, name in names}


def _entity_triples(entity: dict[str, Any]) -> Iterator[Triple]:
    """The names, and the best-ranked statements of each property, as in the truthy dump."""
    if "missing" in entity:
        return
    subject = _entity(entity["id"])
    for field, predicate in _TEXTS.items():
        for language, texts in (entity.get(field) or {}).items():
            if re.fullmatch(r"[a-z]{2,8}(-[a-z0-9]{1,8})*", language):
                for text in texts if isinstance(texts, list) else [texts]:
                    yield subject, predicate, f"{literal(text['value'])}@{language}"
    for name, statements in (entity.get("claims") or {}).items():
        predicate = _entity(name).replace(ENTITY.opening, DIRECT.opening)
        best = "preferred" if any(each["rank"] == "preferred" for each in statements) else "normal"
        values = (_claimed(each["mainsnak"].get("datavalue")) for each in statements if each["rank"] == best)
        yield from ((subject, predicate, value) for value in values if value)


def _entity(name: str) -> Term:
    if not re.fullmatch(r"[A-Z][\w-]+", name, re.ASCII):
        raise ValueError(f"{name} is no id")
    return ENTITY[name]


def _claimed(datavalue: dict[str, Any] | None) -> Term | None:
    match datavalue:
        case {"type": "wikibase-entityid", "value": {"id": name}}:
            return _entity(name)
        case {"type": "quantity", "value": {"amount": amount}}:
            return parse_number(amount)
        case {"type": "time", "value": {"time": time, "precision": precision}} if precision >= _YEAR_PRECISION:
            year, month, day = map(int, time.partition("T")[0].rsplit("-", 2))
            year += year < 0  # this format has no year 0, and XML Schema has
            parts = [f"{'-' * (year < 0)}{abs(year):04}", f"{month:02}", f"{day:02}"][: precision - _YEAR_PRECISION + 1]
            return literal("-".join(parts), (XSD.gYear, XSD.gYearMonth, XSD.date)[len(parts) - 1])
    return None
