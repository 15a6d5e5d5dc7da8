"""Which words of a passage answer a question, by a model of extractive question answering."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rdfkbc.pretrained.graph import Array
from rdfkbc.pretrained.hub import HubModel
from rdfkbc.pretrained.large_model import LargeModel
from rdfkbc.pretrained.networks import roberta_answerer
from rdfkbc.progress import Progress
from rdfkbc.workers import WorkerPool

MODEL = HubModel("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf", "question answerer", 330)
COST = 0.5
"""Of a question, in judgements of the entailment model."""

_SUREST = 15.0
_LONGEST = 16
"""Tokens of an answer."""

Span = tuple[int, int]


class Answers(NamedTuple):
    """A row for each token of the passage."""

    offsets: Array
    logits: Array
    """For starting and for ending the answer, above those for giving none."""

    def score(self, span: Span) -> float:
        """How far these characters beat "no answer"."""
        tokens = np.flatnonzero((self.offsets[:, 1] > span[0]) & (self.offsets[:, 0] < span[1]))
        score = self.logits[tokens[0], 0] + self.logits[tokens[-1], 1] if len(tokens) else -_SUREST
        return float(np.clip(score, -_SUREST, _SUREST))

    def best(self) -> tuple[Span, float]:
        sums = self.logits[:, 0, None] + self.logits[:, 1]
        is_span = np.triu(np.tri(len(sums), k=_LONGEST - 1, dtype=bool))
        first, last = divmod(int(np.where(is_span, sums, -np.inf).argmax()), len(sums))
        return (int(self.offsets[first, 0]), int(self.offsets[last, 1])), float(sums[first, last])


class Answerer:
    def __init__(self, cache: Path | None, pool: WorkerPool, progress: Progress) -> None:
        self._model = LargeModel(MODEL, roberta_answerer, cache, pool, progress)

    def answers(self, pairs: Sequence[tuple[str, str]], done: Callable[[int], None]) -> list[Answers]:
        """For each question and its passage."""
        found = []
        for pair, logits in zip(pairs, self._model.logits(pairs, done), strict=True):
            tokens = self._model.tokenizer.encode(*pair)
            in_passage = [part == 1 for part in tokens.sequence_ids]
            found.append(
                Answers(np.array(tokens.offsets)[in_passage], (logits.reshape(-1, 2) - logits[:2])[in_passage])
            )
        return found
