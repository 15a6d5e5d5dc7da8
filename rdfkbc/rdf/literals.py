"""Literals as Turtle spells them."""

from collections.abc import Mapping

import pyoxigraph as ox

from rdfkbc.rdf.terms import Term


def read_literal(text: str, prefixes: Mapping[str, str]) -> Term | None:
    """In the store's spelling, which keeps numbers and times by their value. `None` if the text is no literal."""
    declarations = "".join(f"PREFIX {name}: <{address}>\n" for name, address in prefixes.items())
    store = ox.Store()
    try:
        store.load(f"{declarations}[] a {text} .", ox.RdfFormat.TURTLE)
    except SyntaxError:
        return None
    values = [quad.object for quad in store]
    return str(values[0]) if len(values) == 1 and isinstance(values[0], ox.Literal) else None
