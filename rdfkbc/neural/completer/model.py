"""The completer's file: the frozen encoder, the retriever and the ranker. It holds nothing about any one entity."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from rdfkbc.errors import KbcError
from rdfkbc.neural.completer.language import Language
from rdfkbc.neural.completer.ranker import Ranker
from rdfkbc.neural.completer.retriever import Retriever
from rdfkbc.neural.model_file import read_model, write_model
from rdfkbc.neural.training import DEVICE, seeded
from rdfkbc.rdf.terms import Term


def save(file: Path, language: Language, retriever: Retriever, ranker: Ranker, properties: Sequence[Term]) -> None:
    parts = {"language": language.tensors, "retriever": retriever.state_dict(), "ranker": ranker.state_dict()}
    tensors = {f"{part}/{name}": tensor for part, each in parts.items() for name, tensor in each.items()}
    write_model(file, tensors, {"language": language.settings, "properties": list(properties)})


def load(file: Path, properties: Sequence[Term], cache: Path) -> tuple[Language, Retriever, Ranker]:
    """For these properties. One that is new since training has only the weights that all share."""
    tensors, settings = read_model(file)
    try:
        trained = {term: number for number, term in enumerate(settings["properties"])}
        rows = [trained.get(term, -1) for term in properties]
        language = Language(_part(tensors, "language"), settings["language"], cache)
        with seeded(0):
            retriever, ranker = Retriever(language.width, 2 * len(rows)), Ranker(2 * len(rows))
        for name, module in (("retriever", retriever), ("ranker", ranker)):
            state = _part(tensors, name)
            module.load_state_dict(state | {key: _roles(state[key], rows) for key in state if key.endswith("by_role")})
    except (KeyError, RuntimeError) as error:
        raise KbcError(f"{file}: is no completer of this version. Run `rdfkbc train completer` again.") from error
    return language, retriever.to(DEVICE).eval(), ranker.eval()


def _roles(table: Tensor, properties: list[int]) -> Tensor:
    """The two rows of each of these properties. Those of -1 are zero."""
    pairs = torch.unflatten(table, 0, (-1, 2))
    return torch.cat([pairs, 0 * pairs[:1]])[properties].flatten(0, 1)


def _part(tensors: Mapping[str, Tensor], part: str) -> dict[str, Tensor]:
    return {name.partition("/")[2]: tensor for name, tensor in tensors.items() if name.startswith(f"{part}/")}
