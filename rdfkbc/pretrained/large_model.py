"""Runs a large model on texts, and keeps each result under a hash of the model and the input."""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import cache, cached_property, partial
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
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import digest
from rdfkbc.workers import Failure, Work, WorkerPool, Workers

Input = tuple[str] | tuple[str, str]
"""One text, or two that are read together."""
Architecture = Callable[[Mapping[str, Array], Config], Network]

_REMEDY = "pass --fast, which runs no large model"
_MOST_TOKENS = 192
_UNSAVED = 500
"""The most results that an interruption loses."""
_SECONDS = 600
"""For a batch, before which a worker may have to fetch the model."""
_LOADING = threading.Lock()
"""The threads of a process share one copy of a model."""


class LargeModel:
    """The model is loaded only if an input is not in the cache: here, or by each worker of the pool's cluster."""

    def __init__(
        self, model: HubModel, architecture: Architecture, cache: Path | None, pool: WorkerPool, progress: Progress
    ) -> None:
        self._model, self._pool, self._progress = model, pool, progress
        self._set_up = partial(_set_up, model, architecture)
        self._cache = VectorCache(cache / "judgements.sqlite") if cache else None
        if not pool.scheduler:
            _files(model, progress)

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
        keys, results, unsaved = list(due), dict[str, bytes](), dict[str, bytes]()
        batches = list(batches_of_one_length([self.tokenizer.encode(*each).ids for each in due.values()]))
        # A batch for each core beats all cores on one batch.
        with closing(Workers(self._set_up, self._pool, in_threads=True)) as workers:
            jobs = [workers.submit([tokens], _SECONDS) for _, tokens in batches]
            for (rows, _), job in zip(batches, jobs, strict=True):
                [logits] = job.result()
                if isinstance(logits, Failure):
                    raise KbcError(
                        f"The {self._model.role} failed: {logits.cause}. Check that each worker has 2 GB of memory"
                        f" and repeat the command, which resumes, or {_REMEDY}."
                    )
                unsaved.update((keys[row], each.tobytes()) for row, each in zip(rows, logits, strict=True))
                done(len(results) + len(unsaved))
                if len(unsaved) > _UNSAVED or len(results) + len(unsaved) == len(keys):
                    if self._cache:
                        self._cache.put(unsaved)
                    results, unsaved = results | unsaved, {}
        return results


def _files(model: HubModel, progress: Progress = silent) -> list[Path]:
    return [model.file(name, _REMEDY, progress) for name in ("config.json", "model.safetensors")]


def _set_up(model: HubModel, architecture: Architecture) -> Work[Array, Array]:
    """From batches of tokens to their logits, on a machine that finds its own copy of the model."""
    with _LOADING:
        session, feed = _load(architecture, *_files(model))
    return lambda batches: [session.run(None, feed(each))[0].astype(np.float16) for each in batches]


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
