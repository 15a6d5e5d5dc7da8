"""The highest tier of quads that a query may read. In doubt, it is the last."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from rdfkbc.store.layout import DEFERRED, DOCUMENT, PROVENANCE_ENDING, SOURCE, Tier

# Parsing takes many times as long as a small query, and most need none.
_OPEN_GRAPH = re.compile(r"(?<!/)(graph|from)(?!\s*(named\s*)?<http)", re.IGNORECASE)
_IRI = re.compile(r"<[^>]*>")


def tier_of(sparql: str, prefixes: Mapping[str, str], default_graphs: Iterable[str] = ()) -> Tier:
    """`default_graphs` are those that the protocol gives, as terms."""
    least = max(map(_tier_of_default, default_graphs), default=Tier.FACTS)
    if not _OPEN_GRAPH.search(sparql):
        return max(least, Tier.PROVENANCE if PROVENANCE_ENDING in sparql or "\\u" in sparql.lower() else Tier.FACTS)
    from rdflib.plugins.sparql.algebra import translatePath, translatePName, translatePrologue, traverse
    from rdflib.plugins.sparql.parser import parseQuery

    try:
        prologue, query = parseQuery(sparql)
        names = translatePrologue(prologue, None, dict(prefixes))
        query = traverse(traverse(query, visitPost=partial(translatePName, prologue=names)), visitPost=translatePath)
        defaults = (_tier_of_default(each.default.n3()) for each in query.datasetClause or () if each.default)
        return max([least, *defaults, *_tiers(query, in_documents=False)])
    except Exception:  # rdflib's errors share no base class
        return Tier.EVIDENCE if _is_valid(sparql, prefixes) else Tier.FACTS


def _tier_of_default(graph: str) -> Tier:
    return Tier.EVIDENCE if graph in DOCUMENT else _tier_of_graph(graph)


def _tier_of_graph(graph: str) -> Tier:
    is_deferred = graph.startswith("?") or graph in SOURCE or graph.endswith(PROVENANCE_ENDING)
    return Tier.PROVENANCE if is_deferred else Tier.FACTS


def _tiers(node: Any, *, in_documents: bool) -> Iterator[Tier]:
    """Those that the graph patterns and the triple patterns under a node of the syntax tree need."""
    kind = node.name if isinstance(node, dict) and hasattr(node, "name") else None
    if kind == "GraphGraphPattern":
        in_documents = (graph := node.term.n3()).startswith("?") or graph in DOCUMENT
        yield _tier_of_graph(graph)
    if kind == "TriplesBlock":
        if in_documents and any(_may_be_deferred(each.n3()) for terms in node.triples for each in terms[1::3]):
            yield Tier.EVIDENCE
    elif isinstance(node, Iterable) and not isinstance(node, str):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _tiers(child, in_documents=in_documents)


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
