"""Runs a large model on texts, and keeps each result under a hash of the model and the input."""

import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import BertWordPieceTokenizer, Tokenizer

from rdfkbc.errors import KbcError
from rdfkbc.pretrained.graph import Array
from rdfkbc.pretrained.hub import HubModel
from rdfkbc.pretrained.networks import Config, Network
from rdfkbc.pretrained.runtime import batches_of_one_length, start_session
from rdfkbc.pretrained.vector_cache import VectorCache
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import digest

Input = tuple[str] | tuple[str, str]
"""One text, or two that are read together."""
Architecture = Callable[[Mapping[str, Array], Config], Network]

_REMEDY = "pass --fast, which runs no large model"
_MOST_TOKENS = 192
_UNSAVED = 500
"""The most results that an interruption loses."""


class LargeModel:
    """The model is loaded only if an input is not in the cache."""

    def __init__(
        self, model: HubModel, architecture: Architecture, cache: Path | None, threads: int, progress: Progress
    ) -> None:
        self._model, self._architecture, self._threads, self._progress = model, architecture, threads, progress
        self._cache = VectorCache(cache / "judgements.sqlite") if cache else None
        self._files = tuple(model.file(name, _REMEDY, progress) for name in ("config.json", "model.safetensors"))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return _tokenizer(self._model.file(self._model.tokenizer, _REMEDY, self._progress))

    def logits(self, inputs: Sequence[Input], done: Callable[[int], None]) -> list[Array]:
        """Flat, for each input. `done` is told how many are."""
        keys = [digest(self._model.revision, *each) for each in inputs]
        known = self._cache.get(set(keys)) if self._cache else {}
        if due := {key: each for key, each in zip(keys, inputs, strict=True) if key not in known}:
            known |= self._compute(due, lambda count: done(len(inputs) - len(due) + count))
        return [np.frombuffer(known[key], np.float16).astype(float) for key in keys]

    def _compute(self, due: dict[str, Input], done: Callable[[int], None]) -> dict[str, bytes]:
        done(0)
        session, feed = _load(self._architecture, *self._files)

        def run(batch: tuple[list[int], Array]) -> tuple[list[int], Array]:
            return batch[0], session.run(None, feed(batch[1]))[0].astype(np.float16)

        keys, results, unsaved = list(due), dict[str, bytes](), dict[str, bytes]()
        tokens = [self.tokenizer.encode(*each).ids for each in due.values()]
        threads = ThreadPoolExecutor(self._threads)  # a batch for each core beats all cores on one batch
        try:
            for rows, logits in threads.map(run, batches_of_one_length(tokens)):
                unsaved.update((keys[row], each.tobytes()) for row, each in zip(rows, logits, strict=True))
                done(len(results) + len(unsaved))
                if len(unsaved) > _UNSAVED or len(results) + len(unsaved) == len(keys):
                    if self._cache:
                        self._cache.put(unsaved)
                    results, unsaved = results | unsaved, {}
        finally:
            threads.shutdown(cancel_futures=True)
        return results


@cache
def _tokenizer(file: Path) -> Tokenizer:
    is_vocabulary = file.suffix == ".txt"
    spelled = BertWordPieceTokenizer(str(file), lowercase=False).to_str() if is_vocabulary else file.read_text("utf-8")
    tokenizer = Tokenizer.from_str(spelled)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    tokenizer.encode_special_tokens = True  # a "[SEP]" in a document stays text
    return tokenizer


@cache
def _load(architecture: Architecture, config: Path, weights: Path) -> tuple[Any, Callable[[Array], dict[str, Array]]]:
    try:
        network = architecture(load_file(weights), json.loads(config.read_bytes()))
    except (SafetensorError, ValueError, OSError) as error:
        folder = weights.parents[2]
        raise KbcError(f"{weights}: cannot read the model: {error}. Delete {folder}, to fetch it again.") from error
    # The fused residual and layer normalisation is several times slower than its parts.
    return start_session(network.onnx, threads=1, fuse=False), network.feed
