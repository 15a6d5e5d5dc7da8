"""Whether a query may read the mentions and occurrences in the documents' graphs. In doubt, it may."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from rdfkbc.store.layout import DEFERRED, DOCUMENT

# Parsing takes many times as long as a small query, and most need none.
_OPEN_GRAPH = re.compile(r"(?<!/)(graph|from)(?!\s*(named\s*)?<http)", re.IGNORECASE)
_IRI = re.compile(r"<[^>]*>")


def reaches_evidence(sparql: str, prefixes: Mapping[str, str], default_graphs: Iterable[str] = ()) -> bool:
    """`default_graphs` are those that the protocol gives, as terms."""
    if any(graph in DOCUMENT for graph in default_graphs):
        return True
    if not _OPEN_GRAPH.search(sparql):
        return False
    from rdflib.plugins.sparql.algebra import translatePath, translatePName, translatePrologue, traverse
    from rdflib.plugins.sparql.parser import parseQuery

    try:
        prologue, query = parseQuery(sparql)
        names = translatePrologue(prologue, None, dict(prefixes))
        query = traverse(traverse(query, visitPost=partial(translatePName, prologue=names)), visitPost=translatePath)
        if any(each.default and each.default.n3() in DOCUMENT for each in query.datasetClause or ()):
            return True
        return any(map(_may_be_deferred, _predicates(query, in_documents=False)))
    except Exception:  # rdflib's errors share no base class
        return _is_valid(sparql, prefixes)


def _predicates(node: Any, *, in_documents: bool) -> Iterator[str]:
    """Those of the patterns that may be matched in a document's graph, as SPARQL spells them."""
    kind = node.name if isinstance(node, dict) and hasattr(node, "name") else None
    if kind == "GraphGraphPattern":
        in_documents = (graph := node.term.n3()).startswith("?") or graph in DOCUMENT
    if kind == "TriplesBlock":
        yield from (predicate.n3() for terms in node.triples for predicate in terms[1::3] if in_documents)
    elif isinstance(node, Iterable) and not isinstance(node, str):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _predicates(child, in_documents=in_documents)


def _may_be_deferred(predicate: str) -> bool:
    """A variable or a negation stands for any property, and a path of no steps matches every node."""
    return any(term in predicate for term in DEFERRED) or not set("?!*").isdisjoint(_IRI.sub("", predicate))


def _is_valid(sparql: str, prefixes: Mapping[str, str]) -> bool:
    """Oxigraph knows more syntax than rdflib."""
    import pyoxigraph as ox

    try:
        ox.Store().query(sparql, prefixes=dict(prefixes))
    except (SyntaxError, OSError, RuntimeError):
        return False
    return True
