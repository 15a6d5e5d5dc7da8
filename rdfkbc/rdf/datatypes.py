"""XML Schema's datatypes, by what their values are."""

from rdfkbc.rdf.terms import Term, short_name
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD

_INTEGERS = (
    "integer long int short byte nonNegativeInteger positiveInteger nonPositiveInteger negativeInteger "
    "unsignedLong unsignedInt unsignedShort unsignedByte"
)
INTEGER_TYPES = frozenset(XSD[name] for name in _INTEGERS.split())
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
