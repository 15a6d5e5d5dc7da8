"""The weights of the retrieval, of the opinion and of the verdict, for fit_weights.py."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from in_process import Scored, truth_of
from prepare import Record
from sklearn.linear_model import LogisticRegression

from rdfkbc.rdf.terms import value_of
from rdfkbc.score.arrays import Column, Floats, Ints, join
from rdfkbc.score.statements import Statements

NEGATIVES = 30_000
"""About so many false statements of a task are sampled."""
FACTS = 300
"""Each task weighs as so many true statements, or as many as it has if that is fewer."""


class Examples(NamedTuple):
    columns: dict[str, Column]
    truth: Floats
    weight: Floats
    by_spelling: bool


def retrieval_examples(task: Scored) -> Examples:
    """All statements of fitting types, in the scored documents."""
    knowledge, corpus, retrieval = task.knowledge, task.corpus, task.scorer.retrieval
    table, random = corpus.occurrences, np.random.default_rng(0)
    gold = [task.gold.get(each.document.id) for each in corpus.readings]
    scored = np.flatnonzero(np.array(list(map(bool, gold)))[table.document] & table.asserted)
    by_region = "complete" in next(iter(task.gold.values()))
    chance = 1 if by_region else min(1, NEGATIVES / len(scored) / len(knowledge.properties))
    parts = []
    for number, iri in enumerate(knowledge.properties):
        rows = scored[retrieval.is_possible(number, scored)]
        # Asking the task's measure is slow, and needless where the gold does not name the property.
        is_named = np.array([value_of(iri) in properties_in(each or {}) for each in gold])[table.document[rows]]
        truth = np.full(len(rows), np.nan if by_region else 0)
        named = Statements(rows[is_named], np.full(is_named.sum(), number), np.ones(is_named.sum()))
        truth[is_named] = truth_of(knowledge, corpus, named, task.gold)
        kept = (truth == 1) | (truth == 0) & (random.random(len(rows)) < chance)
        parts.append((retrieval.columns(number, rows[kept]), truth[kept]))
    truth = np.concatenate([each for _, each in parts])
    columns = {name: np.concatenate([each[name] for each, _ in parts]) for name in parts[0][0]}
    return Examples(columns, truth, np.where(truth == 1, 1, 1 / chance) / truth.sum(), task.by_spelling)


def properties_in(document: Record) -> set[str]:
    triples = (*document.get("triples", ()), *document.get("relations", ()))
    return {each for region in document.get("complete", ()) for each in region["for"]} | {each[1] for each in triples}


def fit_opinion(tasks: Sequence[Scored], truths: Sequence[Floats]) -> dict[str, float]:
    """To rank a true statement above the false ones with the same object. The bias gives the true ones even odds."""
    differences, weights, true = [], [], []
    for task, truth in zip(tasks, truths, strict=True):
        judged, scores, _ = task.verdicts
        matrix = np.column_stack(list(scores.values()))
        objects = task.corpus.mentions.cluster[task.corpus.occurrences.right[judged.occurrence]]
        right, wrong = np.flatnonzero(truth == 1), np.flatnonzero((truth == 0) & (scores["entailment"] > -2))
        wrong = wrong[np.argsort(objects[wrong])]
        ours, theirs = join(objects[right], objects[wrong])
        differences.append(matrix[right[ours]] - matrix[wrong[theirs]])
        weights.append(np.full(len(ours), FACTS / max(len(ours), FACTS)))
        true.append(matrix[right].mean(axis=0))
    signals, weight = np.vstack(differences), np.concatenate(weights)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(np.vstack([signals, -signals]), np.repeat([1, 0], len(signals)), np.tile(weight, 2))
    return _named(-np.mean(true, axis=0) @ model.coef_[0], scores, model.coef_[0])


def verdict_examples(task: Scored, truth: Floats) -> Examples:
    rows = ~np.isnan(truth)
    columns = {name: each[rows] for name, each in task.verdicts.columns.items()}
    return Examples(columns, truth[rows], np.full(rows.sum(), 1 / max(np.nansum(truth), FACTS)), task.by_spelling)


def fit_examples(tasks: Sequence[Examples]) -> dict[str, float]:
    """Each task has a bias of its own, since they differ in how complete their gold is. Their mean is kept, but
    for gold that wants exact names and so counts many true facts as false."""
    owner: Ints = np.repeat(np.arange(len(tasks)), [len(each.truth) for each in tasks])
    signals = np.vstack([np.column_stack(list(each.columns.values())) for each in tasks])
    truth, weight = np.concatenate([each.truth for each in tasks]), np.concatenate([each.weight for each in tasks])
    model = LogisticRegression(C=FACTS, solver="newton-cholesky")
    model.fit(np.hstack([signals, np.eye(len(tasks))[owner]]), truth, weight)
    biases = model.intercept_[0] + model.coef_[0, -len(tasks) :]
    counted = [each.truth.any() and not each.by_spelling for each in tasks]
    return _named(biases[counted].mean(), tasks[0].columns, model.coef_[0])


def _named(bias: float, names: Iterable[str], weights: Floats) -> dict[str, float]:
    return {"bias": round(float(bias), 2), **dict(zip(names, weights.round(2).tolist(), strict=False))}
