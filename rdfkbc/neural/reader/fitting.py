"""Fine-tuning the reader's network on examples."""

import math
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, logsigmoid

from rdfkbc.neural.encoder import rounded
from rdfkbc.neural.reader.example import Example
from rdfkbc.neural.reader.network import Encoded, Line, Network, Range, best_spans, most_spans, range_tensor
from rdfkbc.neural.training import DEVICE, Plan, batches_by_length, fit
from rdfkbc.progress import Progress

_LEAST_WORK, _USUAL_WORK, _MOST_WORK = 120_000, 800_000, 830_000
"""Word pieces, over all epochs. The most takes two cores nearly ten minutes."""

_FEWEST_EPOCHS, _USUAL_EPOCHS, _MOST_EPOCHS = 2, 9, 30
_STEPS, _SMALLEST_BATCH, _LARGEST_BATCH = 1000, 256, 768
_ENCODER_RATE, _HEAD_RATE = 2.5e-4, 1.2e-3
_GUESSED_MENTION, _GUESSED_MENTION_WEIGHT = 0.3, 0.2
_GUESS_WEIGHT = 0.3
_DISGUISE = 0.15
_LIKELY = 0.2
_SPAN_WEIGHT = 0.5
_FEWEST_HELD_OUT = 20


class _Tokenised(NamedTuple):
    """An example in word pieces."""

    line: Line
    mentions: dict[Range, int]
    guesses: list[Range]
    statements: list[tuple[Range, Range, int, float]]
    complete: list[tuple[Range, int]]
    coverage: list[float]
    given: list[Range]
    """The spans whose pairs are always scored."""


def fine_tune(network: Network, examples: Sequence[Example], progress: Progress) -> float | None:
    """Returns the F1 of the held-out statements, if there are enough to tell."""
    pieces = network.encoder.pieces([example.text for example in examples])
    tokenised = [
        _tokenised(example, Line.of(example.text, each)) for example, each in zip(examples, pieces, strict=True)
    ]
    taught = [each for each, example in zip(tokenised, examples, strict=True) if not example.is_held_out]
    held_out = [each for each, example in zip(tokenised, examples, strict=True) if example.is_held_out]

    def dealt(tokenised: list[_Tokenised], size: int, random: Random) -> list[list[_Tokenised]]:
        batches = batches_by_length([rounded(len(each.line.cases)) for each in tokenised], size, random)
        return [[tokenised[index] for index in batch] for batch in batches]

    def score() -> float:
        return _best_f1(network, dealt(held_out, batch_size, Random(0)))

    network.encoder.lighten()
    # Pairs grow with the square of the sentences, and facts do not, so each pair starts out less likely.
    network.properties.bias.data -= math.log(fmean(example.sentences for example in examples))
    names = [each.line.pieces.ids[at] for each in taught for at in _in_names(each)]
    size = sum(len(each.line.cases) for each in taught)
    work = min(max(_USUAL_EPOCHS * size, _LEAST_WORK), _USUAL_WORK)
    epochs = min(max(min(round(work / size), _MOST_WORK // size), _FEWEST_EPOCHS), _MOST_EPOCHS)
    batch_size = min(max(work // _STEPS, _SMALLEST_BATCH), _LARGEST_BATCH)
    return fit(
        network,
        lambda random: dealt([_disguised(each, names, random) for each in taught], batch_size, random),
        lambda batch: _loss(network, batch),
        score if sum(bool(each.statements) for each in held_out) >= _FEWEST_HELD_OUT else None,
        Plan(epochs, _HEAD_RATE, patience=5, rates={"encoder.": _ENCODER_RATE}),
        progress,
        "Training the reader",
    )


def _tokenised(example: Example, line: Line) -> _Tokenised:
    mentions = {range_: class_ for span, class_ in example.mentions.items() if (range_ := line.range_of(span))}
    statements = [
        (left, right, property_, truth)
        for (subject, object_, property_), truth in example.statements.items()
        if (left := line.range_of(subject)) and (right := line.range_of(object_))
    ]
    given = list(mentions)
    for *sides, _, truth in sorted(statements, key=lambda each: -each[3]):
        for side in sides if truth >= _LIKELY else ():
            given += [] if any(_overlap(side, other) for other in given) else [side]
    guesses = [range_ for range_ in map(line.range_of, example.guesses) if range_]
    return _Tokenised(
        line,
        mentions,
        [range_ for range_ in guesses if not any(_overlap(range_, other) for other in mentions)],
        statements,
        [(range_, property_) for span, property_ in example.complete if (range_ := line.range_of(span))],
        example.coverage,
        given[: 3 * most_spans(len(line.cases)) // 2],
    )


def _in_names(example: _Tokenised) -> list[int]:
    ranges = (*example.mentions, *example.guesses)
    return sorted({at for first, last in ranges for at in range(first, last + 1) if example.line.cases[at] == 2})


def _disguised(example: _Tokenised, names: list[int], random: Random) -> _Tokenised:
    """With other words in some names, so that the reader goes by the sentence and not by whom it is about."""
    ids = list(example.line.pieces.ids)
    for at in _in_names(example):
        ids[at] = random.choice(names) if random.random() < _DISGUISE else ids[at]
    return example._replace(line=example.line._replace(pieces=example.line.pieces._replace(ids=ids)))


def _overlap(one: Range, other: Range) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _loss(network: Network, batch: list[_Tokenised]) -> Tensor:
    encoded = network.encode([each.line for each in batch])
    spans = best_spans(encoded, [each.given for each in batch])
    classes, odds = network(encoded.states, encoded.mask, range_tensor(spans))
    truth, weight, coverage = _statement_targets(batch, spans, odds.shape)
    # A statement goes unlisted if it is false, or true and missed.
    unlisted = torch.logaddexp(logsigmoid(-odds), logsigmoid(odds) + (1 - coverage).clamp(min=1e-30).log())
    loss = -(weight * (truth * logsigmoid(odds) + (1 - truth) * unlisted)).sum()
    labels = torch.zeros(classes.shape[:2], dtype=torch.long)
    for row, (example, chosen) in enumerate(zip(batch, spans, strict=True)):
        labels[row, : len(chosen)] = torch.tensor([example.mentions.get(span, 0) for span in chosen])
    loss_of_classes = cross_entropy(classes.float().mT, labels.to(DEVICE), ignore_index=0, reduction="sum")
    return (loss + _SPAN_WEIGHT * (_span_loss(encoded, batch) + loss_of_classes)) / _LARGEST_BATCH


def _span_loss(encoded: Encoded, batch: list[_Tokenised]) -> Tensor:
    truth, weight = torch.zeros(encoded.span_odds.shape), torch.ones(encoded.span_odds.shape)
    for row, example in enumerate(batch):
        for first, last in example.guesses:
            truth[row, first, last], weight[row, first, last] = _GUESSED_MENTION, _GUESSED_MENTION_WEIGHT
        for first, last in example.mentions:
            truth[row, first, last] = 1
    weight = weight.to(DEVICE) * encoded.is_span
    return binary_cross_entropy_with_logits(encoded.span_odds, truth.to(DEVICE), weight, reduction="sum")


def _statement_targets(batch: list[_Tokenised], spans: list[list[Range]], shape: torch.Size) -> list[Tensor]:
    """By line, subject, object and property: truth, weight and coverage. A span stands for those it overlaps."""
    targets = truth, weight, coverage = [torch.zeros(shape).numpy() for _ in range(3)]
    for row, (example, chosen) in enumerate(zip(batch, spans, strict=True)):

        def places(range_: Range, chosen: list[Range] = chosen) -> list[int]:
            if range_ in chosen:
                return [chosen.index(range_)]
            return [index for index, span in enumerate(chosen) if _overlap(span, range_)]

        weight[row, : len(chosen), : len(chosen)] = [1 if each else _GUESS_WEIGHT for each in example.coverage]
        coverage[row] = [each or 1 for each in example.coverage]
        for (first, last), property_ in example.complete:
            inside = [index for index, span in enumerate(chosen) if first <= span[0] and span[1] <= last]
            pairs = row, np.array(inside, int)[:, None], inside, property_
            weight[pairs] = coverage[pairs] = 1
        for left, right, property_, probability in sorted(example.statements, key=lambda each: each[3]):
            for subject in places(left):
                truth[row, subject, places(right), property_] = probability
                if probability == 1:
                    weight[row, subject, places(right), property_] = 1
        weight[row, range(len(chosen)), range(len(chosen))] = 0
    return [torch.from_numpy(each).to(DEVICE) for each in targets]


def _best_f1(network: Network, batches: list[list[_Tokenised]]) -> float:
    """At the best threshold, where the statements are known."""
    scores, truths, wanted = [], [], 0.0
    for batch in batches:
        encoded = network.encode([each.line for each in batch])
        spans = best_spans(encoded, [[] for _ in batch])
        _, odds = network(encoded.states, encoded.mask, range_tensor(spans))
        truth, weight, coverage = _statement_targets(batch, spans, odds.shape)
        is_known = (weight == 1) & (coverage > 0.5)
        scores.append(odds[is_known])
        truths.append(truth[is_known])
        for example in batch:
            known = {property_ for _, property_ in example.complete}
            known |= {property_ for property_, share in enumerate(example.coverage) if share > 0.5}
            wanted += sum(truth for *_, property_, truth in example.statements if property_ in known or truth == 1)
    found = torch.cat(truths)[torch.cat(scores).argsort(descending=True)].cumsum(0)
    f1 = 2 * found / (torch.arange(1, len(found) + 1, device=DEVICE) + wanted)
    return float(f1.max().clamp(max=1)) if len(f1) else 0.0
