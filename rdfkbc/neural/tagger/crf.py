"""A linear-chain CRF over BIO tags. Tag 0 is O; class c begins with tag 2c + 1 and goes on with 2c + 2.

score(y) = sum of emissions[t, y_t] + sum of transitions[y_t-1, y_t], over the sequences that are valid BIO.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Floats = NDArray[np.float64]

NEVER = -60.0
"""The score of what cannot be. It is finite so that no gradient is undefined."""


class Chunk(NamedTuple):
    """Words `first` to `stop - 1`, as a mention of the class with this number."""

    first: int
    stop: int
    class_: int


def begin_tag(class_: int) -> int:
    return 2 * class_ + 1


def inside_tag(class_: int) -> int:
    return 2 * class_ + 2


class Crf(nn.Module):
    barred: Tensor

    def __init__(self, classes: int) -> None:
        super().__init__()
        tags = torch.arange(2 * classes + 1)
        self.transitions = nn.Parameter(torch.zeros(len(tags), len(tags)))
        continues = (tags[:, None] == tags) | (tags[:, None] == tags - 1)
        self.register_buffer("barred", NEVER * ((tags > 0) & (tags % 2 == 0) & ~continues), persistent=False)

    def log_partition(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """Of each sentence in a padded batch. A step is one product of probabilities, scaled to sum to one."""
        # What cannot follow O cannot open a sentence either.
        scores = torch.cat([emissions[:, :1] + self.barred[0], emissions[:, 1:]], 1).double()
        peaks = scores.detach().amax(2, keepdim=True)
        moves = (self.transitions + self.barred).double().exp()
        totals, reaching = [], scores.new_ones(1)
        for weights in (scores - peaks).exp().unbind(1):
            forward = reaching * weights
            totals.append(forward.sum(1, keepdim=True))
            reaching = forward / totals[-1] @ moves
        steps = torch.cat(totals, 1).log() + peaks[..., 0]
        return (steps * (torch.arange(steps.shape[1], device=steps.device) < lengths[:, None])).sum(1)

    def loss(self, emissions: Tensor, fits: Tensor, lengths: Tensor) -> Tensor:
        """The mean negative log-likelihood. `fits` is the log-probability of each word's label, given each tag.

        With one fitting tag a word this is the usual loss. Otherwise it sums over all the sequences that fit.
        """
        every, fitting = self.log_partition(torch.cat([emissions, emissions + fits]), lengths.repeat(2)).chunk(2)
        return (every - fitting).mean().float()

    def lattice(self, emissions: Tensor) -> "Lattice":
        scores, transitions, barred = (
            each.detach().cpu().numpy().astype(np.float64) for each in (emissions, self.transitions, self.barred)
        )
        scores[0] += barred[0]
        return Lattice(scores, transitions + barred)


class Lattice:
    """All the taggings of one sentence."""

    def __init__(self, scores: Floats, transitions: Floats) -> None:
        self._scores, self._transitions = scores, transitions
        self._moves, self._weights = np.exp(transitions), np.exp(scores - scores.max(1, keepdims=True))
        # Scaled so that forward * backward is the marginal probability of each tag.
        self._forward, self._backward = np.empty_like(scores), np.ones_like(scores)
        reaching = np.ones(len(transitions))
        for word, weights in enumerate(self._weights):
            weights /= reaching @ weights
            self._forward[word] = reaching * weights
            reaching = self._forward[word] @ self._moves
        for word in range(len(scores) - 1, 0, -1):
            self._backward[word - 1] = self._moves @ (self._weights[word] * self._backward[word])

    def best_tags(self) -> list[int]:
        """Viterbi."""
        best, pointers = self._scores[0], []
        for scores in self._scores[1:]:
            paths = best[:, None] + self._transitions
            pointers.append(paths.argmax(0))
            best = paths.max(0) + scores
        tags = [int(best.argmax())]
        for before in reversed(pointers):
            tags.append(int(before[tags[-1]]))
        return tags[::-1]

    def best_chunks(self) -> Iterator[Chunk]:
        tags = [*self.best_tags(), 0]
        for first, tag in enumerate(tags):
            if tag % 2:
                yield Chunk(first, next(n for n in range(first + 1, len(tags)) if tags[n] != tag + 1), tag // 2)

    def chunks(self, least: float) -> dict[Chunk, float]:
        """Every chunk whose marginal probability, of just these words with this class, is at least `least`."""
        found = {}
        for first, class_ in np.argwhere((self._forward * self._backward)[:, 1::2] >= least).tolist():
            tag, inside = begin_tag(class_), inside_tag(class_)
            forward, stop = self._forward[first, tag], first + 1
            reached = forward * self._backward[first, tag]
            while reached >= least:
                going_on = 0.0
                if stop < len(self._scores):
                    forward *= self._moves[tag, inside] * self._weights[stop, inside]
                    going_on = forward * self._backward[stop, inside]
                if reached - going_on >= least:
                    found[Chunk(first, stop, class_)] = float(reached - going_on)
                tag, stop, reached = inside, stop + 1, going_on
        return found
