"""Where one entity's text spells out the name of another."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from rdfkbc.neural.completer.words import Ints, Words, expand, incidence

_QUALIFIER = re.compile(r"\s+\(|,\s")
_MOST_NAMESAKES = 50


class Mentions:
    """Parallel arrays, in the order of text and named entity. Places count words from the start of the text."""

    def __init__(self, words: Words, names: Sequence[Sequence[str]]) -> None:
        self._size = len(names)
        bearers: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for entity, own in enumerate(names):
            # Texts say "Princeton" for "Princeton, New Jersey".
            for spelling in {each for name in own for each in (name, _QUALIFIER.split(name)[0])}:
                bearers[words.numbers(spelling)].add(entity)
        usable = {name: sorted(each) for name, each in bearers.items() if name and len(each) <= _MOST_NAMESAKES}
        found = np.array(list(_matches(words, self._size, list(usable))), np.int64).reshape(-1, 5)
        offsets = np.cumsum([0, *map(len, usable.values())])
        rows, places = expand(offsets[found[:, 0]], offsets[found[:, 0] + 1])
        named = np.array([entity for each in usable.values() for entity in each], np.int64)[places]
        keys = found[rows, 1] * self._size + named
        order = np.argsort(keys, kind="stable")
        self._keys, self.named = keys[order], named[order]
        name, self.texts, self.starts, self.ends, self.is_whole = found[rows[order]].T.copy()
        self.namesakes = np.diff(offsets)[name]
        self.pairs = incidence(self.texts, self.named, (self._size, self._size))
        self.pairs_reversed = self.pairs.T.tocsr()

    def of(self, texts: Ints, named: Ints) -> tuple[Ints, Ints]:
        """All the mentions of each entity in the text beside it: the number of the pair, and that of the mention."""
        keys = texts * self._size + named
        return expand(np.searchsorted(self._keys, keys), np.searchsorted(self._keys, keys, "right"))

    def within(self, texts: Ints) -> Ints:
        return expand(*(np.searchsorted(self._keys, each * self._size) for each in (texts, texts + 1)))[1]


def _matches(words: Words, size: int, names: list[tuple[int, ...]]) -> Iterator[tuple[int, int, int, int, bool]]:
    """The name, the text, the start and the end of each, and whether it is no part of a longer one."""
    numbers = {name: number for number, name in enumerate(names)}
    lengths: dict[int, list[int]] = {}
    for first, length in sorted({(name[0], len(name)) for name in names}, reverse=True):
        lengths.setdefault(first, []).append(length)
    for text in range(size):
        ids, reach = tuple(words.ids[words.starts[text] : words.starts[text + 1]].tolist()), 0
        for start, word in enumerate(ids):
            for length in lengths.get(word, ()):
                end = start + length
                if end <= len(ids) and (number := numbers.get(ids[start:end])) is not None:
                    yield number, text, start, end, end > reach
                    reach = max(reach, end)
