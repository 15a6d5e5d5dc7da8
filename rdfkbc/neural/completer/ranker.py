"""The second stage: from the features of a shortlist to probabilities."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu, logsigmoid

from rdfkbc.neural.completer.conmask import listwise_loss
from rdfkbc.neural.completer.features import EXCLUDED, NAMES, Shortlists

_HIDDEN = 64
# Where training starts, and what a store with a few dozen facts stays close to.
_PRIOR = {
    "retrieved": 1.0,
    "popularity": 0.5,
    "log_regression": 1.0,
    "like_all": 2.0,
    "class_share": 3.0,
    "name_in_text": 1.5,
    "named": 1.0,
    "whole": 1.0,
    "near_mask": 5.0,
    "near": 2.0,
    "reverse_named": 1.0,
    "reverse_whole": 1.0,
    "text_has_name": 1.5,
    "reverse_near_mask": 5.0,
    "reverse_near": 2.0,
}
_CALIBRATED_PLACES = 10


class Lists(NamedTuple):
    """What the ranker needs of some shortlists, a row each."""

    roles: Tensor
    features: Tensor
    allowed: Tensor
    beyond: Tensor
    """The rough log-odds that the answer is not on the list."""
    usual_counts: Tensor
    """How many answers a question of this role usually has."""

    @classmethod
    def of(cls, lists: Shortlists, role: int, usual_count: float) -> "Lists":
        beyond = lists.others.logsumexp(1).clamp(-30, -1e-4)
        roles, counts = torch.full([len(beyond)], role), torch.full([len(beyond)], usual_count)
        return cls(roles, torch.from_numpy(lists.features), lists.allowed, beyond - (-beyond.expm1()).log(), counts)

    def rows(self, chosen: Tensor | slice, device: torch.device) -> "Lists":
        return Lists(*(each[chosen].to(device) for each in self))


class Ranker(nn.Module):
    """A weight for each feature, a change to it for each role, and a small network for their interactions."""

    prior: Tensor
    calibration: Tensor

    def __init__(self, roles: int) -> None:
        super().__init__()
        self.register_buffer("prior", torch.tensor([_PRIOR.get(name, 0.0) for name in NAMES]))
        self.register_buffer("calibration", torch.tensor([1.0, 1.0, 1.0, 0.0]))
        self.shared = nn.Parameter(torch.zeros(len(NAMES) + 2))
        self.by_role = nn.Parameter(torch.zeros(roles, len(NAMES) + 2 + _HIDDEN))
        self.hidden, self.output = nn.Linear(len(NAMES), _HIDDEN), nn.Parameter(torch.zeros(_HIDDEN))

    def forward(self, lists: Lists) -> Tensor:
        """The log-probability of each answer on the list, and last that of all the other entities together."""
        features, (own, shift) = (
            lists.features.float(),
            torch.split(self.by_role[lists.roles], [len(self.shared), _HIDDEN], 1),
        )
        weights, slope, offset = torch.split(self.shared + own, [len(NAMES), 1, 1], 1)
        scores = (features @ (self.prior + weights).unsqueeze(2)).squeeze(2)
        scores = scores + gelu(self.hidden(features) + shift.unsqueeze(1)) @ self.output
        beyond = (1 + slope.tanh()) * lists.beyond.unsqueeze(1) + offset
        listed = scores.masked_fill(~lists.allowed, EXCLUDED).log_softmax(1).masked_fill(~lists.allowed, EXCLUDED)
        return torch.cat([listed + logsigmoid(-beyond), logsigmoid(beyond)], 1)

    def loss(self, lists: Lists, answers: Tensor) -> Tensor:
        """`answers` has a last column for those beyond the list. A question with many answers counts for more."""
        weights = answers.sum(1).sqrt()
        return listwise_loss(self(lists), answers) @ weights / weights.sum()

    def penalty(self) -> Tensor:
        """The negative log of a Gaussian prior."""
        return 0.5 * self.shared.square().sum() + 2 * self.by_role.square().sum() + 2 * self.output.square().sum()

    def probabilities(self, logs: Tensor, usual_counts: Tensor) -> Tensor:
        """That each answer is true. The softmax alone would share one unit among all the true ones."""
        return (_signs(logs, usual_counts) @ self.calibration.double()).sigmoid()

    def calibrate(self, lists: Lists, answers: Tensor) -> None:
        """Beta calibration on the top of lists that training has not seen. It keeps each list's order."""
        with torch.no_grad():
            top = self(lists)[:, :-1].topk(min(_CALIBRATED_PLACES, lists.allowed.shape[1]))
        allowed = lists.allowed.gather(1, top.indices)
        signs, truth = _signs(top.values, lists.usual_counts)[allowed], answers.gather(1, top.indices)[allowed].double()
        change = signs.new_zeros(4, requires_grad=True)
        optimiser = torch.optim.LBFGS([change], max_iter=50, line_search_fn="strong_wolfe")

        def weights() -> Tensor:
            return torch.cat([change[:3].exp(), change[3:]])

        def cost() -> Tensor:
            optimiser.zero_grad()
            value = binary_cross_entropy_with_logits(signs @ weights(), truth, reduction="sum") + 4 * change @ change
            torch.autograd.backward(value)
            return value.detach()

        optimiser.step(cost)  # type: ignore[no-untyped-call]
        self.calibration = weights().detach().float()


def _signs(logs: Tensor, usual_counts: Tensor) -> Tensor:
    logs = logs.double().clamp(max=-1e-4)
    counts = usual_counts.double().log().unsqueeze(1).expand_as(logs)
    return torch.stack([logs, -(-logs.expm1()).log(), counts, torch.ones_like(logs)], 2)
