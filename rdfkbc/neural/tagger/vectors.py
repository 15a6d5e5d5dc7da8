"""Word vectors from a frozen encoder."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from rdfkbc.documents.document import Span
from rdfkbc.neural.encoder import Encoder, Pieces, in_fixed_shapes, padded
from rdfkbc.neural.tagger.words import words_of
from rdfkbc.neural.training import DEVICE
from rdfkbc.progress import Progress, silent

DEFAULT_ENCODER = "intfloat/e5-small-v2"
DEPTHS = (1 / 3, 1 / 2, 2 / 3)
"""The layers to use. The last third of an encoder serves its own task more than the words, and is not run."""

_CHUNK = 2000


class Encoded(NamedTuple):
    text: str
    words: list[Span]
    vectors: Tensor
    """A row for each word, in half precision and on the CPU, since training keeps them all."""


class WordVectors:
    def __init__(self, name: str, progress: Progress = silent) -> None:
        self.name, self._encoder = name, Encoder.pretrained(name, progress)
        self.width = len(DEPTHS) * self._encoder.width
        self.checksum = sum(float(each.detach().double().abs().sum()) for each in self._encoder.parameters())
        """Tells other weights under the same name."""
        depth = self._encoder.network.config.num_hidden_layers
        self._layers = [math.ceil(share * depth) for share in DEPTHS]
        for module in self._encoder.modules():
            if isinstance(module, nn.ModuleList) and len(module) == depth:
                del module[self._layers[-1] :]
                break
        self._encoder.freeze()

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> list[Encoded]:
        encoded: list[Encoded] = []
        for start in range(0, len(texts), _CHUNK):
            progress("Encoding sentences", start, len(texts))
            pieces = self._encoder.pieces(chunk := texts[start : start + _CHUNK])
            items = list(zip(chunk, pieces, strict=True))
            encoded += in_fixed_shapes(items, [len(each.ids) for each in pieces], self._run)
        return encoded

    def _run(self, items: list[tuple[str, Pieces]], shape: tuple[int, int]) -> list[Encoded]:
        layers = self._encoder(*(each.to(DEVICE) for each in padded([pieces for _, pieces in items], shape)))
        chosen = torch.stack([layers[number] for number in self._layers], 2).float().cpu()
        return [_pooled(*item, states) for item, states in zip(items, chosen, strict=False)]


def _pooled(text: str, pieces: Pieces, states: Tensor) -> Encoded:
    """A word's vector is the sum of its pieces', normalised in each layer."""
    words = words_of(text)
    own, theirs = torch.tensor(words).view(-1, 1, 2), torch.tensor(pieces.spans)
    overlap = (own[..., 0] < theirs[:, 1]) & (theirs[:, 0] < own[..., 1])
    sums = torch.einsum("wp,pld->wld", overlap.float(), states[: len(theirs)])
    return Encoded(text, words, layer_norm(sums, sums.shape[2:]).flatten(1).half())
