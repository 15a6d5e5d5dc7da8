"""What sort of thing a class or a property is about, by the noun that heads its label."""

import re
from collections.abc import Iterable
from itertools import takewhile

from rdfkbc.extract.language.english import FUNCTION_WORDS, ROLES, WORK_NOUNS
from rdfkbc.link.sorts import NOUN_SORTS
from rdfkbc.pretrained.encoder import Encode
from rdfkbc.rdf.terms import split_camel_case

_NOUNS = {
    "person": "person worker employee artist politician athlete player scientist writer author musician actor officer "
    "leader student patient character customer engineer teacher doctor child relative",
    "organisation": "army government laboratory hospital league label studio",
    "place": "territory site",
    "date": "date time year day inception",
    "number": "number amount cost price size length height weight count population",
    "thing": "work document award genre language software product device vehicle disease drug species event project "
    "concept type rank occupation sport",
    "": "agent owner producer creator developer maker operator provider member thing",  # of more than one sort
}
_HEADS = (
    NOUN_SORTS
    | dict.fromkeys(ROLES, "person")
    | dict.fromkeys(WORK_NOUNS, "thing")
    | {noun: sort for sort, nouns in _NOUNS.items() for noun in nouns.split()}
)
_LIKE_A_PERSON = 0.5


def sort_named(labels: Iterable[str], encode: Encode) -> str:
    """One of "person", "organisation", "place", "date" and "number"; "thing" for anything else; empty if in doubt.

    The encoder tells the sort of an unlisted noun too badly to say more than that it is no kind of person.
    """
    for label in labels:
        words = re.findall(r"[^\W\d_]+", split_camel_case(label).lower())
        words = words[len(words) > 1 and words[0] in ("has", "is") :]
        words = list(takewhile(lambda word: word not in FUNCTION_WORDS, words))
        if not words or len(words[-1]) < 3:  # a code, such as Q5
            continue
        head = "date" if words[0] == "date" and words[-1].endswith("ed") else words[-1]
        if head in _HEADS:
            return _HEADS[head]
        as_person, as_thing = (
            (encode(nouns) @ encode([head]).T).max().round(4)
            for nouns in (_NOUNS["person"].split(), [*_NOUNS["thing"].split(), *sorted(WORK_NOUNS)])
        )
        if as_person < max(as_thing, _LIKE_A_PERSON):
            return "thing"
    return ""
