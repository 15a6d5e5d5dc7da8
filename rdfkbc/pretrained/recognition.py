"""Whether some words name a person, an organisation or a place, by a second opinion on spaCy's recogniser."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy.special import softmax

from rdfkbc.pretrained.graph import Array
from rdfkbc.pretrained.hub import HubModel
from rdfkbc.pretrained.large_model import LargeModel
from rdfkbc.pretrained.networks import bert_tagger
from rdfkbc.progress import Progress
from rdfkbc.workers import WorkerPool

MODEL = HubModel(
    "dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc", "entity recogniser", 430, "vocab.txt"
)
SORTS = ("none", "other", "person", "organisation", "place")
"""Its tags are O, and then B and I of each of the other four."""
_CAPITALS = re.compile(r"\b[A-Z]{5,}\b")
"""It takes a dateline's LOUISVILLE for no name."""


class Recogniser:
    def __init__(self, cache: Path | None, pool: WorkerPool, progress: Progress) -> None:
        self._model = LargeModel(MODEL, bert_tagger, cache, pool, progress)

    def probabilities(self, spans: Sequence[tuple[str, tuple[int, int]]], done: Callable[[int], None]) -> Array:
        """For each text with a span in it, a column for each of `SORTS`: the mean over the span's words."""
        spans = [(_CAPITALS.sub(lambda word: word[0].title(), text), span) for text, span in spans]
        texts = list(dict.fromkeys(text for text, _ in spans))
        tags = dict(zip(texts, self._model.logits([(text,) for text in texts], done), strict=True))
        found = np.zeros((len(spans), len(SORTS)))
        for row, (text, (start, end)) in enumerate(spans):
            tokens = self._model.tokenizer.encode(text)
            # It was trained on the first piece of each word.
            words = [
                place
                for place, (piece, offsets) in enumerate(zip(tokens.tokens, tokens.offsets, strict=True))
                if start <= offsets[0] < min(end, offsets[1]) and piece[0].isalnum()
            ]
            if words:
                chances = softmax(tags[text].reshape(len(tokens), -1)[words], axis=1).mean(axis=0)
                found[row] = chances[0], *(chances[1::2] + chances[2::2])
        return found
