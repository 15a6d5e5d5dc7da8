"""RDF terms as their N-Triples text, so that they hash, sort, join and serialise as plain strings."""

import hashlib
import json
import re
import unicodedata
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

Term = str
Triple = tuple[Term, Term, Term]

_XSD_STRING = "<http://www.w3.org/2001/XMLSchema#string>"
_LANGUAGE_STRING = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#langString>"


def iri(address: str) -> Term:
    return f"<{address}>"


def literal(text: str, datatype: Term = _XSD_STRING) -> Term:
    """Oxigraph does the escaping, so the term equals the one that the store gives back."""
    quoted = str(Literal(text))
    return quoted if datatype == _XSD_STRING else f"{quoted}^^{datatype}"


def is_literal(term: Term) -> bool:
    return term[0] == '"'


def is_iri(text: str) -> bool:
    return text.startswith("<") and text.endswith(">")


def value_of(term: Term) -> str:
    """The address of an IRI, or the lexical form of a literal."""
    if not is_literal(term):
        return term[1:-1]
    end = term.rindex('"')
    return json.loads(term[: end + 1], strict=False) if "\\" in term else term[1:end]


def datatype_of(term: Term) -> Term:
    """The datatype of a literal."""
    suffix = term[term.rindex('"') + 1 :]
    return _LANGUAGE_STRING if suffix.startswith("@") else suffix[2:] or _XSD_STRING


def language_of(term: Term) -> str:
    """The language tag of a literal, or the empty string."""
    suffix = term[term.rindex('"') + 1 :]
    return suffix[1:] if suffix.startswith("@") else ""


def node_of(term: Term) -> NamedNode | Literal:
    """The term as Oxigraph's object."""
    if not is_literal(term):
        return NamedNode(value_of(term))
    if language := language_of(term):
        return Literal(value_of(term), language=language.partition("--")[0])
    return Literal(value_of(term), datatype=NamedNode(value_of(datatype_of(term))))


def short_name(term: Term) -> str:
    """What to call a term that has no name: a literal's lexical form, or the last part of an IRI."""
    text = value_of(term)
    return text if is_literal(term) else unquote(re.split(r"[/#:]", text.rstrip("/#"))[-1])


def split_camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def folded(name: str) -> str:
    """A name without what people vary as they type it."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def digest(*parts: str) -> str:
    """A name derived from content. It equals SQL's `md5(concat_ws(' ', ...))`, which names things in bulk."""
    return hashlib.md5(" ".join(parts).encode(), usedforsecurity=False).hexdigest()
