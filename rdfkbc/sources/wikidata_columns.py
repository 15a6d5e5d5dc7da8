"""What the columns of an answer of Wikidata's query service hold, and which property each stands for.

The query itself is lost, so both are guessed: once for each column, and only where nothing speaks against it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from rdfkbc.rdf.placeholders import is_placeholder
from rdfkbc.rdf.terms import Term, short_name, split_camel_case
from rdfkbc.sources.table_files import name_cell
from rdfkbc.sources.values import is_bare_number, looks_like_date
from rdfkbc.sources.wikidata_dates import is_midnight
from rdfkbc.sources.wikidata_properties import ANYTHING, DIRECT, CommonProperty, common_properties, properties_called

ID = re.compile(r"<?(?:https?://www\.wikidata\.org/(?:entity|wiki|prop/direct)/|wdt?:)?([QP][1-9]\d*)>?")
NO_NAME = re.compile(r"<?https?://|Point\(")

_UNKNOWN = re.compile(r"t\d+|<?https?://www\.wikidata\.org/\.well-known/genid/.*")
_ABOUT = re.compile(r"(.+?)[_ ]?(alt[_ ]?label|label|description|precision)", re.IGNORECASE)
_CODE = re.compile(r"\d{4}([-.])(\d\1\d+|\d+\1\d)|\d+\.\d+\.\d{1,2}")  # a CAS number or a version


class Kind(Enum):
    ITEMS = auto()
    NAMES = auto()
    """Items, of which the table has only the labels."""
    PROPERTIES = auto()
    """Those of the next column."""
    DATES = auto()
    NUMBERS = auto()
    MIXED = auto()
    """The values of a column of properties."""
    TEXT = auto()


@dataclass
class Variable:
    """`x` with its `xLabel`, `xAltLabel`, `xDescription` and `xPrecision`."""

    name: str
    columns: dict[str, str] = field(default_factory=dict)
    """By role."""
    cells: list[str] = field(default_factory=list)
    """Its value in each row, or nothing."""
    kind: Kind = Kind.TEXT
    property: Term | None = None
    remark: str = ""


def variables_of(columns: Iterable[str], rows: Sequence[Mapping[str, str]]) -> list[Variable]:
    """The first is the subject: `item`, or else the first column."""
    found: dict[str, Variable] = {}
    for column in (columns := sorted(filter(None, columns), key=lambda column: column != "item")):
        match = None if f"{column}Label" in columns else _ABOUT.fullmatch(column)  # as `recordLabel` is a value
        name, role = (match[1], re.sub("[_ ]", "", match[2].lower())) if match else (column, "value")
        found.setdefault(name, Variable(name)).columns[role] = column
    variables = list(found.values())
    for before, variable in zip([None, *variables], variables, strict=False):
        cells = (row.get(variable.columns.get("value") or variable.columns.get("label", ""), "") for row in rows)
        variable.cells = ["" if is_placeholder(cell) or _UNKNOWN.fullmatch(cell) else cell for cell in cells]
        is_paired = before and before is not variables[0] and before.kind == Kind.PROPERTIES
        variable.kind = Kind.MIXED if is_paired else _kind(variable)
    _choose_properties(variables)
    return variables


def _kind(variable: Variable) -> Kind:
    if not (cells := set(filter(None, variable.cells))):
        return Kind.TEXT
    ids = [match[1] for match in map(ID.fullmatch, cells) if match]
    if "value" in variable.columns and ids and ("label" in variable.columns or 2 * len(ids) >= len(cells)):
        return Kind.PROPERTIES if all(each[0] == "P" for each in ids) else Kind.ITEMS
    if re.search(r"(_id|I[dD])$", variable.name):
        return Kind.TEXT
    dated = [each.is_date for each in _candidates(variable)]
    if dated and all(dated):
        return Kind.DATES
    # People who edit an answer leave dirty cells, which cost their rows. But 10115 beside SW1A is a code too.
    may_be_dirty = "value" in variable.columns
    for kind, fits in ((Kind.NUMBERS, is_bare_number), (Kind.DATES, _is_date))[any(dated) :]:
        others = [cell for cell in cells if not fits(cell)]
        if not others or (may_be_dirty and 2 * len(others) <= len(cells) and not any(map(_is_code, others))):
            return kind
    return Kind.TEXT if "value" in variable.columns else Kind.NAMES


def _is_date(cell: str) -> bool:
    return is_midnight(cell) or (looks_like_date(cell) and not _CODE.fullmatch(cell))


def _is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell) or re.fullmatch(r"(?=.*\d)[A-Z\d][A-Z\d :.-]*", cell))


def _explicit(variable: Variable) -> Term | None:
    return DIRECT[variable.name.upper()] if re.fullmatch(r"[Pp][1-9]\d*", variable.name) else None


def _candidates(variable: Variable) -> list[CommonProperty]:
    if explicit := _explicit(variable):
        return [common_properties()[explicit]] if explicit in common_properties() else []
    return properties_called(variable.name)


def _choose_properties(variables: list[Variable]) -> None:
    subject, *others = variables
    facts = [each for each in others if each.kind in (Kind.ITEMS, Kind.NAMES, Kind.DATES, Kind.NUMBERS)]
    # The sort of values tells the two meanings of "born" apart.
    candidates = [[one for one in _candidates(each) if one.is_date == (each.kind == Kind.DATES)] for each in facts]
    classes = ANYTHING
    for (only,) in (each for each in candidates if len(each) == 1):
        classes = classes & only.subjects or classes
    earlier: list[tuple[Variable, frozenset[Term]]] = []
    for variable, possible in zip(facts, candidates, strict=True):
        fitting = [each for each in possible if each.subjects & classes]
        other_subjects = {class_ for each in possible if each not in fitting for class_ in each.subjects}
        owners = (one for one, range_ in earlier if range_ & other_subjects or _follows(subject, one, variable))
        if explicit := _explicit(variable):
            variable.property, variable.remark = explicit, short_name(explicit)
        elif owner := next(owners, None):
            variable.remark = f"it may describe {owner.name}"
        elif possible and not fitting:
            variable.remark = f"{_listed(possible)} is not said of the same things as the other columns"
        elif len(fitting) == 1:
            variable.property, variable.remark = fitting[0].iri, _listed(fitting)
        else:
            variable.property = name_cell(split_camel_case(variable.name).replace("_", " ").lower())
            variable.remark = "a property of its own" + (f", since it may be {_listed(fitting)}" if fitting else "")
        if variable.kind in (Kind.ITEMS, Kind.NAMES):
            earlier.append((variable, frozenset().union(*(each.values for each in fitting))))


def _listed(properties: Iterable[CommonProperty]) -> str:
    return " or ".join(f"{short_name(each.iri)} ({each.label})" for each in properties)


def _follows(subject: Variable, earlier: Variable, variable: Variable) -> bool:
    """Whether the rows show that the variable depends on the earlier one, and not on the subject alone."""
    of_item, of_earlier = defaultdict(set), defaultdict(set)
    for item, other, value in zip(subject.cells, earlier.cells, variable.cells, strict=True):
        if other and value:
            of_item[item].add((other, value))
            of_earlier[other].add((item, value))
    # An answer pairs each value of one of an item's properties with each of another, unless a LIMIT cuts it short.
    sizes = (
        (len(pairs), *map(len, map(set, zip(*pairs, strict=True)))) for pairs in of_item.values() if len(pairs) > 1
    )
    if incomplete := [size < lefts * rights for size, lefts, rights in sizes if lefts > 1 < rights]:
        return 2 * sum(incomplete) > len(incomplete)
    # The towns of one country do not all have the same population.
    shared = [{value for _, value in pairs} for pairs in of_earlier.values() if len({item for item, _ in pairs}) > 1]
    varies = len(set(filter(None, variable.cells))) > 1
    return variable.kind == Kind.NUMBERS and varies and bool(shared) and all(len(values) == 1 for values in shared)
