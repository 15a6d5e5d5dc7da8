"""Which stored documents each loaded claim is about."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from rdfkbc.documents import Document
from rdfkbc.extract.language.names import stem_key
from rdfkbc.extract.text import blank_out

_OPENING = 4
"""Quotes are looked up by so many of their first words."""


def documents_by_name(documents: Sequence[Document]) -> dict[str, list[str]]:
    """A claim may name its document by its id or by its URL."""
    named = defaultdict(list)
    for document in documents:
        for name in {document.id, document.url or document.id}:
            named[name].append(document.id)
    return dict(named)


def find_quotes(quotes: Collection[str], documents: Sequence[Document]) -> dict[str, list[str]]:
    """The ids of the documents that hold each quote, whatever its case, spacing and punctuation."""
    by_opening: dict[tuple[str, ...], list[tuple[str, list[str]]]] = defaultdict(list)
    for quote in quotes:
        if words := stem_key(blank_out(quote)).split():
            by_opening[tuple(words[:_OPENING])].append((quote, words))
    first_words = {opening[0] for opening in by_opening}

    def quotes_in(text: list[str]) -> Iterator[str]:
        for start in (place for place, word in enumerate(text) if word in first_words):
            for length in range(1, _OPENING + 1):
                candidates = by_opening.get(tuple(text[start : start + length]), ())
                yield from (quote for quote, words in candidates if text[start : start + len(words)] == words)

    holders = defaultdict(list)
    for document in documents if by_opening else ():
        for quote in set(quotes_in(stem_key(blank_out(document.text)).split())):
            holders[quote].append(document.id)
    return dict(holders)
