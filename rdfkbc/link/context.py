"""The words around a referent, as a TF-IDF vector that tells namesakes apart."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from rdfkbc.evidence.columns import Sentences
from rdfkbc.evidence.reading import Mention, Reading
from rdfkbc.link.records import Vector

_TELLING = frozenset({"NOUN", "PROPN", "ADJ"})
"""Every life is told with the same verbs."""


class Contexts:
    """Nothing is computed until a name is in doubt."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self._readings = readings

    def of(self, document: int, mentions: Sequence[Mention]) -> Vector:
        """The document's words, less those of the name. Those in the sentences that mention it count twice."""
        sentences, near, name = self._readings[document].sentences, set[str](), set[str]()
        for mention in mentions:
            sentence = sentences[mention.sentence]
            near.update(lemma for lemma, pos in zip(sentence.lemmas, sentence.pos, strict=True) if pos in _TELLING)
            name.update(sentence.lemmas[mention.first : mention.stop])
        rarities = self._rarities
        weights = {word: (1 + (word in near)) * rarities[word] for word in self._words[document] if word not in name}
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    @cached_property
    def _words(self) -> list[list[str]]:
        counts = (Sentences.of(reading.sentences).words() for reading in self._readings)
        return [sorted({lemma for lemma, _, pos, _ in each if pos in _TELLING}) for each in counts]

    @cached_property
    def _rarities(self) -> dict[str, float]:
        frequencies = Counter(chain.from_iterable(self._words))
        return {word: math.log(1 + len(self._readings) / count) for word, count in frequencies.items()}
