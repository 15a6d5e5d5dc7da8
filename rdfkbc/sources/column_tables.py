"""Tables whose header says what their rows are: lists of names, and pairs such as `ChemicalID,DiseaseID`.

Which classes, properties and ids they mean depends on the other files. So they load under provisional IRIs, which
`column_terms.py` replaces.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote as percent_encode

from rdfkbc.errors import KbcError
from rdfkbc.files import possible_headers, read_text, split_table
from rdfkbc.rdf.prefixes import mesh_term
from rdfkbc.rdf.terms import Term, Triple, folded, literal, split_camel_case
from rdfkbc.rdf.vocabulary import RDF, RDFS, SKOS, Namespace
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.table_files import full_iri, is_facts_header, read_facts, stated

COLUMN = "urn:rdfkbc:column:"
ID, CLASS, PROPERTY = (Namespace(f"{COLUMN}{kind}/") for kind in ("id", "class", "property"))

_ID_COLUMN = re.compile(r"(?:(.+) )?(?:id|ui|iri|uri)")
_NO_CLASS = ("me sh", "mesh", "descriptor", "unique", "class", "concept", "term", "entity")
_OTHER_IDS = ("pub med", "pubmed", "parent")
_ROLES = ("subject", "predicate", "object", "source", "head", "tail", "from", "to")
_NUMBERED = re.compile(r" ?[12]$| [ab]$")
_NAMES = ("name", "label", "preferred label", "preferred name", "term", "heading", "symbol")
_SYNONYMS = ("synonyms", "synonym", "aliases", "alias", "entry terms")
_RELATIONS = ("predicate", "property", "relation", "relationship", "direct evidence")


@dataclass(frozen=True)
class _Side:
    """The columns of one thing in a row."""

    id: str
    name: str
    class_: str


class _Header:
    def __init__(self, cells: Sequence[str]) -> None:
        self._columns = {folded(split_camel_case(cell).replace("-", " ")): cell.lower() for cell in cells}
        sides = [self._side(match) for match in map(_ID_COLUMN.fullmatch, self._columns) if match]
        sides = [side for side in sides if side.class_ not in _OTHER_IDS]
        named = [side for side in sides if side.name]
        self.paired = [side for side in sides if side.class_]
        if len(self.paired) > 2:
            self.paired = [side for side in self.paired if side.name]
        # A row's own id has a name, or the one named id has synonyms: then the other ids only refer elsewhere.
        own = [side for side in named if not side.class_ or (len(named) == 1 and self.find(*_SYNONYMS))]
        is_clear = not any(side.class_ in _ROLES for side in self.paired)
        self.is_pairs = len(self.paired) == 2 and not own and is_clear
        self.listed = own or named or [_Side(side.id, self.find(*_NAMES), side.class_) for side in sides[:1]]
        self.is_names = bool(own or (len(self.listed) == 1 and self.listed[0].name and is_clear))

    def find(self, *names: str) -> str:
        return next((self._columns[name] for name in names if name in self._columns), "")

    def _side(self, match: re.Match[str]) -> _Side:
        kind = match[1] or ""
        own = self.find(*(f"{kind} {name}".strip() for name in _NAMES), kind)
        return _Side(self._columns[match[0]], own, "" if kind in _NO_CLASS else _NUMBERED.sub("", kind))


def read_any_table(path: Path, log: ReadLog) -> Iterator[Triple]:
    for cells in possible_headers(text := read_text(path)):
        if is_facts_header(cells):
            return read_facts(path, text, log)
        if (header := _Header(cells)).is_pairs or header.is_names:
            return _read(path, text, header, log)
    raise KbcError(
        f"{path}: no row near the top names the columns subject, predicate, object; or id and name, for a list of"
        " names; or the ids of two classes, such as ChemicalID and DiseaseID, for pairs. Add such a header."
    )


def _read(path: Path, text: str, header: _Header, log: ReadLog) -> Iterator[Triple]:
    ids = [side.id for side in (header.paired if header.is_pairs else header.listed[:1])]

    def convert(row: dict[str, str]) -> Iterable[Triple]:
        column, first = next(iter(row.items()))
        if first.startswith("#") and (column in ids or first[1:2] in " #" or not row[ids[0]]):  # "#MeToo" is a name
            return ()
        return _pair(row, header) if header.is_pairs else _entry(row, header)

    return log.convert_rows(path, split_table(path, text, ids, log.skip), convert)


def _entry(row: dict[str, str], header: _Header) -> Iterator[Triple]:
    side = header.listed[0]
    classes = [each for each in (side.class_, row.get(header.find("type", "class", "category") or "?")) if each]
    thing = _thing(row[side.id], side.id, classes[0] if classes else "")
    yield from ((thing, RDF.type, full_iri(each) or CLASS[encoded(_term_name(each))]) for each in classes)
    synonyms = row.get(header.find(*_SYNONYMS) or "?", "")
    texts = [(SKOS.prefLabel, row[side.name]), (SKOS.definition, row.get(header.find("definition") or "?", ""))]
    texts += [(SKOS.altLabel, each.strip()) for each in re.split(r"[|\n]" if "|" in synonyms else r"[;\n]", synonyms)]
    yield from ((thing, property_, literal(text)) for property_, text in texts if text)


def _pair(row: dict[str, str], header: _Header) -> Iterator[Triple]:
    """Where a column names the relation, a row without one gives no fact: CTD only infers such pairs."""
    column = header.find(*_RELATIONS)
    relations = [each.strip() for each in row[column].split("|") if each.strip()] if column else [""]
    things = [_thing(row[side.id], side.id, side.class_) for side in header.paired]
    for thing, side in zip(things, header.paired, strict=True):
        yield thing, RDF.type, CLASS[encoded(side.class_)]
        if side.name and row[side.name]:
            yield thing, RDFS.label, literal(row[side.name])
    for relation in relations:
        parts = header.paired[0].class_, _term_name(relation), header.paired[1].class_
        yield from stated((things[0], full_iri(relation) or PROPERTY["/".join(map(encoded, parts))], things[1]), row)


def _term_name(cell: str) -> str:
    """Letter case counts only in a prefixed name."""
    return cell if ":" in cell else folded(cell)


def _thing(cell: str, column: str, class_: str) -> Term:
    if not cell:
        raise ValueError(f"the {column} is empty. Fill it in, or delete the row")
    if mesh := mesh_term(cell):
        return mesh
    if not (number := cell.removesuffix(".0")).isdecimal():  # as pandas writes a column that has gaps
        return full_iri(cell) or ID[encoded(cell)]
    if not class_:
        raise ValueError(f"the id {cell} does not say what it numbers. Name its column after a class, as in DrugID")
    return ID[f"{encoded(folded(class_))}/{number}"]


def encoded(text: str) -> str:
    return percent_encode(text, safe=":")
