"""Which predicate of a sentence a word belongs to, so that a period or a speaker reaches the right pairs."""

from collections.abc import Iterator

from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.language.tree import SUBJECTS


def upwards(sentence: Sentence, token: int) -> Iterator[int]:
    """The token, and then its ancestors."""
    yield token
    while sentence.heads[token] != token:
        yield (token := sentence.heads[token])


def children(sentence: Sentence, token: int) -> list[int]:
    return [index for index, head in enumerate(sentence.heads) if head == token != index]


def scope_of(sentence: Sentence, token: int) -> int:
    """The nearest verb above it, or a noun that is a predicate by itself: "Ann, head of Acme", "Acme's head left"."""
    scope = token
    for scope in upwards(sentence, token):
        dep = sentence.deps[scope]
        is_apart = dep == "appos" or (dep in SUBJECTS and sentence.lemmas[sentence.heads[scope]] != "be")
        if scope != token and (is_apart or sentence.pos[scope] in ("VERB", "AUX")):
            break
    return scope


def scope_of_pair(sentence: Sentence, one: int, other: int) -> int:
    """The lower of their scopes: in "Ann led Acme and founded Beta", it is "founded" that joins Ann and Beta."""
    first, second = (scope_of(sentence, token) for token in sorted((one, other)))
    return first if second in upwards(sentence, first) else second
