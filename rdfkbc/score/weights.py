"""The default weights, which `benchmarks/quality/fit_weights.py` fits."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from rdfkbc.score.arrays import Column, Floats

WEIGHTS: dict[str, dict[str, Any]] = json.loads(files("rdfkbc.score").joinpath("weights.json").read_bytes())


def weighed(model: str, columns: Mapping[str, Column]) -> Floats:
    """The log-odds by one of the linear models."""
    weights = WEIGHTS[model]
    return np.asarray(weights["bias"] + sum(weights[name] * column for name, column in columns.items()))
