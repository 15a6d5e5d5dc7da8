"""The whole network: word vectors and spelling, through the KBLSTM, to the CRF."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad
from torch.nn.utils.rnn import pad_sequence

from rdfkbc.neural.tagger.concepts import PLACES, Gazetteer
from rdfkbc.neural.tagger.crf import Chunk, Crf
from rdfkbc.neural.tagger.kblstm import Kblstm
from rdfkbc.neural.tagger.vectors import Encoded
from rdfkbc.neural.tagger.words import SHAPES, shapes_of
from rdfkbc.neural.training import DEVICE

WIDTH = 128
"""Of the projected word vectors, of both directions together, and of a concept."""

_DROPOUT = 0.3
_FLAG = 3
"""The value of a yes-or-no feature. There are few of them beside the words' vectors."""
_LIKELY = 0.35
"""F1 is best if mentions are taken down to a probability of about half of that F1."""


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
        self.mean, self.scale = nn.Buffer(torch.zeros(inputs)), nn.Buffer(torch.ones(inputs))
        self.projection = nn.Linear(inputs, WIDTH)
        self.kblstm = Kblstm(WIDTH + SHAPES + PLACES, WIDTH, 2 * classes + 1, concepts)
        self.crf = Crf(classes)

    def standardise(self, sample: Sequence[Inputs]) -> None:
        """An encoder's vectors all lean one way, which would slow learning down."""
        variance, mean = torch.var_mean(torch.cat([each.vectors for each in sample]).float(), 0, correction=0)
        self.mean[:], self.scale[:] = mean, (variance + 1e-3).rsqrt()

    def forward(
        self, sentences: Sequence[Inputs], hidden: float = 0, shape: tuple[int, int] | None = None
    ) -> tuple[Tensor, Tensor]:
        """The tags' scores, padded to the shape, and the lengths. A share of the names is `hidden`, as if unknown."""
        sizes = [len(each.vectors) for each in sentences]
        rows, length = shape or (len(sizes), max(sizes))
        margins = (0, 0, 0, length - max(sizes), 0, rows - len(sizes))
        vectors, shapes, candidates, places = (
            pad(pad_sequence(list(column), batch_first=True), margins).to(DEVICE)
            for column in zip(*sentences, strict=True)
        )
        lengths = torch.tensor(sizes + [0] * (rows - len(sizes)), device=DEVICE)
        if hidden:
            name = places[..., :2].sum(2).cumsum(1).long().clamp(min=1) - 1
            is_known = (torch.rand_like(places[..., 0]) > hidden).gather(1, name)[..., None]
            candidates, places = candidates * is_known, places * is_known
        # One mask for a sentence is many times quicker to draw than one for each word.
        scale = dropout(self.scale.expand(rows, 1, -1), _DROPOUT, self.training)
        projected = dropout(self.projection(vectors.float().sub_(self.mean).mul_(scale)), _DROPOUT, self.training)
        return self.kblstm(torch.cat([projected, _FLAG * shapes, _FLAG * places], 2), candidates, lengths), lengths

    def chunks(self, scores: Tensor) -> dict[Chunk, float]:
        """The likely ones of the best tagging, then likely ones in its gaps, each with its marginal probability."""
        lattice = self.crf.lattice(scores)
        chances = lattice.chunks(_LIKELY)
        chosen, taken = {}, set[int]()
        for chunk in (*lattice.best_chunks(), *sorted(chances, key=lambda chunk: -chances[chunk])):
            if chunk in chances and taken.isdisjoint(words := range(chunk.first, chunk.stop)):
                taken.update(words)
                chosen[chunk] = chances[chunk]
        return dict(sorted(chosen.items()))
