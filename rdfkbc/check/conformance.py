"""The entities that lack a value which a shape requires, by `sh:minCount` or `sh:hasValue`."""

from rdfkbc.rdf.terms import short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, KBC, NAME_PROPERTIES, SH
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.store.layout import DEFAULT_GRAPH
from rdfkbc.tables import Tables, one_of, quote, within

REQUIRING = (SH.minCount, SH.hasValue)


def stored_world(results: str) -> tuple[str, str]:
    """From a query for the results' quads: queries for the selected world, and for the shapes' focus nodes."""
    triples = f"SELECT s, p, o FROM ({results})"
    return f"{triples} WHERE g = {quote(DEFAULT_GRAPH)}", f"{triples} WHERE p = {quote(KBC.focusNode)}"


def create_shortfalls(tables: Tables, world: str, focus_nodes: str) -> int:
    """Make `shortfalls(entity, shape, property, is_inverse, least, value)`, and return its size."""

    def having(predicate: str) -> str:
        return f"(FROM ({world}) WHERE p = {quote(predicate)})"

    needs = f"""
        SELECT focus.o AS entity, focus.s AS shape, coalesce(inverse.o, path.o) AS property,
               inverse.o IS NOT NULL AS is_inverse, least, value
        FROM ({focus_nodes}) focus JOIN {having(SH.path)} path USING (s)
        JOIN (SELECT s, {NUMBER} AS least, NULL AS value FROM {having(SH.minCount)}
              UNION ALL SELECT s, 1, o FROM {having(SH.hasValue)}) USING (s)
        LEFT JOIN {having(SH.inversePath)} inverse ON inverse.s = path.o"""
    if not tables.create("needs", f"FROM ({needs}) WHERE NOT {within('property', BLANK)}"):
        return tables.create("shortfalls", "FROM needs")
    used = f"({world}) WHERE p IN (SELECT property FROM needs)"
    return tables.create(
        "shortfalls",
        f"""SELECT needs.* FROM needs
            LEFT JOIN (SELECT s, p, o, false AS back FROM {used} UNION SELECT o, p, s, true FROM {used})
            ON s = entity AND p = property AND back = is_inverse AND o = coalesce(value, o)
            GROUP BY ALL HAVING count(o) < least""",
    )


def listed_shortfalls(tables: Tables, world: str, focus_nodes: str) -> list[str]:
    """One line for each entity and missing property, with the shape."""
    if not create_shortfalls(tables, world, focus_nodes):
        return []
    owners = dict(tables.rows(f"SELECT o, min(s) FROM ({world}) WHERE p = {quote(SH.property)} GROUP BY o"))
    names = dict(
        tables.rows(
            f"""SELECT s, min(o) FROM ({world}) WHERE p IN {one_of(NAME_PROPERTIES)}
                AND s IN (SELECT unnest([entity, property, value]) FROM shortfalls) GROUP BY s"""
        )
    )

    def name(term: str) -> str:
        return value_of(names[term]) if term in names else short_name(term)

    lines = []
    for entity, shape, property_, is_inverse, least, value in tables.rows("FROM shortfalls ORDER BY ALL"):
        owner = owners.get(shape, shape) if shape in BLANK else shape
        wanted = name(value) if value else f"at least {least:.0f}"
        source = "a shape" if owner in BLANK else short_name(owner)
        lines.append(f"{name(entity)} needs {wanted} for {'the inverse of ' * is_inverse}{name(property_)} ({source})")
    return lines


def create_held_back(tables: Tables, world: str, focus_nodes: str) -> None:
    """Make `held_back(entity)`: those that fall short, and those that do once the others' facts are gone."""
    tables.run("CREATE OR REPLACE TABLE held_back (entity VARCHAR)")
    left = f"FROM ({world}) WHERE {within('p', SH)} OR s NOT IN (FROM held_back) AND o NOT IN (FROM held_back)"
    while create_shortfalls(tables, left, f"FROM ({focus_nodes}) WHERE o NOT IN (FROM held_back)"):
        tables.run("INSERT INTO held_back SELECT DISTINCT entity FROM shortfalls")
