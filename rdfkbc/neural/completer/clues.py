"""A shortlist of answers for each question, and all that speaks for each of them."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.contexts import Contexts, entries
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.language import Floats
from rdfkbc.neural.completer.overlap import Overlap
from rdfkbc.neural.completer.retriever import Retriever
from rdfkbc.neural.completer.words import Ints

SHORTLIST = 100
NAMES = (
    *("retrieved", "rough", "text_cosine", "name_cosine", "name_text_cosine", "text_name_cosine"),
    *("popularity", "share", "has_answered", "degree", "is_new", "asked_is_new", "asked_has_answers", "asks_too"),
    *("close_votes", "wide_votes", "like_votes", "like_own", "like_all", "like_property", "class_share"),
    *("linked", "mirrored", "itself"),
    *Overlap.NAMES,
    *Contexts.NAMES,
    *(f"reverse_{name}" for name in Contexts.NAMES),
)
EXCLUDED = -1e4

_MOST_PRECEDENTS = 20_000
_NEIGHBOURS = 48


@dataclass(frozen=True)
class Shortlists:
    answers: Ints
    """A row for each question."""
    clues: Floats
    """Each of `NAMES`, for each of those answers."""
    rough: Tensor
    """For each question, the rough log-probability of every entity. That of one which cannot be is `EXCLUDED`."""

    @property
    def allowed(self) -> Tensor:
        return self.rough.gather(1, torch.from_numpy(self.answers)) > EXCLUDED / 2

    @property
    def others(self) -> Tensor:
        return self.rough.scatter(1, torch.from_numpy(self.answers), EXCLUDED)


class Clues:
    """For one role, from the known facts. Those of the asked entity are no answers any more."""

    def __init__(self, catalogue: Catalogue, known: Known, role: int, retriever: Retriever, keys: Tensor) -> None:
        self._catalogue, self._known, self._role, self._retriever, self._keys = catalogue, known, role, retriever, keys
        self._vectors = torch.from_numpy(catalogue.vectors)
        self._answers, self._opposite = known.of(role), known.of(role ^ 1)
        self.contexts = Contexts(catalogue, role, self._answers), Contexts(catalogue, role ^ 1, self._opposite)
        self._given, self._taken = np.diff(self._answers.indptr), np.diff(self._opposite.indptr)
        precedents = np.flatnonzero(self._given)
        self.usual_count = float(self._given[precedents].mean()) if len(precedents) else 1.0
        precedents = precedents[:: len(precedents) // _MOST_PRECEDENTS + 1]
        self._precedents, self._precedent_vectors = self._answers[precedents], self._vectors[precedents, 0]
        usual = np.flatnonzero(self._taken)
        self._usual_vector = normalize(self._vectors[usual, 0].sum(0), dim=0)
        classes = catalogue.classes
        self._class_shares = classes @ (classes[usual].sum(0) / max(len(usual), 1)) / np.maximum(classes.sum(1), 1)
        self._may_be_itself = bool(self._answers.diagonal().any())
        self._bias = torch.tensor(np.log1p(self._taken) / 2 + 2 * self._class_shares, dtype=torch.float32)

    @torch.no_grad()
    def shortlists(self, asked: Ints, barred: NDArray[np.bool_] | None = None) -> Shortlists:
        catalogue, mentions = self._catalogue, self._catalogue.mentions
        queries = self._retriever.queries(catalogue, asked, np.full(len(asked), self._role))
        retrieved = (queries.float() @ self._keys.T).cpu()
        retrieved[self._answers[asked].nonzero()] = EXCLUDED
        if not self._may_be_itself:
            retrieved[np.arange(len(asked)), asked] = EXCLUDED
        if barred is not None:
            retrieved.masked_fill_(torch.from_numpy(barred), EXCLUDED)
        votes = self._votes(asked)
        named = mentions.pairs[asked] + mentions.pairs_reversed[asked]
        hints = (2 * catalogue.overlap.search(asked) + 2 * named + 3 * votes[0].sqrt()).tocoo()
        rough = retrieved + self._bias
        rough[hints.coords] += torch.from_numpy(hints.data).float()
        rough -= rough.logsumexp(1, keepdim=True).clamp(min=EXCLUDED / 4)
        best = rough.topk(min(SHORTLIST, catalogue.size))
        answers = best.indices.numpy()
        logs = retrieved.gather(1, best.indices).log_softmax(1), best.values
        columns = [
            *(each.clamp(min=-24).numpy() / 4 + 1 for each in logs),
            *self._from_vectors_and_facts(asked, answers, votes),
            *catalogue.overlap.between(asked, answers),
            *self.contexts[0].between(asked[:, None], answers),
            *self.contexts[1].between(answers, asked[:, None]),
        ]
        return Shortlists(answers, np.stack(np.broadcast_arrays(*columns), 2, dtype=np.float32), rough)

    def _votes(self, asked: Ints) -> list[csr_array]:
        """The known answers of the most similar entities: of the very closest, and of a wider circle."""
        nearest = (self._vectors[asked, 0] @ self._precedent_vectors.T).topk(
            min(_NEIGHBOURS, self._precedents.shape[0])
        )
        places = np.arange(len(asked)).repeat(nearest.indices.shape[1]), nearest.indices.flatten().numpy()
        shape = len(asked), self._precedents.shape[0]
        weights = ((sharpness * nearest.values).softmax(1).flatten().numpy() for sharpness in (30, 8))
        return [(csr_array((each, places), shape) @ self._precedents).sorted_indices() for each in weights]

    def _from_vectors_and_facts(self, asked: Ints, answers: Ints, votes: list[csr_array]) -> list[NDArray[np.generic]]:
        catalogue, degrees, one = self._catalogue, self._known.degrees, asked[:, None]
        texts, names = self._vectors[asked].unbind(1)
        expected = (normalize(self._sum_of_texts(each)) for each in (votes[0], self._answers[asked]))
        constant = (
            each.expand_as(texts) for each in (self._usual_vector, self._vectors[catalogue.size + self._role // 2, 0])
        )
        probes = torch.stack([texts, names, *expected, *constant], 2)
        cosines = (self._vectors[answers].flatten(1, 2) @ probes).unflatten(1, (-1, 2)).numpy()
        of_text, of_name = 2 * cosines.transpose(2, 3, 0, 1)
        rows = np.arange(len(asked))[:, None]
        return [
            *(of_text[0], of_name[1], of_text[1], of_name[0]),
            np.log1p(self._taken[answers]) / 2,
            np.sqrt(self._taken[answers] / (self._answers.nnz + 1)) * 2,
            self._taken[answers] > 0,
            np.log1p(degrees[answers]) / 3,
            degrees[answers] == 0,
            degrees[one] == 0,
            np.log1p(self._given[one]) / 2,
            self._given[answers] > 0,
            *(2 * np.sqrt(entries(each, rows, answers)) for each in votes),
            *of_text[2:],
            self._class_shares[answers],
            entries(self._known.links, one, answers),
            entries(self._opposite, one, answers),
            one == answers,
        ]

    def _sum_of_texts(self, weights: csr_array) -> Tensor:
        ids, starts = (torch.from_numpy(each).long() for each in (weights.indices, weights.indptr[:-1]))
        return embedding_bag(
            2 * ids, self._vectors.flatten(0, 1), starts, mode="sum", per_sample_weights=torch.from_numpy(weights.data)
        )
