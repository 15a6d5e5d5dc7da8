"""Wikidata's triples as the other stages need them, with what `ontologies/wikidata.ttl` knows of its properties."""

import re
from collections.abc import Iterator

from rdfkbc.logic.atoms import Origin, add_certain
from rdfkbc.rdf.bundled import bundled_triples
from rdfkbc.rdf.terms import Term, Triple, literal, value_of
from rdfkbc.rdf.vocabulary import (
    BLANK,
    DESCRIPTION_PROPERTIES,
    KBC,
    NAME_PROPERTIES,
    OWL,
    RDF,
    RDFS,
    SCHEMA_HTTP,
    SKOS,
    XSD,
    Namespace,
)
from rdfkbc.tables import Tables, one_of, quote, within

ENTITY = Namespace("http://www.wikidata.org/entity/")
DIRECT = Namespace("http://www.wikidata.org/prop/direct/")

_ANY_PROPERTY = Namespace("http://www.wikidata.org/prop/")
_WIKIBASE = Namespace("http://wikiba.se/ontology#")
_UNKNOWN = Namespace("http://www.wikidata.org/.well-known/genid/")
_NODES = [Namespace(f"http://www.wikidata.org/{kind}/") for kind in ("entity/statement", "reference", "value")]
_WIKI_PAGE = r"^<https?://([\w.-]+\.)?(media)?wik[a-z]+\.org/wiki/"
_MIDNIGHT = re.compile(r"\+?(-?\d{4,})-(\d\d)-(\d\d)[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?")


def date_of(text: str) -> Term | None:
    """Wikidata writes every date as midnight, and a bare year as the first of January or with zeros."""
    if not (match := _MIDNIGHT.fullmatch(text)):
        return None
    year, month, day = match.groups()
    if month == "00" or month == day == "01":
        return literal(year, XSD.gYear)
    return literal(f"{year}-{month}", XSD.gYearMonth) if day == "00" else literal(f"{year}-{month}-{day}", XSD.date)


def translate_wikidata(tables: Tables) -> None:
    """Changes `loaded`, if that uses any of Wikidata's properties."""
    if tables.count(f"SELECT count(*) FROM loaded WHERE {within('p', _ANY_PROPERTY)} OR {within('s', _ANY_PROPERTY)}"):
        _drop_bookkeeping(tables)
        _read_dates(tables)
        _add_types_and_names(tables)
        add_certain(tables, "loaded", sorted(_descriptions(tables)))


def _drop_bookkeeping(tables: Tables) -> None:
    """A full export repeats each fact on statement nodes, and has a Wikipedia page of the same name for each item."""
    pages = f"SELECT s FROM loaded WHERE p = {quote(SCHEMA_HTTP.about)} AND regexp_matches(s, {quote(_WIKI_PAGE)})"
    only_qualifying = f"SELECT o FROM loaded WHERE p = {quote(_WIKIBASE.directClaim)} EXCEPT SELECT p FROM loaded"
    indirect = (f"({within(place, _ANY_PROPERTY)} AND NOT {within(place, DIRECT)})" for place in "spo")
    tables.run(
        f"""DELETE FROM loaded WHERE {" OR ".join(indirect)} OR s IN ({pages})
            OR (s IN ({only_qualifying}) AND p = {quote(RDF.type)})
            OR {within("s", *_NODES)} OR {within("p", _WIKIBASE)} OR {within("o", _WIKIBASE, _UNKNOWN)}
            OR ({within("p", DIRECT)} AND {within("o", BLANK)})
            OR s IN (SELECT o FROM loaded WHERE {within("s", _ANY_PROPERTY)} AND p = {quote(OWL.complementOf)})
            OR ({within("s", ENTITY)} AND p IN {one_of([SCHEMA_HTTP.version, SCHEMA_HTTP.dateModified])})"""
    )


def _read_dates(tables: Tables) -> None:
    is_fact = within("p", DIRECT)
    instants = tables.rows(f"SELECT DISTINCT o FROM loaded WHERE {is_fact} AND ends_with(o, {quote(XSD.dateTime)})")
    dates = ((instant, date_of(value_of(instant)) or instant) for (instant,) in instants)
    tables.create_from_rows("dates", "old VARCHAR, new VARCHAR", dates)
    tables.run(f"UPDATE loaded SET o = new FROM dates WHERE o = old AND {is_fact}")


def _add_types_and_names(tables: Tables) -> None:
    direct = f"replace(s, {quote(ENTITY.opening)}, {quote(DIRECT.opening)})"
    tables.run(
        f"""INSERT INTO loaded
            SELECT s, {quote(RDF.type)}, o, origin, weight FROM loaded
            WHERE p = {quote(DIRECT.P31)} AND o[1] = '<' UNION ALL
            SELECT s, {quote(RDFS.subClassOf)}, o, {Origin.CERTAIN}, NULL FROM loaded
            WHERE p = {quote(DIRECT.P279)} AND o[1] = '<' AND origin = {Origin.SEED} UNION ALL
            SELECT {direct}, p, o, origin, weight FROM loaded
            WHERE starts_with(s, {quote(f"{ENTITY.opening}P")})
                  AND p IN {one_of(NAME_PROPERTIES + DESCRIPTION_PROPERTIES)}"""
    )


def _descriptions(tables: Tables) -> Iterator[Triple]:
    """Of the properties in use. A loaded name, domain, range or phrase takes the place of the bundled one."""
    is_statable = f"{within('o', ENTITY)} OR (o[1] = '\"' AND contains(o, {quote(f'^^{XSD.opening}')}))"
    used = dict(tables.rows(f"SELECT p, bool_or({is_statable}) FROM loaded WHERE {within('p', DIRECT)} GROUP BY p"))
    said = set(tables.rows(f"SELECT DISTINCT s, p FROM loaded WHERE {within('s', DIRECT)}"))
    said |= {(s, RDFS.label) for s, p in said if p in NAME_PROPERTIES}
    bundled, starter = (list(bundled_triples("ontologies", f"{name}.ttl")) for name in ("wikidata", "starter"))
    known, wanted = {s for s, _, _ in bundled}, {*used, *(s for s, _ in said)}
    matches = one_of(o for _, p, o in bundled if p in (SKOS.closeMatch, SKOS.broadMatch))
    loaded_matches = {s for (s,) in tables.rows(f"SELECT DISTINCT s FROM loaded WHERE s IN {matches}")}

    for s, p, o in bundled:
        if (s in DIRECT and s not in wanted) or p == SKOS.hiddenLabel:
            continue
        if p not in (SKOS.closeMatch, SKOS.broadMatch):
            if p == RDF.type or (s, p) not in said:
                yield s, p, o
        elif o in loaded_matches:  # or the starter ontology would find again what the extract knows
            yield s, RDFS.subPropertyOf, o
        elif p == SKOS.closeMatch and (s, KBC.examplePhrase) not in said:
            yield from ((s, link, text) for match, link, text in starter if (match, link) == (o, KBC.examplePhrase))
    # Identifiers, pictures and coordinates are kept, but not looked for.
    for s in (each for each, has_statable_value in used.items() if not has_statable_value and each not in known):
        if said.isdisjoint([(s, RDFS.range), (s, KBC.examplePhrase)]):
            yield s, RDF.type, OWL.AnnotationProperty
