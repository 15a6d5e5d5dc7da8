"""Classes for the bare tags, such as PER, of CoNLL and PubTator files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rdfkbc.documents.document import TAG, Document
from rdfkbc.knowledge.classes import Classes
from rdfkbc.knowledge.index import TripleIndex
from rdfkbc.rdf.terms import Term, iri, short_name
from rdfkbc.rdf.vocabulary import BLANK, NAME_PROPERTIES

_SPELLED_OUT = {"per": "person", "org": "organisation organization", "loc": "location place"}


def classes_of_tags(documents: Sequence[Document], graph: TripleIndex, classes: Classes, base: str) -> dict[Term, Term]:
    """A tag means the class that has it as its local name or label, and otherwise a new class under the base."""
    tags = {each.class_ for document in documents for each in document.mentions if each.class_}
    tags.update(term for document in documents for region in document.complete for term in region.terms)
    if not (tags := {term for term in tags if term in TAG}):
        return {}
    named = sorted((class_ for class_ in classes.superclasses if class_ not in BLANK), reverse=True)
    labels = graph.texts(*NAME_PROPERTIES, of=set(named))
    by_name = {_key(label): class_ for class_ in named for label in labels.get(class_, ())}
    by_name |= {_key(short_name(class_)): class_ for class_ in named}

    def class_of(tag: Term) -> Term:
        key = _key(short_name(tag))
        known = (by_name[name] for name in (key, *_SPELLED_OUT.get(key, "").split()) if name in by_name)
        return next(known, iri(f"{base}class/{tag[len(TAG.opening) : -1]}"))

    return {tag: class_of(tag) for tag in sorted(tags)}


def with_classes(document: Document, tags: Mapping[Term, Term]) -> Document:
    if not tags:
        return document
    return replace(
        document,
        mentions=tuple(replace(each, class_=tags.get(each.class_ or "", each.class_)) for each in document.mentions),
        complete=tuple(replace(each, terms=tuple(tags.get(t, t) for t in each.terms)) for each in document.complete),
    )


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
