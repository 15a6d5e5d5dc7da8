"""The step of `reason` after scoring that gives numbers their units, and converts them to their properties'.

Four digits that were read as a year become a number here, if the property takes numbers.
What it finds goes to the rules in `rules/quantities.ttl`.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache

import numpy as np

from rdfkbc.documents.pipe_tables import Headings, row_at
from rdfkbc.evidence.columns import Mentions, Occurrences
from rdfkbc.evidence.reading import Occurrence, Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.properties import mention_kind
from rdfkbc.pipeline.twins import Twins
from rdfkbc.rdf.datatypes import INTEGER_TYPES
from rdfkbc.rdf.spellings import parse_number
from rdfkbc.rdf.terms import Term, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, XSD
from rdfkbc.score.proposals import Proposals
from rdfkbc.tables import Tables
from rdfkbc.units.declarations import UnitDeclarations
from rdfkbc.units.headings import Measure, measure_of
from rdfkbc.units.quantities import Quantity, quantity_of
from rdfkbc.units.units import Unit, convert

_SCALED = re.compile(r"\d\s*[^\W\d]")


def settle_quantities(tables: Tables, knowledge: Knowledge, readings: Sequence[Reading], proposals: Proposals) -> None:
    """Rewrites the proposals."""
    takes_numbers = any(each.kind == "number" for each in knowledge.properties.values())
    numbers = {
        term: (reading, occurrence)
        for reading in readings
        for occurrence in _with_values(reading, ("NUMBER", "DATE") if takes_numbers else ("NUMBER",))
        if (term := reading.occurrence_term(occurrence)) in proposals.passages
    }
    if numbers:
        _Quantities(tables, knowledge, numbers, proposals).settle()


def _with_values(reading: Reading, labels: Sequence[str]) -> list[Occurrence]:
    mentions, occurrences = Mentions.of(reading.mentions), Occurrences.of(reading.occurrences)
    is_value = np.isin(mentions.array["label"], [mentions.pools["label"][each] for each in labels])
    return [occurrences[row] for row in is_value[occurrences.array["right"]].nonzero()[0]]


class _Quantities:
    def __init__(
        self,
        tables: Tables,
        knowledge: Knowledge,
        numbers: Mapping[Term, tuple[Reading, Occurrence]],
        proposals: Proposals,
    ) -> None:
        self._properties, self._language = knowledge.properties, knowledge.language
        self._numbers, self._proposals, self._twins = numbers, proposals, Twins(proposals, numbers)
        self._declarations = UnitDeclarations(tables)
        self._measure_of, self._headings = cache(self._find_measure), lru_cache(maxsize=1)(Headings)

    def settle(self) -> None:
        certain, weighted = self._proposals.certain, self._proposals.weighted
        # In order, so that each document's tables are found once.
        for statement in sorted(each for each in weighted if each[1] == KBC.states and each[0] in self._numbers):
            term, _, property_ = statement
            reading, occurrence = self._numbers[term]
            number = written = reading.referent_of(occurrence.right).meanings[0].term
            if reading.mentions[occurrence.right].label == "DATE":
                if mention_kind(written) != "year" or self._properties[property_].kind != "number":
                    continue
                number = literal(str(int(value_of(written))), XSD.integer)
            quantity, wanted = self._quantity(reading, occurrence), self._measure_of(property_)
            # Without a unit, "from 1990 to 1995" gives two years, each of which may be a value.
            if quantity.is_part and (number == written or quantity.units or wanted.units):
                certain.append((term, KBC.partOfQuantity, literal("true", XSD.boolean)))
                continue
            if quantity.counted and wanted.units:
                certain += [(term, KBC.unitUnfitFor, property_), (term, KBC.unit, literal(quantity.counted))]
                continue
            unit = (wanted.units or quantity.units)[0] if quantity.units else None
            qualifiers = [(KBC.unit, literal(unit.name))] if unit else []
            value = self._value(number, quantity, unit, property_)
            if value is None:
                certain += [(term, KBC.unitUnfitFor, property_), (term, KBC.unit, literal(quantity.units[0].name))]
            elif value == written:
                certain += ((each, *pair) for each in self._twins.with_copies(term) for pair in qualifiers)
            else:
                self._twins.restate(statement, value, *qualifiers)
        self._proposals.notes += (
            f"The unit of {short_name(each)}, {short_name(unit)}, is unknown, so its numbers stay as the text has them."
            " Give it a UCUM code with kbc:unit."
            for each, unit in self._declarations.unknown.items()
        )

    def _quantity(self, reading: Reading, occurrence: Occurrence) -> Quantity:
        """In a table, the header gives what the cell leaves out."""
        subject, number = reading.mentions[occurrence.left], reading.mentions[occurrence.right]
        text, quantity = reading.document.text, quantity_of(reading.sentences[number.sentence], number)
        if not row_at(text, number.span[0]):
            return quantity
        header = measure_of(self._headings(text).of(number.span, subject.span), self._language)
        shared = tuple(each for each in quantity.units if each in header.units)
        if header.units and (quantity.units or quantity.counted) and not shared:
            return quantity
        is_scaled = quantity.scale > 1 or _SCALED.search(text, *number.span)
        scale = quantity.scale if is_scaled else header.scale
        return quantity._replace(units=shared or quantity.units or header.units, scale=scale)

    def _value(self, written: Term, quantity: Quantity, unit: Unit | None, property_: Term) -> Term | None:
        amount = Decimal(value_of(written))
        value = amount * quantity.scale
        if unit:
            amounts = [found for each in quantity.units if (found := convert(value, each, unit)) is not None]
            if not amounts:
                return None
            value = amounts[0] + ((quantity.rest and convert(*quantity.rest, unit)) or 0)
        value /= self._measure_of(property_).scale
        if value == amount:
            return written
        return parse_number(f"{round(value, 0) if self._properties[property_].datatype in INTEGER_TYPES else value:f}")

    def _find_measure(self, property_: Term) -> Measure:
        described = self._properties[property_]
        lineage = (property_, *sorted(described.superproperties))
        return self._declarations.measure(lineage, described.labels, self._language)
