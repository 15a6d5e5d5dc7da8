"""Table cells as terms. This needs the prefixes, names and ranges of all files, so it waits until they are loaded."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from urllib.parse import quote as percent_encode
from urllib.parse import unquote

from rdfkbc.knowledge.shapes import shape_schema
from rdfkbc.link.minting import Minter, namesake
from rdfkbc.link.tables import resolve_table_names
from rdfkbc.logic.atoms import Origin, add_certain
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES, TEXT_TYPES, TIME_TYPES
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.prefixes import expansions
from rdfkbc.rdf.terms import Term, datatype_of, digest, folded, iri, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, OWL, RDF, RDFS, SH, SKOS, XSD
from rdfkbc.sources.table_files import CELL, CELL_TYPE, convention_in
from rdfkbc.sources.values import Convention, read_date, read_number, value_by_its_look
from rdfkbc.store.manifest import Manifest
from rdfkbc.tables import Tables, one_of, quote, within
from rdfkbc.units.declarations import UnitDeclarations
from rdfkbc.units.units import Unit, currencies_called

IS_CELL = f"(ends_with(o, {quote(f'^^{KBC.cell}')}) OR o[-1] = '>' AND contains(o, {quote(f'^^{CELL_TYPE.opening}')}))"
"""SQL for whether the object `o` is a cell that may be a value."""
HAS_CELL = " OR ".join([*(within(place, CELL) for place in "spo"), IS_CELL])

_TRUTHS = {"true": "true", "yes": "true", "1": "true", "false": "false", "no": "false", "0": "false"}
_DECLARATIONS = frozenset({OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property, OWL.Class, RDFS.Class})
_SIGN = re.compile(r"[A-Z]{0,2}[$£€¥]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
_RENAMED = "old VARCHAR, new VARCHAR"
_READ = "old VARCHAR, new VARCHAR, problem VARCHAR"


def read_cells(tables: Tables, namespaces: Sequence[tuple[str, str]], manifest: Manifest) -> dict[Term, str]:
    """Replace the cells in `loaded`. Names that nothing has yet make new things, which are returned.

    A row with a cell that cannot be read moves, as it was stored, to the table `unusable(s, p, o, problem)`.
    The table `table_aliases(old, new)` has what each name would be called if it had not been linked to another.
    """
    tables.create_from_rows("table_aliases", _RENAMED, ())
    tables.create("unusable", "SELECT s, p, o, '' AS problem FROM loaded LIMIT 0")
    if not tables.create("celled", f"FROM loaded WHERE {HAS_CELL}"):
        return {}
    reader = CellReader(tables, namespaces, Minter.of(manifest))
    for place in "spo":
        cells = tables.rows(f"SELECT DISTINCT {place} FROM celled WHERE {within(place, CELL)} ORDER BY 1")
        things = ((cell, *_tried(reader.thing, name_in(cell), place == "p")) for (cell,) in cells)
        tables.create_from_rows(f"{place}_cells", _READ, things)
    with_property = "(SELECT celled.*, coalesce(new, p) AS property FROM celled LEFT JOIN p_cells ON p = old)"
    cells = tables.rows(f"SELECT DISTINCT property, o FROM {with_property} WHERE {IS_CELL} ORDER BY ALL")
    values = ((property_, cell, *_tried(reader.value, cell, property_)) for property_, cell in cells)
    tables.create_from_rows("value_cells", f"property VARCHAR, {_READ}", values)
    # A candidate's unreadable value stays text, so that the reasoner rejects it and says why.
    tables.create(
        "celled",
        f"""SELECT rows.*, coalesce(a.new, s) AS subject,
                   coalesce(c.new, v.new, if(v.problem NOTNULL, regexp_replace(o, '\\^\\^<[^>]*>$', ''), o)) AS object,
                   coalesce(a.problem, b.problem, c.problem, if(origin >= {Origin.SEED}, v.problem, NULL)) AS problem
            FROM {with_property} rows LEFT JOIN s_cells a ON s = a.old LEFT JOIN p_cells b ON p = b.old
            LEFT JOIN o_cells c ON o = c.old LEFT JOIN value_cells v ON o = v.old AND rows.property = v.property""",
    )
    tables.run(f"DELETE FROM loaded WHERE {HAS_CELL}")
    tables.run("INSERT INTO loaded SELECT subject, property, object, origin, weight FROM celled WHERE problem ISNULL")
    names = reader.new_names
    if tables.create("unusable", "SELECT DISTINCT s, p, o, problem FROM celled WHERE problem NOTNULL"):
        used = tables.rows("SELECT DISTINCT unnest([subject, property, object]) FROM celled WHERE problem ISNULL")
        names = {thing: names[thing] for (thing,) in sorted(used) if thing in names}
    tables.run("DROP TABLE celled")
    spellings = _join_spellings(tables, reader, names, manifest)
    tables.create_from_rows("table_aliases", _RENAMED, reader.aliases.items())
    labels = (
        (thing, SKOS.altLabel if rank else RDFS.label, literal(name))
        for thing, each in spellings.items()
        for rank, name in enumerate(each)
    )
    add_certain(tables, "loaded", labels)
    return {thing: each[0] for thing, each in spellings.items()}


def _join_spellings(
    tables: Tables, reader: "CellReader", names: dict[Term, str], manifest: Manifest
) -> dict[Term, list[str]]:
    """Make one entity of "Acme" and "Acme Inc.". Returns the names of each new thing, the best first."""
    minter = Minter.of(manifest)
    entities = {thing: name for thing, name in names.items() if not thing.startswith(f"<{minter.base}property/")}
    renamed, spellings = resolve_table_names(tables, minter, entities, manifest.settings.language)
    if changes := {old: new for old, new in renamed.items() if old != new}:
        tables.create_from_rows("respelled", _RENAMED, changes.items())
        for place in "so":
            tables.run(f"UPDATE loaded SET {place} = new FROM respelled WHERE {place} = old")
        reader.aliases |= {old: new for old, new in changes.items() if old not in spellings}
    return {thing: [name] for thing, name in names.items() if thing not in renamed} | spellings


def name_in(cell: Term) -> str:
    return unquote(cell[len(CELL.opening) : -1])


def _tried(read: Callable[..., Term], *arguments: object) -> tuple[str, str]:
    """The term or the problem."""
    try:
        return read(*arguments), ""
    except ValueError as error:
        return "", " ".join(str(error).split())


class CellReader:
    """Reads against the table `loaded`. Its methods raise a `ValueError` for a cell that cannot be used."""

    def __init__(self, tables: Tables, namespaces: Sequence[tuple[str, str]], minter: Minter) -> None:
        self.new_names: dict[Term, str] = {}
        self.aliases: dict[Term, Term] = {}
        """What a name would be called if nothing loaded had it, and what does."""
        self._tables, self._namespaces, self._minter = tables, namespaces, minter
        self._labelled: set[Term] = set()
        self._declared: dict[Term, set[Term]] = defaultdict(set)
        for term, kind in tables.rows(
            f"""SELECT s, o FROM loaded WHERE p = {quote(RDFS.range)}
                OR o IN {one_of(_DECLARATIONS)}"""
        ):
            self._declared[term].add(kind)
        self._named: dict[str, set[Term]] = defaultdict(set)
        shape_names = self._declare_by_shapes()
        for term in self._declared:
            self._named[folded(short_name(term))].add(term)
        for term, name in tables.stream(f"SELECT s, o FROM loaded WHERE p IN {one_of(NAME_PROPERTIES)}"):
            self._named[folded(value_of(name))].add(term)
            self._labelled.add(term)
        for term, name in shape_names:
            if term not in self._labelled:
                self._named[folded(value_of(name))].add(term)
        self._inherit_datatypes()
        self._wanted_units = cache(self._find_units)

    def thing(self, cell: str, is_property: bool = False) -> Term:
        if known := RDF.type if is_property and cell == "a" else self.known(cell, is_property):
            if not is_property and known not in self.new_names and not expansions(cell, self._namespaces):
                self.aliases.setdefault(self._minter.in_table(cell), known)
            return known
        if is_property:
            new = iri(f"{self._minter.base}property/{percent_encode(cell.replace(' ', '_'))}")
        elif (new := self._minter.in_table(cell)) in self.new_names or new in self._labelled:
            new = namesake(new, digest(cell)[:6])  # until the two are found to be one
        self._named[folded(cell)].add(new)
        self.new_names[new] = cell
        return new

    def value(self, stored: Term, property_: Term) -> Term:
        """A cell that misses the range is refused, because the reasoner would take it for the property's usage."""
        cell, convention = value_of(stored), convention_in(datatype_of(stored))
        declared = self._declared.get(property_, set())
        if declared & TIME_TYPES:
            return read_date(cell, convention, keeps_midnight=bool(declared & {XSD.dateTime, XSD.dateTimeStamp}))
        if declared & (INTEGER_TYPES | FRACTION_TYPES):
            self._check_currency(cell, property_)
            return read_number(cell, convention, is_whole=not declared & FRACTION_TYPES)
        if XSD.boolean in declared:
            if cell.lower() not in _TRUTHS:
                raise ValueError(f"{cell!r:.60} is no truth value. Write true or false")
            return literal(_TRUTHS[cell.lower()], XSD.boolean)
        if declared & TEXT_TYPES or property_ in NAME_PROPERTIES + DESCRIPTION_PROPERTIES:
            return literal(cell)
        if OWL.DatatypeProperty in declared or any(kind in XSD or kind == RDFS.Literal for kind in declared):
            return value_by_its_look(cell, convention) or literal(cell)
        if declared - {RDF.Property} and Convention.FEW_VALUES in convention:
            return self.thing(cell)
        if declared - {RDF.Property, OWL.ObjectProperty} and (known := self.known(cell)):
            return known
        if by_its_look := value_by_its_look(cell, convention):
            return by_its_look
        if property_ == RDF.type or declared - {RDF.Property}:
            return self.thing(cell)
        return self.known(cell) or literal(cell)

    def known(self, cell: str, is_property: bool = False) -> Term | None:
        expanded = expansions(cell, self._namespaces)
        if len(expanded) == 1:
            return expanded[0]
        named = (
            (self._used.intersection(expanded) or {expanded[0]}) if expanded else self._named.get(folded(cell), set())
        )
        # Ontologies often give a class and a property one name.
        fitting = {term for term in named if self._is_property(term) == is_property} or named
        if len(fitting) > 1:
            raise ValueError(f"the name {cell!r} fits {' and '.join(sorted(fitting)[:5])}. Write the IRI that you mean")
        return min(fitting, default=None)

    def _declare_by_shapes(self) -> list[tuple[Term, Term]]:
        """Shapes give the ranges that the ontology does not. Returns the names that they give to properties."""
        triples = self._tables.rows(f"SELECT s, p, o FROM loaded WHERE {within('p', SH)}")
        if triples:
            triples += self._tables.rows(f"SELECT s, p, o FROM loaded WHERE p IN {one_of([RDF.first, RDF.rest])}")
        schema = list(shape_schema(Graph(triples)))
        ranged = {term for term, kinds in self._declared.items() if kinds - _DECLARATIONS}
        for term, link, kind in schema:
            if link in (RDF.type, RDFS.range) and term not in ranged and term not in BLANK:
                self._declared[term].add(kind)
        return [(term, name) for term, link, name in schema if link == RDFS.label]

    def _check_currency(self, cell: str, property_: Term) -> None:
        """A sign is dropped only if it may stand for the unit that the property declares."""
        units = currencies_called(sign[0]) if (sign := _SIGN.search(cell)) else ()
        if units and (wanted := self._wanted_units(property_)) and wanted.isdisjoint(units):
            raise ValueError(f"{cell!r:.60} is not in {min(wanted).name}, as its property demands. Convert it")

    def _find_units(self, property_: Term) -> set[Unit]:
        above = self._tables.rows(
            f"""WITH RECURSIVE above(term) AS (
                    SELECT {quote(property_)}
                    UNION SELECT o FROM loaded JOIN above ON s = term WHERE p = {quote(RDFS.subPropertyOf)}
                ) FROM above ORDER BY term <> {quote(property_)}, term"""
        )
        names = f"SELECT o FROM loaded WHERE s = {quote(property_)} AND p IN {one_of(NAME_PROPERTIES)} ORDER BY o"
        labels = [value_of(name) for (name,) in self._tables.rows(names)]
        return set(UnitDeclarations(self._tables).measure((term for (term,) in above), labels, "en").units)

    def _inherit_datatypes(self) -> None:
        """A property takes the datatypes of its superproperties, and those that its range restricts."""
        links = one_of([RDFS.subPropertyOf, OWL.equivalentProperty, RDFS.range, OWL.onDatatype])
        for term, datatype in self._tables.rows(
            f"""WITH RECURSIVE links AS (SELECT s, o FROM loaded WHERE p IN {links}),
                typed AS (FROM links WHERE {within("o", XSD)}
                          UNION SELECT links.s, typed.o FROM links JOIN typed ON links.o = typed.s)
                FROM typed"""
        ):
            self._declared[term].add(datatype)

    @cached_property
    def _used(self) -> set[Term]:
        terms = "SELECT DISTINCT unnest([s, p, o]) AS term FROM loaded"
        return {term for (term,) in self._tables.stream(f"FROM ({terms}) WHERE term[1] = '<'")}

    def _is_property(self, term: Term) -> bool:
        return bool(self._declared.get(term, set()) - {OWL.Class, RDFS.Class})
