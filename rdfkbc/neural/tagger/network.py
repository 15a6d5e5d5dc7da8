"""The whole network: word vectors and spelling, through the KBLSTM, to the CRF."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad
from torch.nn.utils.rnn import pad_sequence

from rdfkbc.neural.tagger.concepts import Gazetteer
from rdfkbc.neural.tagger.crf import Chunk, Crf
from rdfkbc.neural.tagger.kblstm import Kblstm
from rdfkbc.neural.tagger.vectors import Encoded
from rdfkbc.neural.tagger.words import SHAPES, shapes_of
from rdfkbc.neural.training import DEVICE

WIDTH = 128
"""Of both directions together, and of a concept."""

_PROJECTED = 128
_DROPOUT = 0.3
_INNER = 0.3
_LIKELY = 0.3
_PLACES = 1.0
_SCALE = 1.0


class Inputs(NamedTuple):
    """Of one sentence, with a row for each word."""

    vectors: Tensor
    shapes: Tensor
    candidates: Tensor
    places: Tensor

    @classmethod
    def of(cls, sentence: Encoded, gazetteer: Gazetteer) -> "Inputs":
        text, words, vectors = sentence
        arrays = shapes_of(text, words), *gazetteer.look_up([text[start:end] for start, end in words])
        return cls(vectors, *map(torch.from_numpy, arrays))


class Network(nn.Module):
    def __init__(self, inputs: int, classes: int, concepts: Tensor | None) -> None:
        super().__init__()
        self.projection = nn.Linear(inputs, _PROJECTED)
        self.kblstm = Kblstm(_PROJECTED + SHAPES + 4, WIDTH, 2 * classes + 1, concepts)
        self.crf = Crf(classes)

    def forward(
        self, sentences: Sequence[Inputs], hidden: float = 0, shape: tuple[int, int] | None = None
    ) -> tuple[Tensor, Tensor]:
        """The padded scores of the tags, and the lengths. A share of the names is `hidden`, as if unknown."""
        sizes = [len(each.vectors) for each in sentences]
        rows, length = shape or (len(sizes), max(sizes))
        vectors, shapes, candidates, places = (
            pad(pad_sequence(list(column), batch_first=True), (0, 0, 0, length - max(sizes), 0, rows - len(sizes))).to(
                DEVICE
            )
            for column in zip(*sentences, strict=True)
        )
        lengths = torch.tensor(sizes + [0] * (rows - len(sizes)), device=DEVICE)
        if hidden:
            name = places[..., :2].sum(2).cumsum(1).long().clamp(min=1) - 1
            is_known = (torch.rand_like(places[..., 0]) > hidden).gather(1, name)[..., None]
            candidates, places = candidates * is_known, places * is_known
        vectors = vectors.float()
        if self.training:
            # One mask for a sentence is many times quicker to draw than one for each word.
            vectors *= dropout(torch.ones_like(vectors[:, :1]), _DROPOUT)
        projected = dropout(self.projection(vectors), _INNER, self.training)
        return self.kblstm(
            torch.cat([projected, shapes * _SCALE, places * _SCALE * _PLACES], 2), candidates, lengths
        ), lengths

    def chunks(self, scores: Tensor) -> dict[Chunk, float]:
        """Those of the best tagging, then likely ones in its gaps, each with its marginal probability."""
        lattice = self.crf.lattice(scores)
        chances = lattice.chunks(0.01)
        likely = sorted((chunk for chunk in chances if chances[chunk] > _LIKELY), key=lambda chunk: -chances[chunk])
        chosen, taken = {}, set[int]()
        for chunk in (*lattice.best_chunks(), *likely):
            if chunk in chances and taken.isdisjoint(words := range(chunk.first, chunk.stop)):
                taken.update(words)
                chosen[chunk] = chances[chunk]
        return dict(sorted(chosen.items()))
