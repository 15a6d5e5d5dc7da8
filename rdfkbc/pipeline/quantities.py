"""The step of `reason` after scoring that gives numbers their units, and converts them to their properties'.

What it finds goes to the rules in `rules/quantities.ttl`. A converted number is stated by a twin of its occurrence,
since the same words may state properties with different units.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache

from rdfkbc.evidence.reading import Occurrence, Reading
from rdfkbc.knowledge import Property
from rdfkbc.rdf.datatypes import INTEGER_TYPES
from rdfkbc.rdf.spellings import parse_number
from rdfkbc.rdf.terms import Term, digest, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, XSD, Namespace
from rdfkbc.results.qualifiers import converted
from rdfkbc.score.proposals import Proposals
from rdfkbc.tables import Tables, one_of
from rdfkbc.units.quantities import Quantity, quantity_of
from rdfkbc.units.units import Unit, convert, declared_unit, units_called

_QUDT = Namespace("http://qudt.org/schema/qudt/")
_DECLARING = (KBC.unit, _QUDT.hasUnit, _QUDT.unit, _QUDT.ucumCode)
_IN_LABEL = re.compile(r" \((?:in )?([^()]+)\)$| in (.+)$")


def settle_quantities(
    tables: Tables, properties: Mapping[Term, Property], readings: Sequence[Reading], proposals: Proposals
) -> None:
    """Rewrites the proposals."""
    numbers = {
        term: (reading, occurrence)
        for reading in readings
        if any(mention.label == "NUMBER" for mention in reading.mentions)
        for occurrence in reading.occurrences
        if reading.mentions[occurrence.right].label == "NUMBER"
        and (term := reading.occurrence_term(occurrence)) in proposals.passages
    }
    if numbers:
        _Quantities(tables, properties, numbers, proposals).settle()


class _Quantities:
    def __init__(
        self,
        tables: Tables,
        properties: Mapping[Term, Property],
        numbers: Mapping[Term, tuple[Reading, Occurrence]],
        proposals: Proposals,
    ) -> None:
        self._properties, self._numbers, self._proposals = properties, numbers, proposals
        self._declared = dict(tables.rows(f"SELECT s, min(o) FROM loaded WHERE p IN {one_of(_DECLARING)} GROUP BY s"))
        self._unit_of = cache(self._find_unit)
        self._copies: dict[Term, list[Term]] = defaultdict(list)
        for copy, link, original in proposals.certain:
            if link == KBC.copyOf:
                self._copies[original].append(copy)

    def settle(self) -> None:
        certain, weighted = self._proposals.certain, self._proposals.weighted
        for statement in [each for each in weighted if each[1] == KBC.states and each[0] in self._numbers]:
            term, _, property_ = statement
            reading, occurrence = self._numbers[term]
            number = reading.mentions[occurrence.right]
            quantity = quantity_of(reading.sentences[number.sentence], number)
            if quantity.is_part:
                certain.append((term, KBC.partOfQuantity, literal("true", XSD.boolean)))
            if quantity.is_part or not quantity.units:
                continue
            written = reading.referent_of(occurrence.right).meanings[0].term
            unit = self._unit_of(property_) or quantity.units[0]
            value = self._value(written, quantity, unit, property_)
            if value is None:
                certain += [(term, KBC.unitUnfitFor, property_), (term, KBC.unit, literal(quantity.units[0].name))]
            elif value == written:
                certain += ((each, KBC.unit, literal(unit.name)) for each in (term, *self._copies[term]))
            else:
                weighted[self._add_twins(term, value, unit), KBC.states, property_] = weighted.pop(statement)

    def _value(self, written: Term, quantity: Quantity, unit: Unit, property_: Term) -> Term | None:
        amount = Decimal(value_of(written))
        amounts = (convert(amount * quantity.scale, each, unit) for each in quantity.units)
        if (value := next((each for each in amounts if each is not None), None)) is None:
            return None
        if quantity.rest:
            value += convert(*quantity.rest, unit) or 0
        if value == amount:
            return written
        return parse_number(f"{round(value, 0) if self._properties[property_].datatype in INTEGER_TYPES else value:f}")

    def _add_twins(self, term: Term, value: Term, unit: Unit) -> Term:
        """Of the occurrence and of its copies. Returns the first."""
        certain, key = self._proposals.certain, digest(value, unit.name)
        for each in (term, *self._copies[term]):
            reading, occurrence = self._numbers[each]
            twin, side = converted(each, key), converted(reading.referent_of(occurrence.right).term, key)
            renamed = {each: twin, reading.referent_of(occurrence.right).term: side}
            certain += ((renamed.get(s, s), p, renamed.get(o, o)) for s, p, o in reading.occurrence_triples(occurrence))
            certain += [(side, KBC.means, value), (twin, KBC.unit, literal(unit.name))]
            if each != term:
                certain += [(twin, KBC.copyOf, converted(term, key)), (twin, KBC.count, literal("0", XSD.decimal))]
        return converted(term, key)

    def _find_unit(self, property_: Term) -> Unit | None:
        """As it or a superproperty declares it, or as its label ends: "height (cm)", "revenue in euros"."""
        described = self._properties[property_]
        for each in (property_, *sorted(described.superproperties)):
            if term := self._declared.get(each):
                # A loaded vocabulary of units has their codes.
                if not (unit := declared_unit(term) or declared_unit(self._declared.get(term, term))):
                    self._proposals.notes.append(
                        f"The unit of {short_name(each)}, {short_name(term)}, is unknown, so its numbers stay as"
                        " the text has them. Give it a UCUM code with kbc:unit."
                    )
                return unit
        endings = (match[1] or match[2] for match in map(_IN_LABEL.search, described.labels) if match)
        return next((unit for words in endings for unit in units_called(words)), None)
