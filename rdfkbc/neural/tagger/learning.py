"""Fitting the network to the dataset."""

from collections.abc import Sequence
from random import Random

from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from rdfkbc.neural.tagger.crf import Chunk, begin_tag, inside_tag
from rdfkbc.neural.tagger.dataset import Dataset, Example
from rdfkbc.neural.tagger.network import Inputs, Network
from rdfkbc.neural.training import DEVICE, Plan, batches_by_length, fit
from rdfkbc.progress import Progress

_RATE, _PROJECTION_RATE = 0.004, 0.001
_WORK = 500_000
"""How many words to see in all, within the limits on epochs."""
_LEAST_EPOCHS, _MOST_EPOCHS = 4, 15
_LEAST_STEPS, _BATCH_WORDS = 14, 600
"""An epoch has at least so many steps, of at most so many words."""
_HELD_OUT, _ENOUGH = 300, 1000
"""A tenth of the sentences is held out, up to the first number, if there are as many as the second."""
_HIDDEN_NAMES, _HIDDEN_DISTANT_NAMES = 0.3, 0.5
"""The network must often do without, or it would miss new names; more so if its labels come from the names."""


def learn(
    dataset: Dataset, inputs: Sequence[Inputs], concepts: Tensor | None, progress: Progress
) -> tuple[Network, float | None]:
    """Also gives the F1 on held-out sentences, where there are enough of them and their labels are not distant."""
    held_out = min(_HELD_OUT, len(inputs) // 10) if len(inputs) >= _ENOUGH and not dataset.is_distant else 0
    lengths = [len(each.vectors) for each in inputs]
    words = sum(lengths[held_out:])
    network = Network(inputs[0].vectors.shape[1], len(dataset.classes), concepts)
    network.standardise(inputs[:500])
    hidden = _HIDDEN_DISTANT_NAMES if dataset.is_distant else _HIDDEN_NAMES

    def batches(random: Random) -> list[list[int]]:
        dealt = batches_by_length(lengths[held_out:], min(_BATCH_WORDS, words // _LEAST_STEPS), random)
        return [[held_out + index for index in batch] for batch in dealt]

    def loss(batch: list[int]) -> Tensor:
        scores, sizes = network([inputs[index] for index in batch], hidden)
        fits = pad_sequence([dataset.items[index].fits for index in batch], batch_first=True).to(DEVICE)
        return network.crf.loss(scores, fits, sizes) + network.kblstm.penalty()

    def score() -> float:
        found: dict[int, dict[Chunk, float]] = {}
        for batch in batches_by_length(lengths[:held_out], 2 * _BATCH_WORDS, Random(0)):
            scores, _ = network([inputs[index] for index in batch])
            found |= {index: network.chunks(scores[row, : lengths[index]]) for row, index in enumerate(batch)}
        right = sum(len(dataset.items[index].chunks & found[index].keys()) for index in found)
        wrong = sum(_contradicts(chunk, dataset.items[index]) for index in found for chunk in found[index])
        return 2 * right / max(1, right + wrong + sum(len(dataset.items[index].chunks) for index in found))

    epochs = min(max(_WORK // words, _LEAST_EPOCHS), _MOST_EPOCHS)
    plan = Plan(epochs, _RATE, rates={"projection": _PROJECTION_RATE}, weight_decay=0.05, clip=5.0)
    return network, fit(network, batches, loss, score if held_out else None, plan, progress, "Training the tagger")


def _contradicts(chunk: Chunk, example: Example) -> bool:
    first, stop, class_ = chunk
    fit = example.fits[first, begin_tag(class_)] + example.fits[first + 1 : stop, inside_tag(class_)].sum()
    return chunk not in example.chunks and (bool(fit < 0) or any(each.first == first for each in example.chunks))
