"""Tables of facts as triples. What is not a full IRI stays a cell, which `cells.py` reads later."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import filterfalse
from operator import itemgetter
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode

from rdfkbc.documents.findings import CONFIDENCE_FIELDS
from rdfkbc.errors import Skip
from rdfkbc.files import split_table
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES, TIME_TYPES
from rdfkbc.rdf.literals import read_literal
from rdfkbc.rdf.placeholders import is_placeholder, require_value
from rdfkbc.rdf.terms import Term, Triple, datatype_of, is_literal, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, XSD, Namespace
from rdfkbc.sources.claim_rows import CLAIM_COLUMNS, SOURCE_COLUMNS, reified_row
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.values import MARKS, NONE, ORDERS, Convention, convention_for, convention_of, read_date, read_number

CELL = Namespace("urn:rdfkbc:cell:")
"""Cells that name something."""
CELL_TYPE = Namespace("urn:rdfkbc:convention:")
"""In place of `kbc:cell`, the datatypes of the cells whose reading depends on a `Convention`."""

Row = Mapping[str, str]
Conventions = Mapping[str, Convention]
"""By predicate."""

_ROLES = ("subject", "predicate", "object")
_FULL_IRI = re.compile(r"<(.*)>|((?:[a-z][a-z0-9+.-]*://|urn:|mailto:|tag:)\S*)", re.IGNORECASE)
_TAGGED = re.compile(r'".*"(@[a-zA-Z-]+|\^\^\S+)')
_XSD_DAY_OR_MORE = re.compile(r"-?\d{4,}(-\d\d){0,2}(Z|[-+]\d\d:\d\d)")


def is_facts_header(cells: Iterable[str]) -> bool:
    return set(_ROLES) <= {cell.lower() for cell in cells}


def read_facts(path: Path, text: str, log: ReadLog) -> Iterator[Triple]:
    rows = partial(split_table, path, text, _ROLES)
    return fact_triples(path, rows, log, is_semicolon_separated(text, "predicate"))


def fact_triples(
    name: object, rows: Callable[[Skip], Iterable[tuple[int, Row]]], log: ReadLog, has_semicolons: bool = False
) -> Iterator[Triple]:
    """Rows come with their line numbers. They are read twice, because a large table's would not fit in memory."""
    filled: dict[str, str] = {}

    def objects() -> Iterator[tuple[str, str]]:
        for _, row in rows(lambda _: None):
            filled.update(filter(itemgetter(1), row.items()))
            yield row.get("predicate", ""), row.get("object", "")

    conventions = conventions_of(objects(), has_semicolons)
    log.unused_columns(name, (column for column in filled if column not in (*_ROLES, *CLAIM_COLUMNS, "datatype")))
    file = Path(str(name)).name

    def triples(row: Row) -> list[Triple]:
        if CLAIM_COLUMNS.isdisjoint(row):
            return [row_triple(row, conventions, require_value)]
        triple = row_triple(row, conventions, _filled)
        # With nothing to link or to locate, it is a candidate as it stands.
        is_ready = SOURCE_COLUMNS.keys().isdisjoint(row) and not any(map(is_cell, triple))
        return reified_row(KBC.TableRow if is_ready else KBC.ClaimRow, triple, row, file)

    return log.convert_rows(name, rows(log.skip), triples)


def is_semicolon_separated(text: str, column: str) -> bool:
    """As spreadsheets write where the comma is the decimal mark."""
    return bool(re.search(rf'{re.escape(column)}"? *;|; *"?{re.escape(column)}', text[: 2**16], re.IGNORECASE))


def conventions_of(cells: Iterable[tuple[str, str]], has_semicolons: bool) -> dict[str, Convention]:
    """Of cells by column. A column that shows nothing goes by the whole table, and then by its separator."""
    columns = defaultdict(set)
    for column, cell in cells:
        columns[column].add(cell)
    own = {column: convention_of(filterfalse(is_placeholder, cells)) for column, cells in columns.items()}
    table = NONE
    for convention in own.values():
        table |= NONE if Convention.NAMES in convention else convention
    marks = table & MARKS or (MARKS if has_semicolons else NONE)
    return {
        column: convention | (convention & MARKS or marks) | (convention & ORDERS or table & ORDERS)
        for column, convention in own.items()
    }


def row_triple(row: Row, conventions: Conventions, require: Callable[[str, str], str]) -> Triple:
    """Raises a `ValueError` if the row cannot be used. `require` checks a cell of a column."""
    subject, predicate, value = cells = row.get("subject", ""), row.get("predicate", ""), row.get("object", "")
    if any(map(is_placeholder, cells)):
        for cell, column in zip(cells, _ROLES, strict=True):
            require(cell, column)
        if is_placeholder(value):
            return thing_cell(subject), thing_cell(predicate), literal(value, KBC.cell)
    convention = convention_for(value, conventions[predicate])
    return thing_cell(subject), thing_cell(predicate), _value(value, row.get("datatype", ""), convention)


def _filled(cell: str, column: str) -> str:
    """A claim's placeholder is kept, so that the claim is on record as rejected."""
    return cell or require_value(cell, column)


def stated(triple: Triple, row: Row) -> list[Triple]:
    """As seed, or as a candidate if the row has a confidence."""
    scores = {column: row[column] for column in CONFIDENCE_FIELDS if column in row}
    return reified_row(KBC.TableRow, triple, scores) if scores else [triple]


def is_cell(term: Term) -> bool:
    """Whether it still has to be read against the other files."""
    return term in CELL or (is_literal(term) and (datatype_of(term) == KBC.cell or datatype_of(term) in CELL_TYPE))


@lru_cache(maxsize=2**16)
def full_iri(cell: str) -> Term | None:
    match = _FULL_IRI.fullmatch(cell)
    try:
        return str(NamedNode(match[1] or match[2] or "")) if match else None
    except ValueError as error:
        raise ValueError(f"{cell!r:.80} is not a valid IRI: {error}. Percent-encode that character") from error


@lru_cache(maxsize=2**16)
def thing_cell(cell: str) -> Term:
    return full_iri(cell) or name_cell(cell)


@lru_cache(maxsize=2**16)
def name_cell(name: str) -> Term:
    return CELL[quote(_composed(" ".join(name.split())), safe=":")]


@cache
def _cell_type(convention: Convention) -> Term:
    return CELL_TYPE["+".join(str(flag.name).lower() for flag in convention)] if convention else KBC.cell


@cache
def convention_in(datatype: Term) -> Convention:
    """The one that a value cell was stored with."""
    if datatype not in CELL_TYPE:
        return NONE
    names = value_of(datatype).removeprefix(CELL_TYPE.address).upper().split("+")
    return Convention(sum(Convention[name].value for name in names))


def _composed(cell: str) -> str:
    """Some systems save an accent apart from its letter, and text from web pages has no-break spaces."""
    return unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ")


def _value(cell: str, datatype: str, convention: Convention) -> Term:
    if datatype and not is_placeholder(datatype):
        declared = XSD[datatype[4:]] if re.fullmatch(r"xsd:\w+", datatype) else full_iri(datatype)
        if declared is None:
            raise ValueError(f"the datatype {datatype!r:.60} is neither a full IRI nor xsd:NAME")
        return _typed(cell, declared, convention)
    if _TAGGED.fullmatch(cell):
        if tagged := read_literal(cell, {"xsd": XSD.address}):
            return tagged
        raise ValueError(f'{cell!r:.80} is not a valid literal. Write "text"@en, "text"^^xsd:NAME or "text"^^<IRI>')
    return full_iri(cell) or literal(_composed(cell), _cell_type(convention))


def _typed(cell: str, datatype: Term, convention: Convention) -> Term:
    """An ill-typed seed fact would widen the range of its property."""
    if datatype in TIME_TYPES and not _XSD_DAY_OR_MORE.fullmatch(cell):
        return read_date(cell, convention, keeps_midnight=datatype in (XSD.dateTime, XSD.dateTimeStamp))
    is_floating = datatype in (XSD.double, XSD.float) and re.fullmatch(r"[-+]?[\d.]+[eE][-+]?\d+", cell)
    if datatype in INTEGER_TYPES | FRACTION_TYPES and not is_floating:
        return literal(value_of(read_number(cell, convention, is_whole=datatype in INTEGER_TYPES)), datatype)
    return literal(cell, datatype)
