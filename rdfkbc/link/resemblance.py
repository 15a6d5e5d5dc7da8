"""Pairs of names that resolution leaves apart, but that may be one entity's. They are for a curator to judge."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

from rdfkbc.link.names import parse_name
from rdfkbc.rdf.terms import Term

Words = tuple[str, ...]

_LARGEST_BLOCK = 30
"""A word that more names share says nothing about any two of them."""
_NEAR = 0.8


class Resemblance(NamedTuple):
    log_odds: float
    """That two entities with such names are one, before their facts are compared."""
    reason: str


def resembling(names: Iterable[tuple[Term, str]]) -> dict[tuple[Term, Term], Resemblance]:
    """By pair of entities, in sorted order, how their closest names are alike."""
    blocks: dict[Words, set[tuple[Term, str]]] = defaultdict(set)
    for entity, text in names:
        for key in _keys(parse_name(text).stem):
            blocks[key].add((entity, text))
    found: dict[tuple[Term, Term], Resemblance] = {}
    for block in (sorted(each) for each in blocks.values() if 1 < len(each) <= _LARGEST_BLOCK):
        for (one, text), (other, other_text) in combinations(block, 2):
            if one != other and (resemblance := _compared(text, other_text)):
                found[one, other] = max(resemblance, found.get((one, other), resemblance))
    return found


def _keys(words: Words) -> Iterator[Words]:
    if words:
        yield from ((word,) for word in (*words, *_acronyms(words)))
        yield from (("", *words), (words[0][:3], words[-1][:3]), (words[0][0], words[-1]))


def _acronyms(words: Words) -> set[str]:
    """With and without the short words."""
    choices = words, [word for word in words if len(word) > 3]
    return {"".join(word[0] for word in chosen) for chosen in choices if len(chosen) > 1}


def _compared(*texts: str) -> Resemblance | None:
    short, long = sorted(texts, key=lambda text: (len(parse_name(text).stem), len(text), text))
    few, many = parse_name(short).stem, parse_name(long).stem
    if few == many:
        return Resemblance(0.0, "They have the same name") if parse_name(short).agrees_with(parse_name(long)) else None
    if short.isupper() and "".join(few) in _acronyms(many):
        return Resemblance(0.0, f"{short} may stand for {long}")
    if set(few) < set(many):
        return Resemblance(-(len(many) - len(few)) / len(few), f"{short} is part of {long}")
    differing = [pair for pair in zip(few, many, strict=False) if pair[0] != pair[1]]
    if len(few) != len(many) or len(differing) > 1 or not "".join(differing[0]).isalpha():
        return None
    one, other = sorted(differing[0], key=len)
    if other.startswith(one) and len(few) > 1:
        return Resemblance(0.0, f"{short} may be short for {long}")
    if SequenceMatcher(None, one, other).ratio() >= _NEAR:
        return Resemblance(0.0, "Their names are spelled nearly alike")
    return Resemblance(-4.0, "Their names differ in one word") if len(few) > 1 else None
