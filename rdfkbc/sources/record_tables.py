"""Tables whose rows are objects: JSON Lines, and data frames or dicts from Python."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import FENCE, LINE_END, read_text
from rdfkbc.frames import Frame
from rdfkbc.rdf.terms import Triple
from rdfkbc.sources.column_tables import read_any_table
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.table_files import Row, fact_triples, is_facts_header


def read_json_rows(path: Path, log: ReadLog) -> Iterator[Triple]:
    numbered = enumerate(LINE_END.split(read_text(path)), start=1)
    if not (lines := [(number, line) for number, line in numbered if line.strip() and not FENCE.fullmatch(line)]):
        raise KbcError(f"{path}: is empty. Write one JSON object a line.")
    return _record_triples(path, log.convert_rows(path, lines, lambda line: [(log.line, _parsed(line))]), log)


def frame_triples(frame: Frame, log: ReadLog) -> Iterator[Triple]:
    """Rows of facts may each have columns of their own, as those of JSON Lines may. Others are read as a CSV file."""
    if not frame.rows or any(map(is_facts_header, frame.rows)):
        return _record_triples(frame, enumerate(frame.rows, start=1), log)
    return read_any_table(Path(frame.name), frame.as_csv(), log)


def _record_triples(name: object, records: Iterable[tuple[int, object]], log: ReadLog) -> Iterator[Triple]:
    """Records come with their line numbers."""
    rows = list(log.convert_rows(name, list(records), lambda record: [(log.line, _row(record))]))
    if rows and not any("predicate" in row for _, row in rows):
        remedy = "Documents go to `extract`" if "text" in rows[0][1] else "Rename its fields"
        raise KbcError(f"{name}: no row has the fields subject, predicate and object. {remedy}.")
    return fact_triples(name, lambda _: rows, log)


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
