"""The optional models. This module alone can be imported without PyTorch."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from rdfkbc.errors import KbcError
from rdfkbc.store.manifest import ModelKind

_EXTRA = ("safetensors", "torch", "transformers")


def require_extra(kind: ModelKind) -> None:
    if not all(map(find_spec, _EXTRA)):
        raise KbcError(
            f'The {kind} needs PyTorch, which is not installed. In rdfkbc\'s folder, run `pip install ".[neural]"`.'
        )


def package_of(kind: ModelKind) -> ModuleType:
    """Each has `train(material)`. The reader and the tagger also have `predictor(file)`."""
    require_extra(kind)
    return import_module(f"rdfkbc.neural.{kind}")
