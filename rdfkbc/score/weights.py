"""The default weights, which the scripts `fit_*.py` in `benchmarks/quality/` fit on public tasks."""

import json
from importlib.resources import files
from typing import Any

WEIGHTS: dict[str, dict[str, Any]] = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
