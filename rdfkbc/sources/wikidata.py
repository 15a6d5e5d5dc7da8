"""Wikidata's triples as the other stages need them, with what `ontologies/wikidata.ttl` knows of its properties."""

from collections import defaultdict
from collections.abc import Iterator

from rdfkbc.logic.atoms import Origin, add_certain
from rdfkbc.rdf.bundled import bundled_triples
from rdfkbc.rdf.terms import Term, Triple, literal, short_name, value_of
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
from rdfkbc.sources.table_files import CELL
from rdfkbc.sources.wikidata_dates import date_of_rdf, is_midnight
from rdfkbc.sources.wikidata_periods import add_periods_of_rdf
from rdfkbc.sources.wikidata_properties import BUNDLED, DIRECT, ENTITY, WIKIBASE, bundled_graph, is_exclusive
from rdfkbc.tables import Tables, one_of, quote, within

_ANY_PROPERTY = Namespace("http://www.wikidata.org/prop/")
_FULL_VALUE = Namespace("http://www.wikidata.org/prop/statement/value/")
_UNKNOWN = Namespace("http://www.wikidata.org/.well-known/genid/")
_NODES = [Namespace(f"http://www.wikidata.org/{kind}/") for kind in ("entity/statement", "reference", "value")]
_WIKI_PAGE = r"^<https?://([\w.-]+\.)?(media)?wik[a-z]+\.org/wiki/"
# Where the seed puts an item into two classes that exclude each other, the earlier one counts.
_BY_RELIABILITY = BUNDLED.Person, BUNDLED.Place, BUNDLED.Organisation, BUNDLED.Concept


def translate_wikidata(tables: Tables) -> None:
    """Changes `loaded`, if that uses any of Wikidata's properties."""
    if tables.count(f"SELECT count(*) FROM loaded WHERE {within('p', _ANY_PROPERTY)} OR {within('s', _ANY_PROPERTY)}"):
        add_periods_of_rdf(tables)
        _read_dates(tables)
        _drop_bookkeeping(tables)
        _add_types_and_names(tables)
        add_certain(tables, "loaded", _widened(tables, sorted(_descriptions(tables))))


def mark_unnamed_values(tables: Tables, language: str) -> int:
    """For the rule `kbc:perhapsKnown`. Returns the number of facts whose value no text can be linked to."""
    tag = quote(f'("|@mul|@{language}(-[^"]*)?)$')
    named = f"SELECT s AS o FROM loaded WHERE p IN {one_of(NAME_PROPERTIES)} AND regexp_matches(o, {tag})"
    not_sought = f"SELECT s AS p FROM loaded WHERE o = {quote(OWL.AnnotationProperty)}"
    facts = f"FROM loaded WHERE {within('p', DIRECT)} AND {within('o', ENTITY)} AND origin = {Origin.SEED}"
    count = tables.create("unnamed", f"FROM ({facts}) ANTI JOIN ({named}) USING (o) ANTI JOIN ({not_sought}) USING (p)")
    if count:
        tables.run(
            f"""INSERT INTO loaded SELECT *, {Origin.CERTAIN}, NULL FROM (
                SELECT s, {quote(KBC.hasUnnamedValueOf)}, p FROM unnamed UNION
                SELECT item, {quote(KBC.isItem)}, {quote(literal("true", XSD.boolean))}
                FROM (SELECT unnest([s, o]) AS item FROM loaded) WHERE {within("item", ENTITY)})"""
        )
    return count


def _drop_bookkeeping(tables: Tables) -> None:
    """A full export repeats each fact on statement nodes, and has a Wikipedia page of the same name for each item."""
    pages = f"SELECT s FROM loaded WHERE p = {quote(SCHEMA_HTTP.about)} AND regexp_matches(s, {quote(_WIKI_PAGE)})"
    only_qualifying = f"SELECT o FROM loaded WHERE p = {quote(WIKIBASE.directClaim)} EXCEPT SELECT p FROM loaded"
    indirect = (f"({within(place, _ANY_PROPERTY)} AND NOT {within(place, DIRECT)})" for place in "spo")
    tables.run(
        f"""DELETE FROM loaded WHERE {" OR ".join(indirect)} OR s IN ({pages})
            OR (s IN ({only_qualifying}) AND p = {quote(RDF.type)})
            OR {within("s", *_NODES)} OR {within("p", WIKIBASE)} OR {within("o", WIKIBASE, _UNKNOWN)}
            OR ({within("p", DIRECT)} AND {within("o", BLANK)})
            OR s IN (SELECT o FROM loaded WHERE {within("s", _ANY_PROPERTY)} AND p = {quote(OWL.complementOf)})
            OR ({within("s", ENTITY)} AND p IN {one_of([SCHEMA_HTTP.version, SCHEMA_HTTP.dateModified])})"""
    )


def _read_dates(tables: Tables) -> None:
    """A full export has the precision and the calendar on a node of the value, below that of the statement."""

    def about(name: str) -> str:
        return f"(SELECT s AS node, o AS {name} FROM loaded WHERE p = {quote(WIKIBASE[name])})"

    details = f"""SELECT claim.s, replace(value.p, {quote(_FULL_VALUE.opening)}, {quote(DIRECT.opening)}) AS p,
                         timeValue AS o, timePrecision, timeCalendarModel
                  FROM {about("timeValue")} JOIN {about("timePrecision")} USING (node)
                  LEFT JOIN {about("timeCalendarModel")} USING (node)
                  JOIN loaded value ON value.o = node JOIN loaded claim ON claim.o = value.s
                  WHERE {within("value.p", _FULL_VALUE)}"""
    is_instant = f"{within('p', DIRECT)} AND ends_with(o, {quote(XSD.dateTime)})"
    tables.create(
        "instants",
        f"""SELECT DISTINCT ON (place) facts.*, try_cast(split_part(timePrecision, '"', 2) AS INTEGER) AS stated,
                   coalesce(stated::VARCHAR, '?') AS precision,
                   coalesce(timeCalendarModel[2:-2], '?') AS calendar
            FROM (SELECT rowid AS place, * FROM loaded WHERE {is_instant}) facts LEFT JOIN ({details}) USING (s, p, o)
            ORDER BY stated DESC, calendar""",
    )
    key = "p, o, precision, calendar"
    dates = ((*row, _date(*row) or "") for row in tables.rows(f"SELECT DISTINCT {key} FROM instants"))
    tables.create_from_rows("dates", f"{key.replace(',', ' VARCHAR,')} VARCHAR, date VARCHAR", dates)
    tables.run(f"DELETE FROM loaded WHERE {is_instant}")
    dated = f"FROM instants JOIN dates USING ({key}) WHERE date NOTNULL"
    tables.run(f"INSERT INTO loaded SELECT s, p, date, origin, weight {dated}")


def _date(property_: Term, instant: Term, precision: str, calendar: str) -> Term | None:
    if not is_midnight(text := value_of(instant)):
        return instant
    stated = None if precision == "?" else int(precision)
    return date_of_rdf(text, stated, calendar.strip("?"), is_exclusive=is_exclusive(property_))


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
    is_statable = f"{within('o', ENTITY, CELL)} OR (o[1] = '\"' AND contains(o, {quote(f'^^{XSD.opening}')}))"
    used = dict(tables.rows(f"SELECT p, bool_or({is_statable}) FROM loaded WHERE {within('p', DIRECT)} GROUP BY p"))
    said = set(tables.rows(f"SELECT DISTINCT s, p FROM loaded WHERE {within('s', DIRECT)}"))
    said |= {(s, RDFS.label) for s, p in said if p in NAME_PROPERTIES}
    bundled, starter = (list(bundled_triples("ontologies", f"{name}.ttl")) for name in ("wikidata", "starter"))
    known, wanted = {s for s, _, _ in bundled}, {*used, *(s for s, _ in said)}
    matches = one_of(o for _, p, o in bundled if p in (SKOS.closeMatch, SKOS.broadMatch))
    loaded_matches = {s for (s,) in tables.rows(f"SELECT DISTINCT s FROM loaded WHERE s IN {matches}")}

    for s, p, o in bundled:
        if (s in DIRECT and s not in wanted) or p in (SKOS.hiddenLabel, BUNDLED.saidOf):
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


def _widened(tables: Tables, described: list[Triple]) -> list[Triple]:
    """An employer may be a person. Where the seed shows such a thing, the bundled domain or range gives way."""
    sides = [(s, p, o) for s, p, o in described if p in (RDFS.domain, RDFS.range) and o in _BY_RELIABILITY]
    tables.create_from_rows("sides", "p VARCHAR, side VARCHAR, class VARCHAR", sides)
    tables.create(
        "implied",
        f"""SELECT DISTINCT if(side = {quote(RDFS.domain)}, s, o) AS item, p, side, class
            FROM loaded JOIN sides USING (p) WHERE origin = {Origin.SEED} AND item[1] = '<'
            UNION SELECT s, NULL, NULL, {quote(BUNDLED.Person)} FROM loaded
                  WHERE p = {quote(DIRECT.P31)} AND o = {quote(ENTITY.Q5)} AND origin = {Origin.SEED}""",
    )
    rank = f"list_position([{', '.join(map(quote, _BY_RELIABILITY))}], class)"
    tables.create("implied", f"SELECT *, arg_min(class, {rank}) OVER (PARTITION BY item) AS best FROM implied")
    disjoint = {frozenset(pair) for pair in bundled_graph().pairs(OWL.disjointWith)}
    wider: dict[Triple, set[Term]] = defaultdict(set)
    for property_, side, class_, best in tables.rows("SELECT DISTINCT p, side, class, best FROM implied"):
        if {class_, best} in disjoint:
            wider[property_, side, class_] |= {class_, best}
    triples = [triple for triple in described if triple not in wider]
    for (property_, side, class_), classes in sorted(wider.items()):
        names = sorted(map(short_name, classes))
        union = BUNDLED["Or".join(names)]
        triples += [(property_, side, union), (union, RDFS.label, literal(" or ".join(names).lower()))]
        triples += [(each, RDFS.subClassOf, union) for each in sorted(classes)]
        # The other items keep the class that the narrower side gave them.
        others = f"SELECT item FROM implied WHERE p = {quote(property_)} AND side = {quote(side)} AND best = class"
        tables.run(
            f"INSERT INTO loaded SELECT item, {quote(RDF.type)}, {quote(class_)}, {Origin.SEED}, NULL FROM ({others})"
        )
    return triples
