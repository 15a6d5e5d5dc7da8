"""The last step of `reason`: new results take the place of the old ones, whose outline is kept for `changes`."""

from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES, TIME_TYPES
from rdfkbc.rdf.terms import digest, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, PROV, RDF
from rdfkbc.results.changes import ERASED, IS_FACT, Comparison, outline
from rdfkbc.results.selection import create_exported
from rdfkbc.store.layout import Part
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import Tables, one_of, quote

_ERASED = quote(literal("(erased)"))


def publish(transaction: Transaction, quads: str) -> list[str]:
    """Returns what to tell the user about the changes, unless these are the first results."""
    tables = transaction.tables
    create_exported(tables, "earlier", outline("FROM results"), "FROM sources")
    if transaction.start_afresh:
        tables.create("from_text", _from_text(transaction.manifest.reasoned_base))
    transaction.replace(Part.RESULTS, quads)
    transaction.keep_earlier(_without_erased(tables) if transaction.start_afresh else "FROM earlier")
    if transaction.manifest.reasoned_base is None:
        return []
    create_exported(tables, "later", outline("FROM results"), "FROM sources")
    return Comparison(tables, "FROM earlier", "FROM later").summary()


def _from_text(base: str | None) -> str:
    """A query for the new entities, and the sides of the facts that cite a document."""
    citing = f"SELECT s FROM results WHERE p = {quote(PROV.wasDerivedFrom)}"
    return f"""SELECT o AS term FROM earlier WHERE p IN {one_of([RDF.subject, RDF.object])}
               AND (s IN ({citing}) OR starts_with(o, {quote(f"<{base}")}))
               UNION SELECT s FROM earlier WHERE {IS_FACT} AND starts_with(s, {quote(f"<{base}")})"""


def _without_erased(tables: Tables) -> str:
    """What only removed text gave must leave the disk with it. A hash of it still lets an update find it.

    A date or a number alone tells nothing, so it goes only with its subject.
    """
    present = " UNION ALL ".join(f"SELECT unnest([s, o]) FROM {part}" for part in Part)
    is_value = f"split_part(term, '^^', -1) IN {one_of(INTEGER_TYPES | FRACTION_TYPES | TIME_TYPES)}"
    gone = tables.rows(f"FROM from_text WHERE NOT {is_value} EXCEPT ({present})")
    tables.create_from_rows("erased", "term VARCHAR, hash VARCHAR", ((t, ERASED[digest(value_of(t))]) for (t,) in gone))
    about_them = f"""SELECT term FROM erased UNION
                     SELECT s FROM earlier WHERE p = {quote(RDF.subject)} AND o IN (SELECT term FROM erased)"""
    is_their_value = f"o[1] = '\"' AND p <> {quote(KBC.confidence)} AND s IN ({about_them})"
    return f"""SELECT g, coalesce(a.hash, s) AS s, p,
                      if({is_their_value}, {_ERASED}, coalesce(b.hash, o)) AS o
               FROM earlier LEFT JOIN erased a ON s = a.term LEFT JOIN erased b ON o = b.term
               UNION SELECT g, hash, {quote(KBC.displayName)}, {_ERASED} FROM earlier JOIN erased ON o = term
                     WHERE p = {quote(RDF.object)}"""
