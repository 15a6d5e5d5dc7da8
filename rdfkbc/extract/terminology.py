"""Common terms, which writers reword freely: "liver tumours", "hepatic neoplasm", "neoplasms of the liver"."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from itertools import permutations

from rdfkbc.extract.english import ADJECTIVE_ENDINGS
from rdfkbc.extract.names import bag_key, root
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term

Roots = tuple[str, ...]

_LONGEST_TERM = 4
_LEAST_SWAPS, _MOST_SYNONYMS = 3, 8
_SHORTEST_DERIVED = 9


class Terminology:
    """Its synonyms are the words that stand in each other's place in the names of several known entities."""

    def __init__(self, knowledge: Knowledge, proper: AbstractSet[Term]) -> None:
        self._entities: dict[Roots, list[Term]] = defaultdict(list)
        self._qualified: dict[Roots, Term | None] = {}
        """By a name less one word, its entity, or None if there are several."""
        taught = defaultdict(list)
        for each in knowledge.taught:
            taught[each.entity].append(each.text)
        swaps: Counter[tuple[str, str]] = Counter()
        for entity, names in knowledge.names.items():
            if entity in proper:
                continue
            fillers: dict[Roots, set[str]] = defaultdict(set)
            for roots in set(map(_roots, (*names, *taught.get(entity, ())))):
                if len(roots) <= _LONGEST_TERM:
                    self._entities[roots].append(entity)
                    for word, others in _omissions(roots):
                        fillers[others].add(word)
            for others in fillers:
                if len(others) == 2:
                    self._qualified[others] = None if others in self._qualified else entity
            swaps.update({pair for words in fillers.values() if 1 < len(words) < 30 for pair in permutations(words, 2)})
        self._synonyms: dict[str, list[str]] = defaultdict(list)
        frequent = sorted((-count, pair) for pair, count in swaps.items() if count >= _LEAST_SWAPS)
        for _, (word, other) in frequent:
            if len(self._synonyms[word]) < _MOST_SYNONYMS:
                self._synonyms[word].append(other)

    def paraphrased(self, text: str) -> list[Term]:
        """The entities with a name of the same roots, or with one word replaced by its synonym, or with one more."""
        is_adjective = len(text) >= _SHORTEST_DERIVED and text.endswith(ADJECTIVE_ENDINGS)
        if not self._entities or not (is_adjective or " " in text or "-" in text):
            return []
        roots = _roots(text)
        if roots in self._entities:
            return self._entities[roots]
        votes = Counter(
            entity
            for word, others in _omissions(roots)
            for synonym in self._synonyms.get(word, ())
            for entity in self._entities.get(tuple(sorted((*others, synonym))), ())
        )
        if not votes and (qualified := self._qualified.get(roots)):
            return [qualified]
        return [entity for entity, count in votes.items() if count == max(votes.values())]


def _roots(name: str) -> Roots:
    return tuple(sorted(map(root, bag_key(name).split())))


def _omissions(roots: Roots) -> Iterator[tuple[str, Roots]]:
    """Each real word with the others, where there are others."""
    for index, word in enumerate(roots if len(roots) > 1 else ()):
        if len(word) > 3 and word.isalpha():
            yield word, roots[:index] + roots[index + 1 :]
