"""Classes for the bare tags, such as PER, of CoNLL and PubTator files."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from rdfkbc.documents.document import TAG, Document
from rdfkbc.knowledge.knowledge import Knowledge
from rdfkbc.rdf.terms import Term, iri, short_name
from rdfkbc.rdf.vocabulary import BLANK

_SPELLED_OUT = {"per": "person", "org": "organisation organization", "loc": "location place"}


def with_classes(documents: Iterable[Document], knowledge: Knowledge, base: str) -> list[Document]:
    """A tag means the class that has it as its local name or label, and otherwise a new class under the base."""
    named = [class_ for class_ in knowledge.classes.superclasses if class_ not in BLANK]
    by_label = {_key(label): class_ for class_ in reversed(named) for label in knowledge.labels.get(class_, ())}
    by_name = by_label | {_key(short_name(class_)): class_ for class_ in reversed(named)}

    @cache
    def class_of(term: Term) -> Term:
        if term not in TAG:
            return term
        key = _key(short_name(term))
        known = (by_name[name] for name in (key, *_SPELLED_OUT.get(key, "").split()) if name in by_name)
        return next(known, iri(f"{base}class/{term[len(TAG.opening) : -1]}"))

    return [
        replace(
            document,
            mentions=tuple(replace(each, class_=each.class_ and class_of(each.class_)) for each in document.mentions),
            complete=tuple(replace(each, terms=tuple(map(class_of, each.terms))) for each in document.complete),
        )
        for document in documents
    ]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
