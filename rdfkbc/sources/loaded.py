"""What the loaded files say, as the table `loaded(s, p, o, origin, weight)`: certain triples, seed and candidates."""

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.rules import RULE_PARTS
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, OWL, RDF, RDFS, SH, XSD
from rdfkbc.sources.cells import read_cells
from rdfkbc.sources.claims import CLAIM_NODES
from rdfkbc.sources.column_terms import resolve_columns
from rdfkbc.sources.concepts import CONCEPTS
from rdfkbc.sources.periods import set_periods_aside
from rdfkbc.sources.wikidata import mark_unnamed_values, translate_wikidata
from rdfkbc.store.layout import source_graph
from rdfkbc.store.manifest import Manifest
from rdfkbc.tables import Tables, one_of, quote, within

NUMBER = """try_cast(split_part(o, '"', 2) AS DOUBLE)"""
"""SQL for the value of the object `o`, or NULL."""

CLAMP = 1e-6
_BUILT_IN = (RDF, RDFS, OWL, XSD, SH, KBC)
_DETAILS = (KBC.weight, KBC.confidence, KBC.predictedBy, KBC.restsOn)
_ROWS = (KBC.TableRow, KBC.ClaimRow, KBC.Prediction)
_TEXT_LEVEL = (KBC.occurs, KBC.left, KBC.right, KBC.count, KBC.means, KBC.isPatternFor, KBC.states)


def statements(table: str) -> str:
    """A query for the reified statements that have an amount: their node `s`, their three parts and their weight."""
    parts = {"subject": RDF.subject, "predicate": RDF.predicate, "object": RDF.object}
    chance = f"least(greatest({NUMBER}, {CLAMP}), 1 - {CLAMP})"
    return f"""
        SELECT g, s, {", ".join(f"any_value(o) FILTER (p = {quote(term)}) AS {name}" for name, term in parts.items())},
               count(*) FILTER (p IN {one_of(parts.values())}) AS parts,
               bool_or(o IN {one_of(_ROWS)}) AS is_row,
               min(o) FILTER (p = {quote(KBC.predictedBy)}) AS model, min(o) FILTER (p = {quote(KBC.restsOn)}) AS words,
               max(CASE p WHEN {quote(KBC.weight)} THEN {NUMBER}
                          WHEN {quote(KBC.confidence)} THEN ln({chance} / (1 - {chance})) END) AS weight
        FROM {table} WHERE p IN {one_of([*parts.values(), *_DETAILS])} OR o IN {one_of(_ROWS)}
        GROUP BY g, s HAVING weight IS NOT NULL AND parts > 0"""


def create_loaded(tables: Tables, manifest: Manifest) -> dict[Term, str]:
    """Make the table from `sources`. Each step reads what the earlier ones left. Returns what only tables name."""
    sort_by_origin(tables)
    translate_wikidata(tables)
    set_periods_aside(tables)
    resolve_columns(tables, manifest.namespaces, manifest.settings.base)
    names = read_cells(tables, manifest.namespaces, manifest)
    manifest.unnamed_values = mark_unnamed_values(tables, manifest.settings.language)
    counts = dict(tables.rows("SELECT g, count(*) FROM sources SEMI JOIN unusable USING (s, p, o) GROUP BY g"))
    paths = {source_graph(source.path): source.path for source in manifest.sources}
    manifest.unusable_rows = {path: counts[graph] for graph, path in paths.items() if graph in counts}
    return names


def sort_by_origin(tables: Tables) -> None:
    """Predictions and claims stay in `reified`."""
    tables.create("reified", statements("sources"))
    certain = f"""CASE p WHEN {quote(RDF.type)} THEN {within("o", *_BUILT_IN)}
                  ELSE p IN {one_of(NAME_PROPERTIES + DESCRIPTION_PROPERTIES)}
                       OR ({within("p", *_BUILT_IN)} AND p NOT IN {one_of(_TEXT_LEVEL)}) END"""
    # The lists that spell out rules' atoms are no facts.
    cells = [f"SELECT o AS s FROM sources WHERE p IN {one_of(RULE_PARTS)}"]
    for _ in range(2):
        cells.append(f"SELECT o FROM sources WHERE p = {quote(RDF.rest)} AND s IN ({cells[-1]})")
    tables.create("rule_cells", " UNION ".join(cells))
    tables.create("claim_nodes", CLAIM_NODES)
    # A statement that two files repeat is one source.
    candidates = """SELECT DISTINCT s AS node, subject AS s, predicate AS p, object AS o, weight, is_row, model
                    FROM reified"""
    tables.create(
        "loaded",
        f"""SELECT s, p, o, if({certain}, {Origin.CERTAIN}, {Origin.SEED})::TINYINT AS origin, NULL::DOUBLE AS weight
            FROM (SELECT DISTINCT s, p, o FROM sources ANTI JOIN reified USING (g, s) ANTI JOIN rule_cells USING (s))
                 ANTI JOIN ({CONCEPTS}) USING (s) ANTI JOIN claim_nodes USING (s)
                 ANTI JOIN (FROM ({candidates}) WHERE NOT is_row) USING (s, p, o)
            UNION ALL SELECT s, p, o, {Origin.CANDIDATE}::TINYINT, weight FROM ({candidates})
                      ANTI JOIN claim_nodes ON node = claim_nodes.s WHERE model IS NULL""",
    )
