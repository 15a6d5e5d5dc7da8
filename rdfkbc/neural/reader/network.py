"""The reader's network: one pass of the encoder, then a score for every span and for every pair of the best spans."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from rdfkbc.neural.encoder import Encoder, Pieces, padded
from rdfkbc.neural.training import DEVICE, mixed_precision

Range = tuple[int, int]
"""The first and the last word piece of a span."""

_LONGEST_SPAN = 24
_SENTENCE_SPANS, _PIECES_PER_SPAN = 16, 7
_LEAST_SPAN_ODDS = -3.0
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45)
_BOUND_WIDTH, _PAIR_WIDTH, _HEADS = 64, 192, 4
_DROPOUT = 0.1
_NEVER = -30.0


class Line(NamedTuple):
    """A sentence or a window in word pieces."""

    pieces: Pieces
    cases: list[int]
    """By piece: 0 for the marks around the text, then lower case, capitalised, all capitals; 3 more inside a word."""
    opens: list[bool]
    closes: list[bool]
    """By piece, whether a span can begin and end with it."""

    @classmethod
    def of(cls, text: str, pieces: Pieces) -> "Line":
        # Some tokenisers count the space before a word as part of it.
        spans = [(start + (text[start:end][:1] == " "), end) for start, end in pieces.spans]
        cases, opens, closes = [], [], []
        for start, end in spans:
            word, is_glued = text[start:end], start > 0 and text[start - 1] != " "
            cases.append(1 + word[0].isupper() + (len(word) > 1 and word.isupper()) + 3 * is_glued if word else 0)
            opens.append(bool(word) and not (is_glued and text[start - 1 : start + 1].isalnum()))
            closes.append(bool(word) and not (end < len(text) and text[end - 1 : end + 1].isalnum()))
        return cls(Pieces(pieces.ids, spans), cases, opens, closes)

    def range_of(self, span: tuple[int, int]) -> Range | None:
        inside = [at for at, (start, end) in enumerate(self.pieces.spans) if span[0] < end > start < span[1]]
        return (inside[0], inside[-1]) if inside else None

    def span_of(self, range_: Range) -> tuple[int, int]:
        return self.pieces.spans[range_[0]][0], self.pieces.spans[range_[1]][1]


class Encoded(NamedTuple):
    states: Tensor
    mask: Tensor
    span_odds: Tensor
    """By line, first piece and last piece."""
    is_span: Tensor


class Network(nn.Module):
    def __init__(self, encoder: Encoder, properties: int, classes: int) -> None:
        super().__init__()
        width, self.encoder = encoder.width, encoder
        self.cases = nn.Embedding(7, width)  # many encoders read lower case alone
        self.dropout = nn.Dropout(_DROPOUT)
        self.bounds = nn.Sequential(
            nn.Linear(width, _PAIR_WIDTH), nn.SiLU(), nn.Linear(_PAIR_WIDTH, 2 * _BOUND_WIDTH + 3)
        )
        self.lengths = nn.Parameter(torch.full((_LONGEST_SPAN,), -4.0))
        self.classes = nn.Linear(3 * width, classes + 1)
        self.roles = nn.Linear(3 * width, 6 * _PAIR_WIDTH)
        self.context = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.places = nn.Parameter(torch.zeros(2, 2, 2 * len(_DISTANCES) + 3, _HEADS))
        self.distances = nn.Embedding(2 * len(_DISTANCES) + 3, _PAIR_WIDTH)
        self.pairs = nn.Linear(3 * _PAIR_WIDTH, _PAIR_WIDTH)
        self.properties = nn.Linear(_PAIR_WIDTH, properties)
        nn.init.zeros_(self.cases.weight)
        nn.init.normal_(self.distances.weight, std=0.3)
        nn.init.constant_(self.properties.bias, -4.0)

    def freeze(self) -> None:
        self.eval().requires_grad_(False).to(DEVICE)
        self.encoder.freeze()

    def encode(self, lines: Sequence[Line], shape: tuple[int, int] | None = None) -> Encoded:
        ids, mask = padded([line.pieces for line in lines], shape)
        rows, length = ids.shape

        def column(values: Sequence[Sequence[int]]) -> Tensor:
            filled = [[*each, *[0] * (length - len(each))] for each in (*values, *[()] * (rows - len(values)))]
            return torch.tensor(filled, dtype=torch.long, device=DEVICE)

        cases, opens, closes = map(column, zip(*(line[1:] for line in lines), strict=True))
        mask = mask.to(DEVICE)
        with mixed_precision(self.cases.weight.requires_grad):
            states = self.encoder(ids.to(DEVICE), mask, self.cases(cases))[-1]
        states = self.dropout(states.float())
        first, last, own = self.bounds(states).float().split([_BOUND_WIDTH, _BOUND_WIDTH, 3], -1)
        opening, closing, inside = own.unbind(-1)
        through = inside.cumsum(1)
        extent = torch.arange(length, device=DEVICE) - torch.arange(length, device=DEVICE)[:, None]
        odds = (first @ last.mT).float() / _BOUND_WIDTH**0.5 + self.lengths[extent.clamp(0, _LONGEST_SPAN - 1)]
        odds = odds + (opening + inside - through)[:, :, None] + (closing + through)[:, None]
        is_span = (extent >= 0) & (extent < _LONGEST_SPAN) & (opens[:, :, None] * closes[:, None] > 0)
        return Encoded(states, mask, odds.masked_fill(~is_span, _NEVER), is_span)

    def forward(self, states: Tensor, mask: Tensor, ranges: Tensor) -> tuple[Tensor, Tensor]:
        """The class scores of each line's spans, and the log-odds by line, subject, object and property."""
        first, last = ranges.unbind(-1)
        at = torch.arange(states.shape[1], device=DEVICE)
        inside = ((first[..., None] <= at) & (at <= last[..., None])).to(states.dtype)
        lines = torch.arange(len(states), device=DEVICE)[:, None]
        spans = torch.cat([states[lines, first], states[lines, last], inside @ states / inside.sum(-1, True)], -1)
        subject, object_, left, right, *queries = self.roles(spans).chunk(6, -1)

        # Each side looks for its cues, by what they say and where they stand. A pair attends to those that both chose.
        keys, values = (each.unflatten(-1, (_HEADS, -1)) for each in self.context(states).chunk(2, -1))
        place = _bucket((at - last[..., None]).clamp(min=0) + (at - first[..., None]).clamp(max=0))
        gap = _bucket((first[:, None] - last[..., None]).clamp(min=0) + (last[:, None] - first[..., None]).clamp(max=0))
        is_forward = (gap > len(_DISTANCES) + 1)[..., None, None]
        heed = states.new_zeros(())
        for side, query in enumerate(queries):
            said = torch.einsum("bshd,bthd->bsth", query.unflatten(-1, (_HEADS, -1)), keys) / keys.shape[-1] ** 0.5
            forward, backward = ((said + 10 * table[place]).unsqueeze(2 - side) for table in self.places[side])
            heed = heed + torch.where(is_forward, forward, backward)
        heed = heed.masked_fill(~mask[:, None, None, :, None], _NEVER).softmax(3).to(values.dtype)
        cues = torch.einsum("bsoth,bthd->bsohd", heed, values).flatten(-2)

        both = subject[:, :, None] + object_[:, None] + self.distances(gap)
        features = torch.cat([silu(both), left[:, :, None] * right[:, None], cues], -1)
        return self.classes(spans), self.properties(self.dropout(silu(self.pairs(features)))).float()


def most_spans(pieces: int) -> int:
    """That are paired in a line of this length."""
    return max(_SENTENCE_SPANS, pieces // _PIECES_PER_SPAN)


def best_spans(encoded: Encoded, given: Sequence[Sequence[Range]]) -> list[list[Range]]:
    """For each line, the given spans and then the likeliest that overlap none before them."""
    length, limits = encoded.mask.shape[1], map(most_spans, encoded.mask.sum(1).tolist())
    odds, places = encoded.span_odds.detach().flatten(1).topk(min(3 * most_spans(length), length**2))
    chosen = [list(each) for each in given]
    for spans, most, scores, row in zip(chosen, limits, odds.tolist(), places.tolist(), strict=False):
        for score, place in zip(scores, row, strict=True):
            if score < _LEAST_SPAN_ODDS or len(spans) >= most:
                break
            first, last = divmod(place, length)
            if all(last < other[0] or other[1] < first for other in spans):
                spans.append((first, last))
    return chosen


def range_tensor(spans: Sequence[Sequence[Range]]) -> Tensor:
    most = max(1, *map(len, spans))
    return torch.tensor([[*each, *[(0, 0)] * (most - len(each))] for each in spans], device=DEVICE)


def _bucket(distance: Tensor) -> Tensor:
    """Coarser with the distance, and keeping its sign."""
    steps = torch.bucketize(distance.abs(), torch.tensor((0, *_DISTANCES), device=DEVICE))
    return len(_DISTANCES) + 1 + distance.sign() * steps
