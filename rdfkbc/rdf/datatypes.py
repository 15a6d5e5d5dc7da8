"""XML Schema's datatypes, by what their values are."""

from math import inf

from rdfkbc.rdf.terms import Term, short_name
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD

_BITS = {"Byte": 8, "Short": 16, "Int": 32, "Long": 64}
INTEGER_BOUNDS: dict[Term, tuple[float, float]] = {
    XSD.integer: (-inf, inf),
    XSD.nonNegativeInteger: (0, inf),
    XSD.positiveInteger: (1, inf),
    XSD.nonPositiveInteger: (-inf, 0),
    XSD.negativeInteger: (-inf, -1),
    **{XSD[name.lower()]: (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for name, bits in _BITS.items()},
    **{XSD[f"unsigned{name}"]: (0, 2**bits - 1) for name, bits in _BITS.items()},
}
INTEGER_TYPES = frozenset(INTEGER_BOUNDS)
FRACTION_TYPES = frozenset({XSD.decimal, XSD.double, XSD.float})
TIME_TYPES = frozenset({XSD.date, XSD.dateTime, XSD.dateTimeStamp, XSD.gYear, XSD.gYearMonth, KBC.period})
TEXT_TYPES = frozenset({XSD.string, RDF.langString})

_BY_NAME = {
    **dict.fromkeys(("date", "datetime", "year"), XSD.date),
    **dict.fromkeys(("number", "integer", "float"), XSD.decimal),
}


def datatype_meant(class_: Term) -> Term | None:
    """The datatype in whose place some ontologies, such as schema.org, have a class: "Date", "Number"."""
    return None if class_ in XSD else _BY_NAME.get(short_name(class_).lower())
