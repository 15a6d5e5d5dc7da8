"""Training, on the task as it will be met: some entities lose all their facts, which are then asked for.

The retriever learns from the facts that are left. The ranker learns from the questions about the hidden ones, so it
sees how far the retriever and the counts can be trusted on new entities. Last, the retriever learns the hidden too.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.features import Features, Survey
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.ranker import Lists, Ranker
from rdfkbc.neural.completer.retriever import BATCH, Drill, Retriever
from rdfkbc.neural.completer.words import Ints, entries
from rdfkbc.neural.training import DEVICE, Plan, fit
from rdfkbc.progress import Progress

_FOLDS = 10
"""Each hides a tenth of the entities, and a twentieth of the other facts."""
_ENOUGH_FACTS = 50_000
"""A smaller store goes through several folds, so that the ranker has enough questions."""
_EPOCHS = 4
_MOST_EXAMPLES = 64_000
"""In an epoch of the retriever."""
_MOST_QUESTIONS = 20_000
"""Of a fold."""
_RANKER_STEPS = 1_200
_LISTS = 128
_FEW_QUESTIONS = 500
"""From fewer, the ranker's network would learn coincidences, so only its weights are fitted."""
_CAUTION = 8
"""What then multiplies the prior, since folds and directions ask about the same few facts again and again."""


@dataclass(frozen=True)
class Questions:
    asked: Ints
    lists: Lists
    answers: Tensor
    """Which on each list are true, and last how many true ones it lacks."""


@dataclass(frozen=True)
class Check:
    """The result on the held-out questions by which the ranker was stopped and calibrated."""

    questions: int
    right_first: float


def learn(catalogue: Catalogue, progress: Progress) -> tuple[Retriever, Ranker, Check]:
    """Call it within `seeded`."""
    generator = np.random.default_rng(int(torch.randint(2**31, ())))
    facts, roles = catalogue.facts, 2 * len(catalogue.properties)
    parts: list[Questions] = []
    for hidden in _folds(catalogue, generator):
        retriever = Retriever(catalogue.vectors.shape[2], roles).to(DEVICE).eval()
        known, missing = Known(facts[~hidden], catalogue.size), Known(facts[hidden], catalogue.size)
        _fit_retriever(retriever, catalogue, known, missing, progress)
        parts += _questions(Survey(catalogue, known, retriever), missing, generator, progress)
    ranker, check = _fit_ranker(_joined(parts), roles, generator, progress)
    _fit_retriever(retriever, catalogue, Known(facts, catalogue.size), None, progress)
    return retriever, ranker, check


def _folds(catalogue: Catalogue, generator: np.random.Generator) -> list[NDArray[np.bool_]]:
    """Which facts each hides."""
    facts = catalogue.facts
    of_ends = (generator.permutation(catalogue.size) % _FOLDS)[facts[:, ::2]]
    of_facts = generator.permutation(len(facts)) % (2 * _FOLDS)
    folds = [(of_ends == fold).any(1) | (of_facts == fold) for fold in range(_FOLDS)]
    return [hidden for hidden in folds if hidden.any()][: math.ceil(_ENOUGH_FACTS / len(facts))]


def _fit_retriever(
    retriever: Retriever, catalogue: Catalogue, known: Known, missing: Known | None, progress: Progress
) -> None:
    """With facts that are `missing` it stops early. Without, it only goes on from such a training."""
    retriever.aim(catalogue, known)
    if len(known.roles) < BATCH:  # it could only learn them by heart
        return
    drill = Drill(retriever, catalogue, known)
    score = Drill(retriever, catalogue, missing).score if missing else None
    epochs, rate = (_EPOCHS, 2e-3) if missing else (_EPOCHS // 2, 1e-3)
    plan = Plan(epochs, rate, patience=1, rates={"by_role": 10 * rate}, mixed_precision=True)
    step = "Training the retriever" if missing else "Teaching the retriever the held-out facts"
    fit(retriever, partial(drill.batches, _MOST_EXAMPLES), drill.loss, score, plan, progress, step)


def _questions(
    survey: Survey, missing: Known, generator: np.random.Generator, progress: Progress
) -> Iterator[Questions]:
    all_ = np.unique(np.stack([missing.roles, missing.asked], 1), axis=0)
    roles, entities = all_[np.sort(generator.permutation(len(all_))[:_MOST_QUESTIONS])].T
    for role in np.unique(roles).tolist():
        features, truth = Features(survey, role), missing.of(role)
        first, last = np.searchsorted(roles, [role, role + 1]).tolist()
        for start in range(first, last, _LISTS):
            progress("Asking for the held-out facts", start, len(roles))
            asked = entities[start : min(start + _LISTS, last)]
            shortlists = features.shortlists(asked)
            lists = Lists.of(shortlists, role, features.usual_count)
            listed = torch.from_numpy(entries(truth, asked[:, None], shortlists.answers)) * lists.allowed
            unlisted = torch.from_numpy(truth[asked].sum(1)) - listed.sum(1)
            yield Questions(
                asked, lists._replace(features=lists.features.half()), torch.cat([listed, unlisted[:, None]], 1)
            )


def _joined(parts: list[Questions]) -> Questions:
    lists = Lists(*map(torch.cat, zip(*(part.lists for part in parts), strict=True)))
    return Questions(np.concatenate([part.asked for part in parts]), lists, torch.cat([part.answers for part in parts]))


def _fit_ranker(
    questions: Questions, roles: int, generator: np.random.Generator, progress: Progress
) -> tuple[Ranker, Check]:
    ranker = Ranker(roles)
    entities = generator.permutation(np.unique(questions.asked))
    is_checked = torch.from_numpy(np.isin(questions.asked, entities[::6]))
    # With a single entity to ask about, nothing is left to learn from, and the prior stays.
    taught = (~is_checked).nonzero()[:, 0]

    def rows(chosen: Tensor) -> tuple[Lists, Tensor]:
        return questions.lists.rows(chosen, DEVICE), questions.answers[chosen].to(DEVICE)

    lists, answers = rows(is_checked)
    is_few = len(taught) < _FEW_QUESTIONS
    rates, caution = {"hidden": 0.01, "output": 0.0 if is_few else 0.02}, _CAUTION if is_few else 1
    steps = math.ceil(len(taught) / _LISTS)
    fit(
        ranker,
        lambda _: taught[torch.randperm(len(taught))].tensor_split(steps) if steps else (),
        lambda chosen: ranker.loss(*rows(chosen)) + caution * ranker.penalty() / len(taught),
        lambda: -float(ranker.loss(lists, answers)),
        Plan(min(_RANKER_STEPS // max(steps, 1), 60), 0.02, patience=10, rates=rates, weight_decay=0),
        progress,
        "Training the ranker",
    )
    ranker.calibrate(lists, answers)
    firsts = ranker(lists)[:, :-1].argmax(1, keepdim=True)
    return ranker, Check(len(answers), float(answers.gather(1, firsts).mean()))
