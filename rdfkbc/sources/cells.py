"""Table cells as terms. This needs the prefixes, names and ranges of all files, so it waits until they are loaded."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import quote as percent_encode
from urllib.parse import unquote

from rdfkbc.errors import KbcError
from rdfkbc.logic.atoms import Origin, add_certain
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES, TEXT_TYPES, TIME_TYPES
from rdfkbc.rdf.prefixes import expansions
from rdfkbc.rdf.spellings import parse_date, parse_number
from rdfkbc.rdf.terms import Term, folded, iri, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, NAME_PROPERTIES, OWL, RDF, RDFS, XSD
from rdfkbc.sources.table_files import CELL
from rdfkbc.tables import Tables, one_of, quote, within

_IS_CELL = f"ends_with(o, {quote(f'^^{KBC.cell}')})"
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_NO_VALUE = re.compile(r"#.*|n/?a|nan|-?inf|null|none|unknown|[-?]", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"\d{5}([.,]\d+)?")
_ONE_MARK = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r"-?([1-9]\d{0,2}([.\s]\d{3})+(,\d+)?|\d+,\d+)")


def read_cells(tables: Tables, namespaces: Sequence[tuple[str, str]], base: str) -> dict[Term, str]:
    """Replace the cells in `loaded`. Names that nothing has yet make new things, which are returned."""
    in_cell = {place: within(place, CELL) for place in "sp"}
    if not tables.count(f"SELECT count(*) FROM loaded WHERE {in_cell['s']} OR {in_cell['p']} OR {_IS_CELL}"):
        return {}
    reader = _CellReader(tables, namespaces, base)
    for place, condition in in_cell.items():
        cells = tables.rows(f"SELECT DISTINCT {place} FROM loaded WHERE {condition} ORDER BY 1")
        read = ((cell, reader.thing(unquote(cell[len(CELL.opening) : -1]), place == "p")) for (cell,) in cells)
        tables.create_from_rows("cells", "old VARCHAR, new VARCHAR", read)
        tables.run(f"UPDATE loaded SET {place} = new FROM cells WHERE {place} = old")
    cells = tables.rows(
        f"SELECT p, o, max(origin) >= {Origin.SEED} FROM loaded WHERE {_IS_CELL} GROUP BY p, o ORDER BY ALL"
    )
    values = ((p, cell, reader.value(value_of(cell), p, is_seed=is_seed)) for p, cell, is_seed in cells)
    tables.create_from_rows("cells", "property VARCHAR, old VARCHAR, new VARCHAR", values)
    tables.run("UPDATE loaded SET o = new FROM cells WHERE p = property AND o = old")
    names = ((thing, RDFS.label, literal(name)) for thing, name in reader.new_names.items())
    add_certain(tables, "loaded", names)
    return reader.new_names


def _number(cell: str, property_: Term, *, is_whole: bool) -> Term | None:
    """With a decimal point or a decimal comma. Only the range can tell what one mark before three digits is."""
    if _ONE_MARK.fullmatch(cell):
        if "," in cell and not is_whole:
            remedy = f"Write {cell.replace(',', '')} or {cell.replace(',', '.')}"
            raise _unclear(cell, property_, f"can be read in two ways. {remedy}")
        return parse_number(cell.replace(".", "") if is_whole else cell)
    return parse_number(cell.replace(".", "").replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell)


def _unclear(cell: str, property_: Term, problem: str) -> KbcError:
    return KbcError(f"The value {cell!r} of {property_} in a loaded table {problem}, and load the table again.")


class _CellReader:
    def __init__(self, tables: Tables, namespaces: Sequence[tuple[str, str]], base: str) -> None:
        self.new_names: dict[Term, str] = {}
        self._tables, self._namespaces, self._base = tables, namespaces, base
        self._declared: dict[Term, set[Term]] = defaultdict(set)
        for term, kind in tables.rows(
            f"""SELECT s, o FROM loaded WHERE p = {quote(RDFS.range)}
                OR o IN {one_of([OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property, OWL.Class, RDFS.Class])}"""
        ):
            self._declared[term].add(kind)
        self._named: dict[str, set[Term]] = defaultdict(set)
        for term in self._declared:
            self._named[folded(short_name(term))].add(term)
        for term, name in tables.stream(f"SELECT s, o FROM loaded WHERE p IN {one_of(NAME_PROPERTIES)}"):
            self._named[folded(value_of(name))].add(term)

    def thing(self, cell: str, is_property: bool = False) -> Term:
        if known := RDF.type if is_property and cell == "a" else self._known(cell, is_property):
            return known
        new = iri(f"{self._base}{'property' if is_property else 'entity'}/{percent_encode(cell.replace(' ', '_'))}")
        self._named[folded(cell)].add(new)
        self.new_names[new] = cell
        return new

    def value(self, cell: str, property_: Term, *, is_seed: bool) -> Term:
        declared = self._declared.get(property_, set())
        # The reasoner rejects such a candidate, but would take such a seed fact for the property's usage.
        if is_seed and declared & (TIME_TYPES | INTEGER_TYPES | FRACTION_TYPES) and _NO_VALUE.fullmatch(cell):
            raise _unclear(cell, property_, "stands for a missing value. Delete its row")
        if declared & TIME_TYPES:
            if _DAY_NUMBER.fullmatch(cell):
                raise _unclear(cell, property_, "looks like a spreadsheet's day number. Write dates as YYYY-MM-DD")
            return parse_date(cell) or literal(cell, XSD.dateTime if "T" in cell and ":" in cell else XSD.string)
        if declared & (INTEGER_TYPES | FRACTION_TYPES):
            return _number(cell, property_, is_whole=not declared & FRACTION_TYPES) or literal(cell)
        if XSD.boolean in declared and cell.lower() in ("true", "false"):
            return literal(cell.lower(), XSD.boolean)
        if declared & TEXT_TYPES or property_ in NAME_PROPERTIES:
            return literal(cell)
        if by_its_look := parse_number(cell) if _PLAIN_NUMBER.fullmatch(cell) else parse_date(cell):
            return by_its_look
        if OWL.DatatypeProperty in declared or any(kind in XSD or kind == RDFS.Literal for kind in declared):
            return literal(cell)
        if property_ == RDF.type or declared - {RDF.Property}:
            return self.thing(cell)
        return self._known(cell) or literal(cell)

    def _known(self, cell: str, is_property: bool = False) -> Term | None:
        expanded = expansions(cell, self._namespaces)
        if len(expanded) == 1:
            return expanded[0]
        named = (
            (self._used.intersection(expanded) or {expanded[0]}) if expanded else self._named.get(folded(cell), set())
        )
        # Ontologies often give a class and a property one name.
        fitting = {term for term in named if self._is_property(term) == is_property} or named
        if len(fitting) > 1:
            raise KbcError(
                f"The name {cell!r} in a loaded table fits {' and '.join(sorted(fitting)[:5])}."
                " Write the IRI that you mean in its place, and load the table again."
            )
        return min(fitting, default=None)

    @cached_property
    def _used(self) -> set[Term]:
        terms = "SELECT DISTINCT unnest([s, p, o]) AS term FROM loaded"
        return {term for (term,) in self._tables.stream(f"FROM ({terms}) WHERE term[1] = '<'")}

    def _is_property(self, term: Term) -> bool:
        return bool(self._declared.get(term, set()) - {OWL.Class, RDFS.Class})
