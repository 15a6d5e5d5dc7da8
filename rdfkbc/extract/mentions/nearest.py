"""The names that are nearest to a paraphrase, as "heart disease" is to "cardiac damage".

Two names are as similar as the harmonic mean of how far each one's words are matched by the other's, with rare words
weighing more: soft TF-IDF (Cohen, Ravikumar and Fienberg, IIWeb 2003). Words match if they share runs of letters, or
if they stand in for each other in the names of one entity.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.names import stem
from rdfkbc.link.names import WORD
from rdfkbc.rdf.terms import Term

Words = tuple[str, ...]
_Rows = NDArray[np.intp]
_Values = NDArray[np.float64]

_MOST_WORDS = 8
_MOST_ALTERNATIVES = 20
_MOST_NEAREST = 100
_LEAST_LIKENESS = 0.3
_LEAST_SIMILARITY = 0.4


def words_of(name: str) -> Words:
    """Its stems in any order, without the small words."""
    return tuple(sorted({stem(word) for word in WORD.findall(name) if word.lower() not in FUNCTION_WORDS}))


class _Hits(NamedTuple):
    """The names that hold a word or one like it."""

    names: _Rows
    similarity: _Values
    share: _Values
    """How much of each name that accounts for."""


class NearestNames:
    def __init__(self, names: Iterable[tuple[Term, Words]]) -> None:
        self._names = sorted({name for name in names if 0 < len(name[1]) <= _MOST_WORDS})
        self._users = Counter(word for word, _ in {(word, entity) for entity, words in self._names for word in words})
        self._rarest = math.log(1 + len({entity for entity, _ in self._names}))
        self._weights = {word: self._rarest - math.log(count) for word, count in self._users.items()}
        self._totals = np.array([sum(map(self._weights.__getitem__, words)) for _, words in self._names])
        self._holders = _inverted(words for _, words in self._names)
        self._substitutes = _substitutes(self._names)

        self._vocabulary = sorted(self._users)
        runs = list(map(_runs, self._vocabulary))
        self._spelled_with = _inverted(runs)
        self._run_weights = {run: math.log(1 + len(runs) / len(rows)) ** 2 for run, rows in self._spelled_with.items()}
        self._lengths = np.sqrt([sum(map(self._run_weights.__getitem__, each)) for each in runs])
        self._hits = lru_cache(maxsize=1 << 12)(self._find_hits)

    def nearest(self, words: Words) -> dict[Term, float]:
        """The entities of the most similar names, the best first, with similarities of up to 1."""
        if not self._names or not 0 < len(words) <= _MOST_WORDS:
            return {}
        hits = list(map(self._hits, words))
        weights = [self._weights.get(word, self._rarest) for word in words]
        # The commonest words are only looked up, as long as they could not make a name similar enough on their own.
        slack, sought = sum(weights) * _LEAST_SIMILARITY / (2 - _LEAST_SIMILARITY), []
        for weight, each in sorted(zip(weights, hits, strict=True), key=lambda pair: -len(pair[1].names)):
            if (slack := slack - weight) <= 0:
                sought.append(each.names)
        rows = np.unique(np.concatenate(sought))
        ours, theirs = np.zeros(len(rows)), np.zeros(len(rows))
        for weight, each in zip(weights, hits, strict=True):
            if len(each.names):
                places = np.minimum(each.names.searchsorted(rows), len(each.names) - 1)
                is_hit = each.names[places] == rows
                ours += is_hit * each.similarity[places] * (weight / sum(weights))
                theirs += is_hit * each.share[places]
        similarity = (2 / (1 / ours + 1 / np.minimum(theirs, 1))).round(9)
        best = np.flatnonzero(similarity >= _LEAST_SIMILARITY)
        nearest: dict[Term, float] = {}
        for place in best[np.argsort(-similarity[best], kind="stable")[:_MOST_NEAREST]]:
            nearest.setdefault(self._names[rows[place]][0], float(similarity[place]))
        return nearest

    def _find_hits(self, word: str) -> _Hits:
        alike = self._alike(word)
        others = sorted(alike, key=lambda other: (-alike[other], other))[:_MOST_ALTERNATIVES]
        holders = [self._holders[other] for other in others]
        sizes = list(map(len, holders))
        names, firsts = np.unique(np.concatenate([np.zeros(0, np.intp), *holders]), return_index=True)
        similarity = np.repeat([alike[other] for other in others], sizes)[firsts]
        weights = np.repeat([self._weights[other] for other in others], sizes)[firsts]
        return _Hits(names, similarity, similarity * weights / self._totals[names])

    def _alike(self, word: str) -> dict[str, float]:
        alike: dict[str, float] = {}
        if shared := [run for run in _runs(word) if run in self._spelled_with]:
            rows, weights = [self._spelled_with[run] for run in shared], [self._run_weights[run] for run in shared]
            length = math.sqrt(sum(weights) + (len(_runs(word)) - len(shared)) * max(weights))
            products = np.bincount(np.concatenate(rows), np.repeat(weights, list(map(len, rows))), len(self._lengths))
            cosines = products / self._lengths / length
            alike = {self._vocabulary[row]: cosines[row] for row in np.flatnonzero(cosines >= _LEAST_LIKENESS)}
        for other, count in self._substitutes.get(word, {}).items():
            share = count / min(self._users[word], self._users[other])
            alike[other] = max(alike.get(other, 0), count / (count + 1.5) * share**0.15)
        return alike


def _runs(word: str) -> list[str]:
    padded = f" {word} "
    return sorted({padded[start : start + 3] for start in range(len(word))})


def _inverted(rows: Iterable[Iterable[str]]) -> dict[str, _Rows]:
    lists = defaultdict(list)
    for row, keys in enumerate(rows):
        for key in keys:
            lists[key].append(row)
    return {key: np.array(found, np.intp) for key, found in lists.items()}


def _substitutes(names: Iterable[tuple[Term, Words]]) -> dict[str, Counter[str]]:
    """For two words, how many entities have two names that differ in just them."""
    gaps: dict[Term, dict[Words, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entity, words in names:
        for place, word in enumerate(words if len(words) > 1 else ()):
            gaps[entity][words[:place] + words[place + 1 :]].append(word)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for own in gaps.values():
        fillers = (words for words in own.values() if 1 < len(words) <= _MOST_ALTERNATIVES)
        for word, other in set(chain.from_iterable(permutations(words, 2) for words in fillers)):
            counts[word][other] += 1
    return counts
