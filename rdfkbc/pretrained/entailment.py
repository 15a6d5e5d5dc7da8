"""Whether a passage states a claim, by a model of natural language inference."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from rdfkbc.pretrained.graph import Array
from rdfkbc.pretrained.hub import HubModel
from rdfkbc.pretrained.large_model import LargeModel
from rdfkbc.pretrained.networks import deberta_classifier
from rdfkbc.progress import Progress
from rdfkbc.workers import WorkerPool

MODEL = HubModel(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8", "entailment model", 380
)


class Entailment:
    def __init__(self, cache: Path | None, pool: WorkerPool, progress: Progress) -> None:
        self._model = LargeModel(MODEL, deberta_classifier, cache, pool, progress)

    def log_odds(self, pairs: Sequence[tuple[str, str]], done: Callable[[int], None]) -> Array:
        """That each premise entails its hypothesis."""
        return np.array([logits[0] - logits[1] for logits in self._model.logits(pairs, done)], float)
