"""Common terms, which writers reword freely: "liver tumours", "hepatic neoplasm", "neoplasms of the liver"."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from itertools import permutations

from rdfkbc.extract.names import bag_key, root
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term

Roots = tuple[str, ...]

_LONGEST_TERM = 4
_LEAST_SWAPS, _MOST_SYNONYMS = 3, 8
_SHORTEST_DERIVED = 7
_MOST_NARROWER = 25


class Terminology:
    """Learns its synonyms from the knowledge base: words that stand in each other's place in several entities' names."""

    def __init__(self, knowledge: Knowledge, proper: AbstractSet[Term]) -> None:
        self._entities: dict[Roots, list[Term]] = defaultdict(list)
        self._narrower: dict[Roots, set[Term]] = defaultdict(set)
        in_facts = {entity for subject, _, object_ in knowledge.facts for entity in (subject, object_)}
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
            for others, words in fillers.items():
                if entity in in_facts and len(others) < 3:
                    self._narrower[others].add(entity)
            swaps.update({pair for words in fillers.values() if 1 < len(words) < 30 for pair in permutations(words, 2)})
        self._synonyms: dict[str, list[str]] = defaultdict(list)
        frequent = sorted((-count, pair) for pair, count in swaps.items() if count >= _LEAST_SWAPS)
        for _, (word, other) in frequent:
            if len(self._synonyms[word]) < _MOST_SYNONYMS:
                self._synonyms[word].append(other)

    def paraphrased(self, text: str) -> list[Term]:
        """The entities with a name of the same roots, or else with one word replaced by its synonym."""
        if not self._entities or len(text) < _SHORTEST_DERIVED:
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
        return [entity for entity, count in votes.items() if count == max(votes.values())]

    def narrower(self, text: str) -> AbstractSet[Term]:
        """The entities with seed facts whose name has one more word, unless there are many."""
        entities = self._narrower.get(_roots(text), set()) if self._narrower else set()
        return entities if len(entities) <= _MOST_NARROWER else set()


def _roots(name: str) -> Roots:
    return tuple(sorted(map(root, bag_key(name).split())))


def _omissions(roots: Roots) -> Iterator[tuple[str, Roots]]:
    """Each real word with the others, where there are others."""
    for index, word in enumerate(roots if len(roots) > 1 else ()):
        if len(word) > 3 and word.isalpha():
            yield word, roots[:index] + roots[index + 1 :]
