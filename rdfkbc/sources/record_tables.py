"""Tables whose rows are objects: JSON, JSON Lines, and data frames or dicts from Python."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import FENCE, LINE_END, kind_of, open_bytes, read_text, unfenced
from rdfkbc.frames import Frame
from rdfkbc.rdf.terms import Triple
from rdfkbc.sources.claim_rows import CLAIM_COLUMNS
from rdfkbc.sources.column_tables import read_any_table
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.table_files import Row, fact_triples, is_facts_header

_HEAD_BYTES = 2**16


def is_json_table(path: Path) -> bool:
    """Other JSON is JSON-LD."""
    if kind_of(path) != "json":
        return kind_of(path) in ("jsonl", "ndjson")
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"")  # UTF-16 has the zeros
    return bool(re.search(rb'(?i)"predicate"\s*:', head)) and not re.search(rb'"@\w+"\s*:', head)


def read_json_rows(path: Path, log: ReadLog) -> Iterator[Triple]:
    """One JSON value, or one a line."""
    text, whole = read_text(path), None
    try:
        whole = json.loads(unfenced(text), strict=False)
    except (ValueError, RecursionError) as error:
        if unfenced(text).lstrip().startswith("[") and "Extra data" not in str(error):
            raise KbcError(f"{path}: is not JSON: {error}. Save it again, whole.") from error
    if whole is not None:
        log.unit = "item"
        records = [each for part in (whole if isinstance(whole, list) else [whole]) for each in _records_in(part)]
        return _record_triples(path, enumerate(records, start=1), log)
    numbered = enumerate(LINE_END.split(text), start=1)
    if not (lines := [(number, line) for number, line in numbered if line.strip() and not FENCE.fullmatch(line)]):
        raise KbcError(f"{path}: is empty. Write one JSON object a line.")
    found = log.convert_rows(path, lines, lambda line: [(log.line, each) for each in _records_in(_parsed(line))])
    return _record_triples(path, found, log)


def frame_triples(frame: Frame, log: ReadLog) -> Iterator[Triple]:
    """Rows of facts may each have columns of their own, as those of JSON Lines may. Others are read as a CSV file."""
    if not frame.rows or any(map(is_facts_header, frame.rows)):
        log.unit = "row"
        return _record_triples(frame, enumerate(frame.rows, start=1), log)
    return read_any_table(Path(frame.name), frame.as_csv(), log)


def _record_triples(name: object, records: Iterable[tuple[int, object]], log: ReadLog) -> Iterator[Triple]:
    """Records come with their line numbers."""
    rows = list(log.convert_rows(name, list(records), lambda record: [(log.line, _row(record))]))
    if rows and not any("predicate" in row for _, row in rows):
        fields = rows[0][1]
        remedy = "Documents go to `extract`" if "text" in fields else f"Rename its fields: {', '.join(fields):.100}"
        raise KbcError(f"{name}: no row has the fields subject, predicate and object. {remedy}.")
    return fact_triples(name, lambda _: rows, log)


def _records_in(value: object) -> list[object]:
    """An object that only wraps a list of rows, as a model's answer for a document does, lends them its fields."""
    if not isinstance(value, dict) or not {"predicate", "text"}.isdisjoint(map(str.lower, value)):
        return value if isinstance(value, list) else [value]
    lists = [each for each in value.values() if isinstance(each, list) and all(isinstance(one, dict) for one in each)]
    shared = {key: each for key, each in value.items() if key.lower() in CLAIM_COLUMNS}
    return [shared | row for each in lists for row in each] if lists else [value]


def _parsed(line: str) -> object:
    try:
        return json.loads(line, strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{getattr(error, 'msg', error)}. Write one JSON object a line") from None


def _row(record: object) -> Row:
    """As the cells of a CSV file."""
    if not isinstance(record, Mapping):
        raise ValueError('a row must be an object, such as {"subject": "...", "predicate": "...", "object": "..."}')
    row = {str(key).strip().lower(): value for key, value in record.items()}
    for column in ("subject", "predicate", "object"):
        if isinstance(row.get(column), Mapping | list | tuple):
            raise ValueError(f"the {column} {row[column]!r:.60} is not one name or value. Write a row for each")
    return {column: _cell(value) for column, value in row.items()}


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
