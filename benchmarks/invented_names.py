"""Labelled documents with names that no encoder can know, and a taxonomy that lists most of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from rdfkbc.documents import Document
from rdfkbc.rdf.terms import Term, Triple, digest, literal
from rdfkbc.rdf.vocabulary import RDF, RDFS, Namespace

TAXONOMY = Namespace("https://example.org/taxonomy/")
LISTED, MISFILED, SUBCLASSES = 0.8, 0.1, 4


def invented(name: str) -> str:
    """It keeps the name's length, capitals and punctuation, so no offset moves. Two names share no word."""
    random = Random(name.lower())

    def letter(old: re.Match[str]) -> str:
        new = random.choice("aeiou" if old.start() % 2 else "bdfgklmnprtvz")
        return new.upper() if old[0].isupper() else new

    return re.sub(r"[^\W\d_]", letter, name)


def with_invented_names(document: Document) -> Document:
    letters = list(document.text)
    for start, end in (mention.span for mention in document.mentions):
        letters[start:end] = invented(document.text[start:end])
    return replace(document, text="".join(letters))


def taxonomy(documents: Iterable[Document]) -> Iterator[Triple]:
    """Most names are members of a subclass of their commonest tag, some of another tag's, and the rest are missing."""
    tags: dict[str, Counter[Term]] = defaultdict(Counter)
    for document in documents:
        for mention in document.mentions:
            tags[document.text[slice(*mention.span)]][mention.class_ or ""] += 1
    every_tag, random = sorted({tag for counts in tags.values() for tag in counts}), Random(0)
    for name, counts in sorted(tags.items()):
        if random.random() < LISTED:
            [(tag, _)] = counts.most_common(1)
            if random.random() < MISFILED:
                tag = random.choice([other for other in every_tag if other != tag])
            entity, subclass = TAXONOMY[digest(name)], TAXONOMY[f"{digest(tag)}-{random.randrange(SUBCLASSES)}"]
            yield entity, RDFS.label, literal(name)
            yield entity, RDF.type, subclass
            yield subclass, RDFS.subClassOf, TAXONOMY[digest(tag)]
