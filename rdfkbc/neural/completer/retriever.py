"""The first stage, which scores every entity: ConMask's reading of the asked entity, with a map for each role.

The masked description is fused into an extract, as published. That joins the averaged name, description and property
in a small network whose output is compared with a key for each entity. Unlike ConMask it knows which way a property
points, and does not fuse the answers' descriptions, so one set of keys serves all properties.
"""

import math
from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.conmask import TargetFusion, listwise_loss, masked
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.words import NO_WORD, Ints, incidence
from rdfkbc.neural.training import DEVICE

READ_WORDS = 64
BATCH = 512

_FUSED_WIDTH = 32
_HIDDEN = 512
_DROPOUT = 0.2
_SHARPNESS = 20.0
_RUN = 32
"""So many questions of one role stay together in a batch, since their answers are each other's hardest rivals."""
_RANDOM_RIVALS = 256


class Retriever(nn.Module):
    """Untrained, it looks for a text that is like the asked entity's, and like those of the role's usual answers."""

    usual_by_role: Tensor

    def __init__(self, width: int, roles: int) -> None:
        super().__init__()
        self.fusion = TargetFusion(_FUSED_WIDTH, _DROPOUT)
        self.question = nn.Linear(2 * width + _FUSED_WIDTH, _HIDDEN)
        self.property = nn.Linear(width + 1, _HIDDEN)
        self.by_role = nn.Parameter(torch.zeros(roles, 2 * _HIDDEN + width))
        self.register_buffer("usual_by_role", torch.zeros(roles, width))
        self.to_query, self.to_key = nn.Linear(_HIDDEN, width), nn.Linear(_HIDDEN, width)
        self.entity = nn.Linear(2 * width, _HIDDEN)
        self.dropout = nn.Dropout(_DROPOUT)
        for weights in (*self.to_query.parameters(), *self.to_key.parameters()):
            nn.init.zeros_(weights)

    def aim(self, catalogue: Catalogue, known: Known) -> None:
        """At the mean text of each role's answers."""
        answers = incidence(known.roles, known.answers, (len(self.by_role), known.size))
        sums = answers @ catalogue.vectors[: known.size, 0]
        self.usual_by_role.copy_(torch.from_numpy(sums / (answers.sum(1)[:, None] + 1)))

    def queries(self, catalogue: Catalogue, asked: Ints, roles: Ints) -> Tensor:
        words = catalogue.words.at(asked, np.arange(READ_WORDS))
        words = words[:, : max(1, (words != NO_WORD).sum(1).max())]
        like = self.by_role
        text, name = (catalogue.word_vectors[each].to(like) for each in (words, catalogue.property_words(roles // 2)))
        scale = math.sqrt(text.shape[2])
        extract = self.fusion(scale * masked(text, name)[..., :_FUSED_WIDTH], torch.tensor(words != NO_WORD).to(DEVICE))
        own, direction = catalogue.tensors[asked].to(like), torch.tensor(roles % 2 - 0.5).to(like)
        relation = torch.cat([catalogue.tensors[catalogue.size + roles // 2, 0], direction[:, None]], 1)
        shift, gate, kept = torch.split(self.by_role[roles], [_HIDDEN, _HIDDEN, own.shape[2]], 1)
        hidden = self.question(torch.cat([_spread(own), extract], 1)) + self.property(relation) + shift
        change = self.to_query(self.dropout(gelu(hidden) * (1 + gate)))
        return _SHARPNESS * normalize(own[:, 0] * (1 + kept) + self.usual_by_role[roles] + change / scale)

    def keys(self, vectors: Tensor) -> Tensor:
        change = self.to_key(self.dropout(gelu(self.entity(_spread(vectors)))))
        return normalize(vectors[:, 0] + change / math.sqrt(vectors.shape[2]))

    @torch.no_grad()
    def all_keys(self, catalogue: Catalogue) -> Tensor:
        return torch.cat([self.keys(block) for block in torch.split(catalogue.tensors[: catalogue.size], BATCH)])


def _spread(vectors: Tensor) -> Tensor:
    """With components of about unit size, as layers expect them."""
    return vectors.flatten(1) * math.sqrt(vectors.shape[2])


class Drill:
    """Known facts as lists to rank: each answer against those of the rest of its batch, and some random entities."""

    def __init__(self, retriever: Retriever, catalogue: Catalogue, known: Known) -> None:
        self._retriever, self._catalogue, self._known = retriever, catalogue, known
        questions, self._questions = np.unique(known.roles * known.size + known.asked, return_inverse=True)
        self._answers = incidence(self._questions, known.answers, (len(questions), known.size))
        shares = 1 / np.bincount(known.roles)[known.roles]
        self._shares = csr_array((shares, (known.roles, known.answers)), (len(retriever.by_role), known.size))
        self._linked = np.flatnonzero(known.degrees)

    def batches(self, most: int, random: Random) -> Sequence[tuple[Ints, Ints]]:
        """The examples and the random rivals of each."""
        generator = np.random.default_rng(random.getrandbits(64))
        chosen = generator.permutation(len(self._questions))[:most]
        chosen = chosen[np.argsort(self._known.roles[chosen], kind="stable")]
        runs = np.array_split(chosen, math.ceil(len(chosen) / _RUN))
        random.shuffle(runs)
        batches = np.array_split(np.concatenate(runs), math.ceil(len(chosen) / BATCH))
        return [(batch, generator.choice(self._linked, _RANDOM_RIVALS)) for batch in batches]

    def score(self) -> float:
        """On a sample that is always the same."""
        return -sum(float(self.loss(batch)) for batch in self.batches(8 * BATCH, Random(0)))

    def loss(self, batch: tuple[Ints, Ints]) -> Tensor:
        (examples, rivals), known, catalogue = batch, self._known, self._catalogue
        asked, roles, answers = known.asked[examples], known.roles[examples], known.answers[examples]
        listed = np.union1d(answers, rivals)
        is_answer = answers[:, None] == listed
        left_out = (self._answers[self._questions[examples]][:, listed].toarray() > 0) | (asked[:, None] == listed)
        # An entity that is seldom drawn stands for many like it.
        draws = (np.bincount(roles, minlength=self._shares.shape[0]) @ self._shares)[listed]
        drawn = -np.expm1(-draws - _RANDOM_RIVALS / len(self._linked))
        offsets = np.where(left_out & ~is_answer, -np.inf, -np.log(drawn, dtype=np.float32))
        scores = self._retriever.queries(catalogue, asked, roles) @ self._retriever.keys(catalogue.tensors[listed]).T
        return listwise_loss(scores + torch.tensor(offsets).to(DEVICE), torch.tensor(is_answer).to(DEVICE)).mean()
