"""XML Schema's datatypes, by what their values are."""

from rdfkbc.rdf.vocabulary import KBC, RDF, XSD

_INTEGERS = (
    "integer long int short byte nonNegativeInteger positiveInteger nonPositiveInteger negativeInteger "
    "unsignedLong unsignedInt unsignedShort unsignedByte"
)
INTEGER_TYPES = frozenset(XSD[name] for name in _INTEGERS.split())
FRACTION_TYPES = frozenset({XSD.decimal, XSD.double, XSD.float})
TIME_TYPES = frozenset({XSD.date, XSD.dateTime, XSD.dateTimeStamp, XSD.gYear, XSD.gYearMonth, KBC.period})
TEXT_TYPES = frozenset({XSD.string, RDF.langString})
