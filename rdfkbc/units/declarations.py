"""The unit and the scale in which an ontology wants a property's numbers."""

from collections.abc import Iterable

from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC, Namespace
from rdfkbc.tables import Tables, one_of
from rdfkbc.units.headings import Measure, measure_of
from rdfkbc.units.units import declared_unit

_QUDT = Namespace("http://qudt.org/schema/qudt/")
_DECLARING = (KBC.unit, _QUDT.hasUnit, _QUDT.unit, _QUDT.ucumCode)


class UnitDeclarations:
    """Those in the table `loaded`."""

    def __init__(self, tables: Tables) -> None:
        self._declared = dict(tables.rows(f"SELECT s, min(o) FROM loaded WHERE p IN {one_of(_DECLARING)} GROUP BY s"))
        self.unknown: dict[Term, Term] = {}
        """By property, the declared units that `measure` could not read."""

    def measure(self, lineage: Iterable[Term], labels: Iterable[str], language: str) -> Measure:
        """As a property or else its superproperties declare it, or as its label ends: "height (cm)"."""
        labelled = (measure_of(label, language) for label in labels)
        measure = next((each for each in labelled if each != Measure()), Measure())
        for each in lineage:
            if term := self._declared.get(each):
                # A loaded vocabulary of units has their codes.
                if not (unit := declared_unit(term) or declared_unit(self._declared.get(term, term))):
                    self.unknown[each] = term
                return measure._replace(units=(unit,) if unit else ())
        return measure
