"""Tables whose header says what their rows are: lists of names, and pairs such as `ChemicalID,DiseaseID`.

Which classes, properties and ids they mean depends on the other files. So they load under provisional IRIs, which
`column_terms.py` replaces.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote as percent_encode

from rdfkbc.documents.findings import CONFIDENCE_FIELDS
from rdfkbc.errors import KbcError
from rdfkbc.files import possible_headers, split_table
from rdfkbc.rdf.placeholders import is_placeholder, require_value
from rdfkbc.rdf.prefixes import mesh_term
from rdfkbc.rdf.terms import Term, Triple, folded, literal, split_camel_case
from rdfkbc.rdf.vocabulary import RDF, RDFS, SKOS, Namespace
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.table_files import full_iri, is_facts_header, read_facts, stated

COLUMN = "urn:rdfkbc:column:"
ID, CLASS, PROPERTY = (Namespace(f"{COLUMN}{kind}/") for kind in ("id", "class", "property"))

_ID_COLUMN = re.compile(r"(?:(.+) )?(?:id|ui|iri|uri)")
_ENDING = re.compile(r"(?<=\w{4})(id|name|symbol|evidence|actions|terms)$", re.IGNORECASE)
_NO_CLASS = ("me sh", "mesh", "descriptor", "unique", "class", "concept", "term", "entity")
_OTHER_IDS = ("pub med", "pubmed", "parent")
_ROLES = ("subject", "predicate", "object", "source", "head", "tail", "from", "to")
_NUMBERED = re.compile(r" ?[12]$| [ab]$")
_NAMES = ("name", "label", "preferred label", "preferred name", "term", "heading", "symbol")
_SYNONYMS = ("synonyms", "synonym", "aliases", "alias", "entry terms")
"""How such columns' names end, as in MESHSynonyms."""
_RELATIONS = ("predicate", "property", "relation", "relationship", "direct evidence", "interaction actions")


@dataclass(frozen=True)
class _Side:
    """The columns of one thing in a row."""

    id: str
    names: list[str]
    """Such as a gene's name and its symbol. The preferred one comes first."""
    class_: str


class _Header:
    def __init__(self, cells: Sequence[str]) -> None:
        # Some databases write CHEMICALID for ChemicalID.
        is_caseless = all(cell.isalnum() and cell in (cell.upper(), cell.lower()) for cell in cells if cell)
        words = (_ENDING.sub(r" \1", cell) if is_caseless else split_camel_case(cell) for cell in cells)
        self._columns = {folded(name.replace("-", " ")): cell.lower() for name, cell in zip(words, cells, strict=True)}
        self.synonyms = [column for name, column in self._columns.items() if name.endswith(_SYNONYMS)]
        self.relation = self._find(*_RELATIONS)[:1]
        self.types = self._find("type", "class", "category")[:1]
        self.definitions = self._find("definition", "definitions", "description", "scope note")
        sides = [self._side(match) for match in map(_ID_COLUMN.fullmatch, self._columns) if match]
        sides = [side for side in sides if side.class_ not in _OTHER_IDS]
        named = [side for side in sides if side.names]
        self.paired = [side for side in sides if side.class_]
        if len(self.paired) > 2:
            # A relation joins two things, so a third, such as the organism, only qualifies it.
            self.paired = [side for side in self.paired if side.names][: 2 if self.relation else None]
        # A row's own id has a name, or the one named id has synonyms: then the other ids only refer elsewhere.
        own = [side for side in named if not side.class_ or (len(named) == 1 and self.synonyms)]
        is_clear = not any(side.class_ in _ROLES for side in self.paired)
        self.is_pairs = len(self.paired) == 2 and not own and is_clear
        self.listed = own or named or [_Side(side.id, self._find(*_NAMES), side.class_) for side in sides[:1]]
        self.is_names = bool(own or (len(self.listed) == 1 and self.listed[0].names and is_clear))

    @property
    def sides(self) -> list[_Side]:
        return self.paired if self.is_pairs else self.listed[:1]

    @property
    def used(self) -> set[str]:
        others = (
            [*self.relation, *CONFIDENCE_FIELDS] if self.is_pairs else self.synonyms + self.types + self.definitions
        )
        return {*others, *(column for side in self.sides for column in (side.id, *side.names))}

    def _find(self, *names: str) -> list[str]:
        return [self._columns[name] for name in names if name in self._columns]

    def _side(self, match: re.Match[str]) -> _Side:
        kind = match[1] or ""
        names = self._find(*(f"{kind} {name}".strip() for name in _NAMES), *filter(None, [kind]))
        return _Side(self._columns[match[0]], names, "" if kind in _NO_CLASS else _NUMBERED.sub("", kind))


def read_any_table(path: Path, text: str, log: ReadLog) -> Iterator[Triple]:
    unclear: list[_Side] = []
    for cells in possible_headers(text):
        if is_facts_header(cells):
            return read_facts(path, text, log)
        if (header := _Header(cells)).is_pairs or header.is_names:
            log.unused_columns(path, (cell for cell in cells if cell.lower() not in header.used))
            return _read(path, text, header, log)
        unclear = unclear or header.paired * (len(header.paired) > 1)
    if unclear:
        raise KbcError(
            f"{path}: its columns {', '.join(side.id for side in unclear)} are not the ids of two classes."
            " Keep two, named like ChemicalID and DiseaseID; or name the columns subject, predicate and object."
        )
    raise KbcError(
        f"{path}: no row near the top names the columns subject, predicate, object; or id and name, for a list of"
        " names; or the ids of two classes, such as ChemicalID and DiseaseID, for pairs. Add such a header."
    )


def _read(path: Path, text: str, header: _Header, log: ReadLog) -> Iterator[Triple]:
    ids = [side.id for side in header.sides]

    def convert(row: dict[str, str]) -> Iterable[Triple]:
        column, first = next(iter(row.items()))
        if first.startswith("#") and (column in ids or first[1:2] in " #" or not row[ids[0]]):  # "#MeToo" is a name
            return ()
        return _pair(row, header) if header.is_pairs else _entry(row, header)

    return log.convert_rows(path, split_table(path, text, ids, log.skip), convert)


def _entry(row: dict[str, str], header: _Header) -> Iterator[Triple]:
    [side] = header.sides
    classes = [*filter(None, [side.class_]), *_filled(row, header.types)]
    thing = _thing(row[side.id], side.id, classes[0] if classes else "")
    yield from ((thing, RDF.type, full_iri(each) or CLASS[encoded(_term_name(each))]) for each in classes)
    names = _filled(row, side.names)
    for cell in _filled(row, header.synonyms):
        names += filter(None, map(str.strip, re.split(r"[|\n]" if "|" in cell else r"[;\n]", cell)))
    if not names:
        require_value(row[side.names[0]], side.names[0])
    yield from _named(thing, SKOS.prefLabel, names)
    yield from ((thing, SKOS.definition, literal(text)) for text in _filled(row, header.definitions))


def _pair(row: dict[str, str], header: _Header) -> Iterator[Triple]:
    """Where a column names the relation, a row without one gives no fact: CTD only infers such pairs."""
    listed = "".join(_filled(row, header.relation)).replace("^", " ")  # CTD writes increases^expression
    relations = [each.strip() for each in listed.split("|") if each.strip()] if header.relation else [""]
    things = [_thing(row[side.id], side.id, side.class_) for side in header.paired]
    for thing, side in zip(things, header.paired, strict=True):
        yield thing, RDF.type, CLASS[encoded(side.class_)]
        yield from _named(thing, RDFS.label, _filled(row, side.names))
    for relation in relations:
        parts = header.paired[0].class_, _term_name(relation), header.paired[1].class_
        yield from stated((things[0], full_iri(relation) or PROPERTY["/".join(map(encoded, parts))], things[1]), row)


def _filled(row: dict[str, str], columns: list[str]) -> list[str]:
    return [row[column] for column in columns if not is_placeholder(row[column])]


def _named(thing: Term, preferred: Term, names: list[str]) -> Iterator[Triple]:
    return ((thing, SKOS.altLabel if place else preferred, literal(name)) for place, name in enumerate(names))


def _term_name(cell: str) -> str:
    """Letter case counts only in a prefixed name."""
    return cell if ":" in cell else folded(cell)


def _thing(cell: str, column: str, class_: str) -> Term:
    if mesh := mesh_term(require_value(cell, column)):
        return mesh
    if not (number := cell.removesuffix(".0")).isdecimal():  # as pandas writes a column that has gaps
        return full_iri(cell) or ID[encoded(cell)]
    if not class_:
        raise ValueError(f"the id {cell} does not say what it numbers. Name its column after a class, as in DrugID")
    return ID[f"{encoded(folded(class_))}/{number}"]


def encoded(text: str) -> str:
    return percent_encode(text, safe=":")
