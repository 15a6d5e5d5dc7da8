"""Decisions and corrections from an exported CSV file, after a spreadsheet has had its way with it.

A row is known by its `id`, an IRI, which spreadsheets leave alone.
"""

from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import read_text, split_table
from rdfkbc.rdf.terms import digest, iri, literal
from rdfkbc.results.export import checksum
from rdfkbc.results.facts import Fact
from rdfkbc.review.decision import Decision
from rdfkbc.review.recorder import Recorder
from rdfkbc.review.respelling import is_respelling
from rdfkbc.review.terms import TermReader

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "true", "1"), True),
    **dict.fromkeys(("reject", "rejected", "no", "n", "false", "0"), False),
    "undo": None,
}
_PARTS = ("subject", "predicate", "object")


def follow_sheet(path: Path, recorder: Recorder) -> tuple[list[Decision], list[Decision]]:
    """Returns the decisions made, and those taken back."""
    made, undone = dict[str, Decision](), list[Decision]()
    first_rows: dict[str, tuple[int, object]] = {}
    for line, cells in split_table(path, read_text(path), required=("decision", "id")):
        word = cells["decision"]
        try:
            if _is_untouched(cells) or not (fact := _fact(cells, recorder)):
                continue
            edits = [_edit(cells, fact, part, recorder) for part in _PARTS]
            if not word and not any(edits):
                continue
            accepted = _verdict(word) if word else True
            wish = edits if any(edits) and accepted is not None else accepted
            if (first := first_rows.setdefault(fact.iri, (line, wish)))[1] != wish:
                raise KbcError(f"line {first[0]} decides otherwise about {fact}. Empty one of the two cells.")
            if accepted is None:
                undone += recorder.undo(fact)
            elif any(edits):
                made[fact.iri] = recorder.correct(fact, *edits)
            else:
                made[fact.iri] = recorder.decide(fact, accepted=accepted)
        except KbcError as error:
            raise KbcError(f"{path}, line {line}: {error}\nNo decision of this file was recorded.") from error
    return list(made.values()), undone


def _is_untouched(cells: dict[str, str]) -> bool:
    """Most rows are, and their ids and checksums show it without a look at the store."""
    if cells["decision"] or not all(_is_as_exported(cells, part) for part in _PARTS):
        return False
    subject, predicate, value, datatype = (cells.get(column, "") for column in (*_PARTS, "datatype"))
    triple = iri(subject), iri(predicate), literal(value, iri(datatype)) if datatype else iri(value)
    return cells["id"].endswith(digest(*triple))


def _is_as_exported(cells: dict[str, str], part: str) -> bool:
    """Whether the label is."""
    place = _PARTS.index(part)
    return checksum(cells.get(f"{part}_label", "")) in cells.get("checksum", "").split()[place : place + 1]


def _verdict(word: str) -> bool | None:
    if word.casefold() not in _WORDS:
        raise KbcError(f"{word!r:.40} is not a decision. Write accept, reject or undo, or leave the cell empty.")
    return _WORDS[word.casefold()]


def _fact(cells: dict[str, str], recorder: Recorder) -> Fact | None:
    fact = recorder.lookup.statement(cells["id"])
    if fact is None and cells["decision"]:
        raise KbcError(
            f"the results have no fact with the id {cells['id']!r:.120}. Empty this row's decision, or export again."
        )
    return fact


def _edit(cells: dict[str, str], fact: Fact, part: str, recorder: Recorder) -> str | None:
    """What the curator wrote for this part of the fact, in the column of its term or in that of its label."""
    place = _PARTS.index(part)
    columns = [name for name in (part, f"{part}_label") if not is_respelling(cells.get(name, ""), getattr(fact, name))]
    if not columns or (_is_as_exported(cells, part) and part not in columns):
        return None
    meant = {_term(recorder.drafter().terms, fact, part, cells[name]) for name in columns[: 1 + bool(fact.datatype)]}
    if len(meant) > 1:
        raise KbcError(f"its {' and its '.join(columns)} were edited differently. Make them agree.")
    return None if meant == {fact.triple[place]} else cells[columns[0]]


def _term(terms: TermReader, fact: Fact, part: str, text: str) -> str:
    if part == "object":
        return terms.object(text, iri(fact.predicate), like=fact.triple[2])
    return terms.entity(text) if part == "subject" else terms.property(text)
