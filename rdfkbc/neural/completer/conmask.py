"""ConMask (Shi and Weninger, AAAI 2018): its parts, and the model as published.

A text is a tensor of word vectors, [..., words, width], in which padding is zero and comes last.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool1d, normalize, pad

WINDOW = 6


def is_word(text: Tensor) -> Tensor:
    return text.detach().abs().amax(-1) > 0


def mwrw(description: Tensor, relation: Tensor) -> Tensor:
    """Maximal word-relationship weights: each word's greatest cosine with a word of the relation's name."""
    cosines = normalize(description, dim=-1) @ normalize(relation, dim=-1).mT
    return cosines.masked_fill(~is_word(relation).unsqueeze(-2), -1).amax(-1)


def mcrw(weights: Tensor, window: int = WINDOW) -> Tensor:
    """Maximal context-relationship weights: "married" lends its weight to the name that follows."""
    return pad(weights, (window, 0), value=-1).unfold(-1, window + 1, 1).amax(-1)


def masked(description: Tensor, relation: Tensor) -> Tensor:
    return mcrw(mwrw(description, relation)).unsqueeze(-1) * description


def average(text: Tensor) -> Tensor:
    """Semantic averaging."""
    return text.sum(-2) / is_word(text).sum(-1, keepdim=True).clamp(min=1)


def listwise_loss(scores: Tensor, is_answer: Tensor) -> Tensor:
    """For each list, the mean over its answers of their negative log-softmax. `is_answer` may hold counts."""
    logs = scores.float().log_softmax(-1).masked_fill(is_answer == 0, 0)
    return -(logs * is_answer).sum(-1) / is_answer.sum(-1)


class TargetFusion(nn.Module):
    """Three convolutional blocks reduce masked texts to one vector each. Padding has no effect."""

    def __init__(self, width: int, dropout: float = 0.5) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(6))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in range(3))
        self.dropout = nn.Dropout(dropout)
        for name, weights in self.convolutions.named_parameters():
            nn.init.xavier_uniform_(weights) if name.endswith("weight") else nn.init.zeros_(weights)

    def forward(self, texts: Tensor, real: Tensor) -> Tensor:
        real = real | (torch.arange(real.shape[1], device=real.device) == 0)
        for block, norm in enumerate(self.norms):
            if block:
                texts = max_pool1d(texts.masked_fill(~real.unsqueeze(2), -1e4).mT, 2, ceil_mode=True).mT
                real = real[:, ::2]
            # Only the real words are computed, since one long text would make most of a batch padding.
            words, places = texts[real], real.nonzero()[:, 1:]
            for convolution in self.convolutions[2 * block : 2 * block + 2]:
                before, after = words.roll(1, 0) * (places > 0), words.roll(-1, 0) * (places.roll(-1, 0) > 0)
                words = convolution(torch.cat([before, words, after], 1)).sigmoid()
            words = self.dropout(norm(words.to(next(norm.parameters()))))
            texts = words.new_zeros(texts.shape).index_put((real,), words)
        return texts.sum(1) / real.sum(1, keepdim=True)


class ConMask(nn.Module):
    """Seven cosines with weights that all relations share. It is the baseline that the completer is measured by."""

    def __init__(self, word_vectors: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding(len(word_vectors), word_vectors.shape[1], 0, _weight=word_vectors.clone())
        self.fusion = TargetFusion(word_vectors.shape[1])
        self.weights = nn.Parameter(torch.ones(7))

    def read(self, names: Tensor, descriptions: Tensor, relations: Tensor) -> Tensor:
        """From rows of word numbers to each entity's extract, its averaged name and its averaged description."""
        description = self.words(descriptions)
        extract = self.fusion(masked(description, self.words(relations)), descriptions > 0)
        return torch.stack([extract, average(self.words(names)), average(description)], -2)

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """Heads and tails are as `read` gives them, and are broadcast against each other."""
        (head_extract, head_name, head_text), (tail_extract, tail_name, tail_text) = heads.unbind(-2), tails.unbind(-2)
        relation = average(self.words(relations))
        pairs = (
            (head_extract, tail_extract),
            (head_extract, tail_name),
            (tail_extract, head_name),
            (head_name, tail_name),
            (relation, tail_name),
            (relation, head_name),
            (head_text, tail_text),
        )
        cosines = [torch.einsum("...k,...k->...", normalize(a, dim=-1), normalize(b, dim=-1)) for a, b in pairs]
        return torch.stack([each.expand_as(cosines[0]) for each in cosines], -1) @ self.weights
