"""A shortlist of answers for each question, and all that speaks for each of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import normalize

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.contexts import Contexts
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.language import Floats
from rdfkbc.neural.completer.overlap import Overlap
from rdfkbc.neural.completer.precedents import Precedents, mean_texts, shares_by_word
from rdfkbc.neural.completer.regression import Regression
from rdfkbc.neural.completer.retriever import Retriever
from rdfkbc.neural.completer.words import Ints, entries

SHORTLIST = 100
NAMES = (
    *("retrieved", "rough"),
    *("close_votes", "wide_votes", "word_votes", "word_links", "regression", "log_regression"),
    *("text_cosine", "name_cosine", "name_text_cosine", "text_name_cosine"),
    *("like_votes", "like_own", "like_all", "like_property", "like_its_askers", "like_its_links"),
    *("popularity", "share", "has_answered", "degree", "is_new", "asked_is_new", "asked_has_answers", "asks_too"),
    *("class_share", "linked", "mirrored", "itself"),
    *Overlap.NAMES,
    *Contexts.NAMES,
    *(f"reverse_{name}" for name in Contexts.NAMES),
)
EXCLUDED = -1e4


@dataclass(frozen=True)
class Shortlists:
    answers: Ints
    """A row for each question."""
    features: Floats
    """Each of `NAMES`, for each of those answers. All are scaled to about unit size."""
    rough: Tensor
    """For each question, the rough log-probability of every entity. That of one which cannot be is `EXCLUDED`."""

    @property
    def allowed(self) -> Tensor:
        return self.rough.gather(1, torch.from_numpy(self.answers)) > EXCLUDED / 2

    @property
    def others(self) -> Tensor:
        return self.rough.scatter(1, torch.from_numpy(self.answers), EXCLUDED)


class Survey:
    """What the features of all roles share."""

    def __init__(self, catalogue: Catalogue, known: Known, retriever: Retriever) -> None:
        self.catalogue, self.known, self.retriever = catalogue, known, retriever
        self.keys = retriever.all_keys(catalogue)
        self.word_links = shares_by_word(catalogue.overlap.texts, known.links)
        self.linked_texts = mean_texts(catalogue, known.links)


class Features:
    """For one role, from the known facts. Those of the asked entity are no answers any more."""

    def __init__(self, survey: Survey, role: int) -> None:
        catalogue, known = survey.catalogue, survey.known
        self._survey, self._role, self._vectors = survey, role, torch.from_numpy(catalogue.vectors)
        self._answers, self._opposite = known.of(role), known.of(role ^ 1)
        self.contexts = Contexts(catalogue, role, self._answers), Contexts(catalogue, role ^ 1, self._opposite)
        self._precedents, self._regression = Precedents(catalogue, self._answers), Regression(catalogue, self._answers)
        self._given, self._taken = np.diff(self._answers.indptr), np.diff(self._opposite.indptr)
        self.usual_count = max(self._answers.nnz, 1) / max(int(np.count_nonzero(self._given)), 1)
        usual = np.flatnonzero(self._taken)
        self._usual_text = normalize(self._vectors[usual, 0].sum(0), dim=0)
        self._askers = mean_texts(catalogue, self._opposite[np.append(usual, 0)])
        self._place_among_usual = np.searchsorted(usual, np.arange(catalogue.size))
        classes = catalogue.classes
        self._class_shares = classes @ (classes[usual].sum(0) / max(len(usual), 1)) / np.maximum(classes.sum(1), 1)
        self._may_be_itself = bool(self._answers.diagonal().any())
        self._bias = torch.tensor(np.log1p(self._taken) / 2 + 2 * self._class_shares, dtype=torch.float32)

    @torch.no_grad()
    def shortlists(self, asked: Ints, barred: NDArray[np.bool_] | None = None) -> Shortlists:
        survey, catalogue = self._survey, self._survey.catalogue
        retrieved = self._retrieved(asked, barred)
        word_links = (catalogue.overlap.texts[asked] @ survey.word_links).sorted_indices()
        shares, rows = self._regression.shares(asked), np.arange(len(asked))[:, None]
        votes = [*self._precedents.by_meaning(asked), self._precedents.by_words(asked), word_links, shares]
        named = catalogue.mentions.pairs[asked] + catalogue.mentions.pairs_reversed[asked]
        hints = (2 * (catalogue.overlap.search(asked) + named + 2 * shares.sqrt() + votes[2].sqrt())).tocoo()
        rough = retrieved + self._bias
        rough[hints.coords] += torch.from_numpy(hints.data).float()
        rough -= rough.logsumexp(1, keepdim=True).clamp(min=EXCLUDED / 4)
        best = rough.topk(min(SHORTLIST, catalogue.size))
        answers, logs = best.indices.numpy(), (retrieved.gather(1, best.indices).log_softmax(1), best.values)
        columns = [
            *(each.clamp(min=-24).numpy() / 4 + 1 for each in logs),
            *(2 * np.sqrt(entries(each, rows, answers)) for each in votes),
            np.log1p(50 * entries(shares, rows, answers)) / 2,
            *self._cosines(asked, answers, votes[0]),
            *self._counts(asked[:, None], answers),
            *catalogue.overlap.between(asked, answers),
            *self.contexts[0].between(asked[:, None], answers),
            *self.contexts[1].between(answers, asked[:, None]),
        ]
        return Shortlists(answers, np.stack(np.broadcast_arrays(*columns), 2, dtype=np.float32), rough)

    def _retrieved(self, asked: Ints, barred: NDArray[np.bool_] | None) -> Tensor:
        survey = self._survey
        queries = survey.retriever.queries(survey.catalogue, asked, np.full(len(asked), self._role))
        scores = (queries.float() @ survey.keys.T).cpu()
        scores[self._answers[asked].nonzero()] = EXCLUDED
        if not self._may_be_itself:
            scores[np.arange(len(asked)), asked] = EXCLUDED
        return scores if barred is None else scores.masked_fill_(torch.from_numpy(barred), EXCLUDED)

    def _cosines(self, asked: Ints, answers: Ints, votes: csr_array) -> list[Floats]:
        catalogue = self._survey.catalogue
        texts, names = self._vectors[asked].unbind(1)
        expected = (mean_texts(catalogue, each) for each in (votes, self._answers[asked]))
        constant = self._usual_text, self._vectors[catalogue.size + self._role // 2, 0]
        probes = torch.stack([texts, names, *expected, *(each.expand_as(texts) for each in constant)], 2)
        cosines = torch.unflatten(self._vectors[answers].flatten(1, 2) @ probes, 1, (-1, 2))
        of_text, of_name = cosines.permute(2, 3, 0, 1)
        askers, links = (
            (each @ texts.unsqueeze(2)).squeeze(2)
            for each in (self._askers[self._place_among_usual[answers]], self._survey.linked_texts[answers])
        )
        askers = askers * torch.from_numpy(self._taken[answers] > 0)
        columns = of_text[0], of_name[1], of_text[1], of_name[0], *of_text[2:], askers, links
        return [2 * each.numpy() for each in columns]

    def _counts(self, asked: Ints, answers: Ints) -> list[NDArray[Any]]:
        known, taken = self._survey.known, self._taken[answers]
        return [
            np.log1p(taken) / 2,
            2 * np.sqrt(taken / (self._answers.nnz + 1)),
            taken > 0,
            np.log1p(known.degrees[answers]) / 3,
            known.degrees[answers] == 0,
            known.degrees[asked] == 0,
            np.log1p(self._given[asked]) / 2,
            self._given[answers] > 0,
            self._class_shares[answers],
            entries(known.links, asked, answers),
            entries(self._opposite, asked, answers),
            asked == answers,
        ]
