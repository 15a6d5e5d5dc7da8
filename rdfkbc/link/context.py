"""The words around a referent, as a TF-IDF vector that tells namesakes apart."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property

from rdfkbc.evidence.reading import Reading, Sentence
from rdfkbc.link.records import Vector

_TELLING = frozenset({"NOUN", "PROPN", "ADJ"})
"""Every life is told with the same verbs."""


class Contexts:
    """Nothing is computed until a name is in doubt."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self._readings = readings
        self.of = cache(self._vector)

    def _vector(self, document: int, referent: int) -> Vector:
        """The document's words, less those of the name. Those in the sentences that mention it count twice."""
        reading = self._readings[document]
        mentions = [mention for mention in reading.mentions if mention.referent == referent]
        near = {word for mention in mentions for word in _words(reading.sentences[mention.sentence])}
        name = {word for each in mentions for word in reading.sentences[each.sentence].lemmas[each.first : each.stop]}
        weights = {
            word: (1 + (word in near)) * math.log(1 + len(self._readings) / self._frequencies[word])
            for word in sorted(self._words[document] - name)
        }
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    @cached_property
    def _words(self) -> list[set[str]]:
        return [{word for sentence in reading.sentences for word in _words(sentence)} for reading in self._readings]

    @cached_property
    def _frequencies(self) -> Counter[str]:
        return Counter(word for words in self._words for word in words)


def _words(sentence: Sentence) -> list[str]:
    return [lemma for lemma, pos in zip(sentence.lemmas, sentence.pos, strict=True) if pos in _TELLING]
