"""Prefixed names."""

import re
from collections.abc import Iterable, Mapping

from pyoxigraph import NamedNode

from rdfkbc.rdf import vocabulary
from rdfkbc.rdf.terms import Term, is_literal, value_of

COMMON_PREFIXES = {
    name: getattr(vocabulary, name.upper()).address
    for name in ("kbc", "var", "rdf", "rdfs", "owl", "xsd", "skos", "foaf", "schema", "prov", "oa", "dcterms")
}

MESH = vocabulary.Namespace("http://id.nlm.nih.gov/mesh/")
_MESH_ID = re.compile(r"(?i:MESH:)?([CD][0-9]{6}([0-9]{3})?)")


def mesh_term(name: str) -> Term | None:
    """Databases write MeSH's ids with or without a prefix, and declare none."""
    return MESH[match[1]] if (match := _MESH_ID.fullmatch(name)) else None


def expand(name: str, prefixes: Mapping[str, str]) -> Term | None:
    prefix, colon, rest = name.partition(":")
    try:
        return str(NamedNode(prefixes[prefix] + rest)) if colon and prefix in prefixes else None
    except ValueError:  # such as a space or a quotation mark
        return None


def expansions(name: str, namespaces: Iterable[tuple[str, str]]) -> list[Term]:
    """Files may declare one prefix differently."""
    prefix, colon, _ = name.partition(":")
    if not colon:
        return []
    terms = (expand(name, {prefix: address}) for declared, address in namespaces if declared == prefix)
    return list(dict.fromkeys(filter(None, terms)))


def abbreviate(term: Term, prefixes: Mapping[str, str] = COMMON_PREFIXES) -> str:
    if is_literal(term):
        return term
    address = value_of(term)
    names = [f"{name}:{address[len(start) :]}" for name, start in prefixes.items() if address.startswith(start)]
    return min(names, key=lambda name: (len(name), name), default=term)
