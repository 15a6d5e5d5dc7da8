"""Sessions of ONNX Runtime, and their batches."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_BATCH_TOKENS = 512
"""Larger batches fall out of the processor's cache."""


def start_session(network: str | bytes, threads: int = 0, *, fuse: bool = True) -> Any:
    """For a file or a serialised graph. By default one run takes all cores."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions

    options = SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # waiting threads would burn a core
    if not fuse:
        options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_BASIC
    return InferenceSession(network, options, ["CPUExecutionProvider"])


def batches_of_one_length(tokens: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], NDArray[np.int64]]]:
    """The numbers of some texts, and their tokens. Nothing is padded, so no text's result depends on the others."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    batches = [
        rows[start : start + size]
        for length, rows in by_length.items()
        for size in [max(_BATCH_TOKENS // length, 1)]
        for start in range(0, len(rows), size)
    ]
    # Short and long texts take turns, so that the pace tells the time left.
    return ((rows, np.array([tokens[row] for row in rows], np.int64)) for rows in sorted(batches))
