"""The step of `reason` after scoring that gives numbers their units, and converts them to their properties'.

What it finds goes to the rules in `rules/quantities.ttl`.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache

from rdfkbc.documents.pipe_tables import Headings, row_at
from rdfkbc.evidence.columns import Mentions, Occurrences
from rdfkbc.evidence.reading import Occurrence, Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.pipeline.twins import Twins
from rdfkbc.rdf.datatypes import INTEGER_TYPES
from rdfkbc.rdf.spellings import parse_number
from rdfkbc.rdf.terms import Term, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, XSD, Namespace
from rdfkbc.score.proposals import Proposals
from rdfkbc.tables import Tables, one_of
from rdfkbc.units.headings import Measure, measure_of
from rdfkbc.units.quantities import Quantity, quantity_of
from rdfkbc.units.units import Unit, convert, declared_unit

_QUDT = Namespace("http://qudt.org/schema/qudt/")
_DECLARING = (KBC.unit, _QUDT.hasUnit, _QUDT.unit, _QUDT.ucumCode)
_SCALED = re.compile(r"\d\s*[^\W\d]")


def settle_quantities(tables: Tables, knowledge: Knowledge, readings: Sequence[Reading], proposals: Proposals) -> None:
    """Rewrites the proposals."""
    numbers = {
        term: (reading, occurrence)
        for reading in readings
        for occurrence in _with_numbers(reading)
        if (term := reading.occurrence_term(occurrence)) in proposals.passages
    }
    if numbers:
        _Quantities(tables, knowledge, numbers, proposals).settle()


def _with_numbers(reading: Reading) -> list[Occurrence]:
    mentions, occurrences = Mentions.of(reading.mentions), Occurrences.of(reading.occurrences)
    is_number = mentions.array["label"] == mentions.pools["label"]["NUMBER"]
    return [occurrences[row] for row in is_number[occurrences.array["right"]].nonzero()[0]]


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
        self._declared = dict(tables.rows(f"SELECT s, min(o) FROM loaded WHERE p IN {one_of(_DECLARING)} GROUP BY s"))
        self._measure_of, self._headings = cache(self._find_measure), lru_cache(maxsize=1)(Headings)

    def settle(self) -> None:
        certain, weighted = self._proposals.certain, self._proposals.weighted
        # In order, so that each document's tables are found once.
        for statement in sorted(each for each in weighted if each[1] == KBC.states and each[0] in self._numbers):
            term, _, property_ = statement
            reading, occurrence = self._numbers[term]
            quantity, wanted = self._quantity(reading, occurrence), self._measure_of(property_)
            if quantity.is_part:
                certain.append((term, KBC.partOfQuantity, literal("true", XSD.boolean)))
                continue
            if quantity.counted and wanted.units:
                certain += [(term, KBC.unitUnfitFor, property_), (term, KBC.unit, literal(quantity.counted))]
                continue
            written = reading.referent_of(occurrence.right).meanings[0].term
            unit = (wanted.units or quantity.units)[0] if quantity.units else None
            qualifiers = [(KBC.unit, literal(unit.name))] if unit else []
            value = self._value(written, quantity, unit, property_)
            if value is None:
                certain += [(term, KBC.unitUnfitFor, property_), (term, KBC.unit, literal(quantity.units[0].name))]
            elif value == written:
                certain += ((each, *pair) for each in self._twins.with_copies(term) for pair in qualifiers)
            else:
                self._twins.restate(statement, value, *qualifiers)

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
        """As it or a superproperty declares it, or as its label ends: "height (cm)", "revenue in euros"."""
        described = self._properties[property_]
        labelled = (measure_of(label, self._language) for label in described.labels)
        measure = next((each for each in labelled if each != Measure()), Measure())
        for each in (property_, *sorted(described.superproperties)):
            if term := self._declared.get(each):
                # A loaded vocabulary of units has their codes.
                if not (unit := declared_unit(term) or declared_unit(self._declared.get(term, term))):
                    self._proposals.notes.append(
                        f"The unit of {short_name(each)}, {short_name(term)}, is unknown, so its numbers stay as"
                        " the text has them. Give it a UCUM code with kbc:unit."
                    )
                return measure._replace(units=(unit,) if unit else ())
        return measure
