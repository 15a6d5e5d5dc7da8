"""KBLSTM (Yang and Mitchell, ACL 2017): a BiLSTM that attends to each word's concepts, or to a sentinel instead."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, linear, logsigmoid, pad


class SentinelLstm(nn.Module):
    """One direction: the states h_t = o_t * tanh(c_t), and the sentinels s_t = b_t * tanh(c_t)."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.lstm: Any = nn.LSTM(inputs, width, batch_first=True)
        self.gate = nn.Linear(inputs + width, width)
        for name, parameter in self.named_parameters():
            (nn.init.zeros_ if "bias" in name else nn.init.xavier_uniform_)(parameter)
        nn.init.ones_(self.get_parameter("lstm.bias_ih_l0")[width : 2 * width])  # the forget gate

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        lstm, output_gate = self.lstm, slice(3 * self.lstm.hidden_size, None)
        states, _ = lstm(inputs)
        # nn.LSTM is fast but keeps c_t to itself. Since tanh(c_t) = h_t / o_t, it is enough to compute o_t again.
        seen = torch.cat([inputs, pad(states[:, :-1], (0, 0, 1, 0))], 2)
        weight = torch.cat([lstm.weight_ih_l0[output_gate], lstm.weight_hh_l0[output_gate]], 1)
        output = linear(seen, weight, (lstm.bias_ih_l0 + lstm.bias_hh_l0)[output_gate])
        return states, states * (logsigmoid(self.gate(seen)) - logsigmoid(output).clamp(min=-80)).exp()


class Kblstm(nn.Module):
    """From word vectors to a score for each tag. Without `concepts` it is a plain BiLSTM.

    The concepts' vectors are frozen, and as wide as both directions together. Number 0 is padding.
    """

    concepts: Tensor | None

    def __init__(self, inputs: int, width: int, tags: int, concepts: Tensor | None) -> None:
        super().__init__()
        self.forwards, self.backwards = SentinelLstm(inputs, width // 2), SentinelLstm(inputs, width // 2)
        self.register_buffer("concepts", concepts)
        self.to_concept, self.to_sentinel, self.to_tags = (
            nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, width))) for rows in (width, width, tags)
        )

    def forward(self, inputs: Tensor, candidates: Tensor, lengths: Tensor) -> Tensor:
        """`candidates` holds the numbers of each word's concepts."""
        places, last = torch.arange(inputs.shape[1], device=inputs.device), lengths[:, None] - 1
        # Each sentence is reversed within its own length, so that no padding comes before a word.
        mirror = (
            torch.arange(len(inputs), device=inputs.device)[:, None],
            torch.where(places <= last, last - places, places),
        )
        states, sentinels = (
            torch.cat([ahead, back[mirror]], 2)
            for ahead, back in zip(self.forwards(inputs), self.backwards(inputs[mirror]), strict=True)
        )
        if self.concepts is None:
            return linear(states, self.to_tags)
        vectors = embedding(candidates, self.concepts)
        relevance = (vectors @ linear(states, self.to_concept)[..., None])[..., 0]
        own = (sentinels * linear(states, self.to_sentinel)).sum(2, keepdim=True)
        shares = torch.cat([relevance.masked_fill(candidates == 0, -torch.inf), own], 2).softmax(2)
        mixture = (shares[..., None, :-1] @ vectors)[..., 0, :] + shares[..., -1:] * sentinels
        return linear(states + mixture, self.to_tags)

    def penalty(self) -> Tensor:
        return 1e-5 * (self.to_concept.square().sum() + self.to_sentinel.square().sum() + self.to_tags.square().sum())
