"""One spelling for each term, so that equal content gives equal triples."""

import pyoxigraph as ox

from rdfkbc.files import MAX_DEPTH
from rdfkbc.rdf.terms import node_of
from rdfkbc.rdf.vocabulary import BLANK, XSD
from rdfkbc.sources.mesh import translate_mesh
from rdfkbc.sources.nesting import check_blank_nodes, too_deep
from rdfkbc.tables import Tables, quote


def make_canonical(tables: Tables, table: str, path: object) -> None:
    """Change a table of one file's triples."""
    translate_mesh(tables, table)
    _normalise_literals(tables, table)
    _name_blank_nodes(tables, table, path)


def _normalise_literals(tables: Tables, table: str) -> None:
    """Spell the objects as Oxigraph will, which keeps numbers and times by their value."""
    typed = tables.rows(f"""SELECT DISTINCT o FROM {table} WHERE contains(o, {quote(f'"^^{XSD.opening}')})""")
    store, holder = ox.Store(), ox.NamedNode("urn:holder")
    literals = [text for (text,) in typed]
    store.extend(ox.Quad(ox.BlankNode(f"n{n}"), holder, node_of(text)) for n, text in enumerate(literals))
    spellings = ((literals[int(str(quad.subject)[3:])], str(quad.object)) for quad in store)
    tables.create_from_rows("respelled", "old VARCHAR, new VARCHAR", (pair for pair in spellings if pair[0] != pair[1]))
    tables.run(f"UPDATE {table} SET o = new FROM respelled WHERE o = old")


def _name_blank_nodes(tables: Tables, table: str, path: object) -> None:
    """Turn blank nodes into IRIs that depend on what surrounds them, and not on their labels.

    Each round hashes a node's edges with its neighbours' hashes, until no more nodes are told apart.
    """
    if not tables.create(
        "edges",
        f"""SELECT s AS node, 'out' || p AS edge, o AS other FROM {table} WHERE s[1] = '_' UNION
            SELECT o, 'in' || p, s FROM {table} WHERE o[1] = '_'""",
    ):
        return
    check_blank_nodes(tables, table, path)
    nodes = tables.create("hashes", "SELECT DISTINCT node, '' AS hash FROM edges")
    told_apart = 0
    for _ in range(MAX_DEPTH // 2 + 1):  # a chain is told apart from both ends
        tables.create(
            "hashes",
            """SELECT edges.node, md5(sum(md5_number_lower(edge || coalesce(hash, other)))::VARCHAR) AS hash
               FROM edges LEFT JOIN hashes ON other = hashes.node GROUP BY edges.node""",
        )
        before, told_apart = told_apart, tables.count("SELECT count(DISTINCT hash) FROM hashes")
        if told_apart in (before, nodes):
            break
    else:
        raise too_deep(path, "blank nodes that look alike, such as the equal items of a list,")
    # Nodes of different files may agree as deep as was looked here and differ further down.
    salt = tables.count("SELECT sum(md5_number_lower(hash)) FROM hashes")
    tables.create("hashes", f"SELECT node, {quote(BLANK.opening)} || md5(hash || '{salt}') || '>' AS hash FROM hashes")
    for place in "so":
        tables.run(f"UPDATE {table} SET {place} = hash FROM hashes WHERE {place} = node")
