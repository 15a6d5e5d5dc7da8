"""A model as one safetensors file, which runs no code when it is loaded: tensors, and settings as JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from rdfkbc.errors import KbcError


def write_model(file: Path, tensors: Mapping[str, Tensor], settings: Mapping[str, Any]) -> None:
    own = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    file.write_bytes(save(own, {"settings": json.dumps(settings)}))


def read_model(file: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(file, "pt") as opened:
            names = opened.keys()
            return {name: opened.get_tensor(name) for name in names}, json.loads(opened.metadata()["settings"])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise KbcError(f"{file}: the model cannot be read: {error}. Run `rdfkbc train {file.stem}` again.") from error
