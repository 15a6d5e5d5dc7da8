"""Decisions from an exported CSV file, after a spreadsheet has had its way with it.

A row is known by its `id`, an IRI, which spreadsheets leave alone. Its names, dates and numbers are not read.
"""

from dataclasses import dataclass
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import read_text, split_table
from rdfkbc.results.export import as_text
from rdfkbc.results.facts import Fact
from rdfkbc.results.lookup import Lookup

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "true", "1"), True),
    **dict.fromkeys(("reject", "rejected", "no", "n", "false", "0"), False),
    "undo": None,
}


@dataclass(frozen=True)
class Row:
    line: int
    fact: Fact
    accepted: bool | None
    """`None` takes a decision back."""


def read_sheet(path: Path, lookup: Lookup) -> list[Row]:
    """The rows that have a decision, one for each fact."""
    rows: dict[str, Row] = {}
    for line, cells in split_table(path, read_text(path), required=("decision", "id")):
        if not cells["decision"]:
            continue
        try:
            row = Row(line, _fact(cells, lookup), _verdict(cells["decision"]))
            if (first := rows.setdefault(row.fact.iri, row)).accepted != row.accepted:
                raise ValueError(f"line {first.line} decides otherwise about {row.fact}. Empty one of the two cells")
        except ValueError as error:
            raise KbcError(f"{path}, line {line}: {error}. No decision of this file was recorded.") from error
    return list(rows.values())


def _verdict(word: str) -> bool | None:
    if word.casefold() not in _WORDS:
        raise ValueError(f"{word!r:.40} is not a decision. Write accept, reject or undo, or leave the cell empty")
    return _WORDS[word.casefold()]


def _fact(cells: dict[str, str], lookup: Lookup) -> Fact:
    fact = lookup.statement(cells["id"])
    if fact is None:
        raise ValueError(
            f"the results have no fact with the id {cells['id']!r:.120}. Empty this row's decision, or export again"
        )
    columns = ("subject", "predicate", *(() if fact.datatype else ("object",)))
    if changed := [name for name in columns if cells.get(name) not in (None, as_text(getattr(fact, name)))]:
        raise ValueError(
            f"the {changed[0]} is not that of the row's id, {fact}. To correct a fact, reject it and load the right one"
        )
    return fact
