"""The last step of `reason`: new results take the place of the old ones, whose outline is kept for `changes`."""

from rdfkbc.results.changes import Comparison, outline
from rdfkbc.results.selection import create_exported
from rdfkbc.store.layout import Part
from rdfkbc.store.transaction import Transaction

_KEPT = (
    "The removed facts, with their names but without quotes, stay in the store for `rdfkbc changes`."
    " Another `rdfkbc reason` erases them."
)


def publish(transaction: Transaction, quads: str) -> list[str]:
    """Returns what to tell the user about the changes, unless these are the first results."""
    tables = transaction.tables
    create_exported(tables, "earlier", outline("FROM results"), "FROM sources")
    transaction.keep_earlier("FROM earlier")
    transaction.replace(Part.RESULTS, quads)
    if transaction.manifest.reasoned_base is None:
        return []
    create_exported(tables, "later", outline("FROM results"), "FROM sources")
    comparison = Comparison(tables, "FROM earlier", "FROM later")
    return comparison.summary() + [_KEPT] * bool(transaction.start_afresh and comparison.counts["removed"])
