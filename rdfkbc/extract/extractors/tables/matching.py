"""Schema matching: which column holds the subjects, and which property each other column gives them.

A match counts its independent signs, and needs two. One alone is often a coincidence: wines have producers too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rdfkbc.extract.extractors.tables.cells import Item, is_code, is_proper
from rdfkbc.extract.extractors.tables.headers import Headers, Relation
from rdfkbc.extract.language.names import stem_key
from rdfkbc.extract.language.schema import Schema
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.properties import Kind
from rdfkbc.link.names import name_key
from rdfkbc.link.sorts import NOUN_SORTS
from rdfkbc.rdf.terms import Term, is_literal, value_of

_ENOUGH_SIGNS = 2
_PRIOR_DOUBT = 0.2
"""A pseudo-count against every match."""
_LEAST_CONFIDENCE = 0.8
_RECOGNISED = {"person", "place"}
"""The sorts that the entity recogniser is trusted on without a sentence. It calls any odd name an organisation."""


class Column(NamedTuple):
    header: str
    cells: list[list[Item]]
    """By row."""

    @property
    def items(self) -> list[Item]:
        return [item for cell in self.cells for item in cell]

    @property
    def variety(self) -> int:
        return len({cell[0].text for cell in self.cells if cell})


class Match(NamedTuple):
    column: int
    relation: Relation
    is_labelled: bool
    signs: int
    fits: bool
    """Whether the property has a domain, and the subjects are of it."""
    agreeing: int
    """Subjects whose row holds a seed fact."""
    conflicts: int = 0
    """Subjects for which the seed has only other values."""

    @property
    def confidence(self) -> float:
        return round(self.signs / (self.signs + self.conflicts + _PRIOR_DOUBT), 2)


class Matcher:
    def __init__(self, knowledge: Knowledge, schema: Schema) -> None:
        self._knowledge, self._schema, self.headers = knowledge, schema, Headers(knowledge, schema)
        self._seed: dict[Term, dict[Relation, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for subject, property_, value in knowledge.facts:
            self._seed[subject][self.headers.relation(property_)].append(value)
            if not is_literal(value):
                self._seed[value][self.headers.relation(property_, is_inverse=True)].append(subject)

    def match(self, columns: Sequence[Column], subjects: Iterable[int]) -> tuple[int, list[Match]]:
        """Of the possible subject columns, the leftmost of those with the most support, and its matches."""
        readings = [(subject, self._matches(columns, subject)) for subject in subjects]
        readings = [each for each in readings if each[1] and self._may_be_subject(columns, *each)]
        return max(readings, key=lambda each: sum(match.fits + match.agreeing for match in each[1]), default=(0, []))

    def subject_columns(self, columns: Sequence[Column]) -> list[int]:
        """Those of proper or known names, and those that a class heads."""
        return [
            index
            for index, column in enumerate(columns)
            if self._has_names(column)
            and (self.headers.classes(column.header) or _mostly(list(map(is_proper, column.items))))
        ]

    def _may_be_subject(self, columns: Sequence[Column], subject: int, matches: Sequence[Match]) -> bool:
        """Unless the seed or a class in its header vouches for it, it must be the first column that could be."""
        fits = any(match.fits for match in matches)
        if any(match.agreeing for match in matches) or (fits and self.headers.classes(columns[subject].header)):
            return True
        domains = [self.sides(match.relation)[0] for match in matches]
        rivals = [
            index
            for index, column in enumerate(columns)
            if self._has_names(column)
            and not self._holds_values(column)
            and all(self._fit(column, domain) >= 0 for domain in domains)
        ]
        # Where nothing tells what they are, names that repeat more than others are likelier to be categories.
        return rivals[:1] == [subject] and (fits or max(rivals, key=lambda index: columns[index].variety) == subject)

    def _holds_values(self, column: Column) -> bool:
        kinds = {self._knowledge.properties[each.property].kind for each in self.headers.named(column.header)}
        return "entity" in kinds and not (self.headers.classes(column.header) or stem_key(column.header) in NOUN_SORTS)

    def _has_names(self, column: Column) -> bool:
        """Abbreviations and catalogue numbers are codes, unless the header is a class."""
        is_class = self.headers.classes(column.header)
        return _mostly([item.kind == "entity" and bool(is_class or not is_code(item)) for item in column.items])

    def sides(self, relation: Relation) -> tuple[frozenset[Term], frozenset[Term]]:
        """The classes of the rows' subjects, and of the column's cells."""
        property_ = self._knowledge.properties[relation.property]
        return (property_.ranges, property_.domains) if relation.is_inverse else (property_.domains, property_.ranges)

    def suits(self, item: Item, relation: Relation) -> bool:
        kind: Kind = "entity" if relation.is_inverse else self._knowledge.properties[relation.property].kind
        is_year = item.kind == "date" and item.text.isdigit()
        is_prose = item.kind == "text" and " " in item.text
        is_vague = (kind == "any" and item.kind != "text") or (kind == "text" and not is_prose)
        return is_vague or kind == item.kind != "text" or (kind == "number" and is_year)

    def is_textual(self, match: Match) -> bool:
        """Any column could hold such values."""
        return self._knowledge.properties[match.relation.property].kind == "text"

    def _matches(self, columns: Sequence[Column], subject: int) -> list[Match]:
        found = [
            match
            for index in range(len(columns))
            if index != subject
            for match in self._proposals(columns[subject], columns[index], index)
        ]

        def with_company(match: Match) -> Match:
            """It is a sign that another column says something of the same class."""
            classes = self.sides(match.relation)[0]
            others = (other for other in found if other.column != match.column and not self.is_textual(other))
            return match._replace(signs=match.signs + any(classes <= self.sides(each.relation)[0] for each in others))

        sure = [
            match
            for match in map(with_company, found)
            if match.signs >= _ENOUGH_SIGNS and match.confidence >= _LEAST_CONFIDENCE
        ]
        return [match for match in sure if not any(self._displaces(other, match) for other in sure)]

    def _displaces(self, other: Match, match: Match) -> bool:
        """Of two readings of a column, and of two columns for one value, only a better one stays."""
        ours, theirs = (self._knowledge.properties[each.relation.property] for each in (match, other))
        if other.column == match.column:
            is_rival = {ours.kind, theirs.kind} != {"date", "entity"}  # "Born" may give both
        else:
            is_rival = other.relation == match.relation and (ours.functional or ours.kind in ("date", "number"))
        return other != match and is_rival and (other.is_labelled, other.signs) >= (match.is_labelled, match.signs)

    def _proposals(self, subjects: Column, column: Column, index: int) -> Iterator[Match]:
        agreeing, covered = self._agreement(subjects, column)
        labelled = self.headers.labelled(column.header)
        worded = self.headers.named(column.header)
        for relation in sorted(worded):
            domain, range_ = self.sides(relation)
            values = Column("", [[item] for item in column.items if self.suits(item, relation)])
            fit = self._fit(subjects, domain)
            if agreeing[relation] or (values.cells and fit >= 0 and (labelled or self._fit(values, range_) >= 0)):
                signs = 1 + (fit > 0) + agreeing[relation]
                yield Match(index, relation, bool(labelled), signs, fit > 0 and bool(domain), agreeing[relation])
        # What a header says outweighs what the seed happens to share with its column.
        for relation in sorted(agreeing) if not labelled and worded.isdisjoint(agreeing) else ():
            signs = agreeing[relation]
            yield Match(index, relation, False, signs, False, signs, covered[relation] - signs)

    def _agreement(self, subjects: Column, column: Column) -> tuple[Counter[Relation], Counter[Relation]]:
        """How many subjects have in their rows a value of each relation in the seed, and how many have any there."""
        agreeing, covered = set(), set()
        for names, cell in zip(subjects.cells, column.cells, strict=True):
            for name in names[:1] if cell else ():
                for relation, values in (each for one in name.terms for each in self._seed.get(one, {}).items()):
                    covered.add((relation, name.text))
                    if any(_spells(item, value) for item in cell for value in values):
                        agreeing.add((relation, name.text))
        return Counter(relation for relation, _ in agreeing), Counter(relation for relation, _ in covered)

    def _fit(self, column: Column, classes: frozenset[Term]) -> int:
        """1 if the column's things are of the classes, -1 if they are something else, and 0 if nothing tells."""
        if not classes:  # anything fits, so it is enough that they are things at all
            return _mostly([bool(item.terms or item.sorts & _RECOGNISED) for item in column.items])
        hierarchy, sort = self._knowledge.classes, self._schema.sort_of(classes)
        if headed := [hierarchy.closure([class_]) for class_ in self.headers.classes(column.header)]:
            return 1 if any(map(classes.issubset, headed)) else 0 if any(map(classes.issuperset, headed)) else -1
        if sort and (noun_sort := NOUN_SORTS.get(stem_key(column.header))):
            return 1 if noun_sort == sort else -1
        types = [[self._knowledge.types.get(each, frozenset()) for each in item.terms] for item in column.items]
        if typed := list(filter(any, types)):
            if _mostly([any(map(classes.issubset, each)) for each in typed]):
                return 1
            if not any(hierarchy.compatible(one, classes) for each in typed for one in each):
                return -1
        if sort in _RECOGNISED and _mostly([sort in item.sorts for item in column.items]):
            return 1
        others = (_RECOGNISED if sort else {"place"}) - {sort}
        return -_mostly([bool(item.sorts) and item.sorts <= others for item in column.items])


def _mostly(truths: Sequence[bool]) -> bool:
    return 2 * sum(truths) > len(truths)


def _spells(item: Item, value: Term) -> bool:
    """A year agrees with any day in it."""
    if value in item.terms or not is_literal(value):
        return value in item.terms
    if item.kind == "date":
        shorter, longer = sorted((value_of(min(item.terms)), value_of(value)), key=len)
        return f"{longer}-".startswith(f"{shorter}-")
    return name_key(item.text) == name_key(value_of(value))
