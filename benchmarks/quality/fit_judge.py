"""The weights of the retrieval and of the verdict, for fit_weights.py."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from in_process import Scored, truth_of
from prepare import Record
from sklearn.linear_model import LogisticRegression

from rdfkbc.rdf.terms import value_of
from rdfkbc.score.arrays import Column, Floats, Ints
from rdfkbc.score.statements import Statements

NEGATIVES = 30_000
"""About so many false statements of a task are sampled."""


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
        rows = retrieval.possible(number, scored)
        # Asking the task's measure is slow, and needless where the gold does not name the property.
        is_named = np.array([value_of(iri) in properties_in(each or {}) for each in gold])[table.document[rows]]
        truth = np.full(len(rows), np.nan if by_region else 0)
        named = Statements(rows[is_named], np.full(is_named.sum(), number), np.ones(is_named.sum()))
        truth[is_named] = truth_of(knowledge, corpus, named, task.gold)
        kept = (truth == 1) | (truth == 0) & (random.random(len(rows)) < chance)
        columns = retrieval.columns(number, rows[kept])
        parts.append((columns | {name: each[rows[kept]] for name, each in retrieval.pair_columns.items()}, truth[kept]))
    truth = np.concatenate([each for _, each in parts])
    columns = {name: np.concatenate([each[name] for each, _ in parts]) for name in parts[0][0] if name != "bias"}
    return Examples(columns, truth, np.where(truth == 1, 1, 1 / chance) / truth.sum(), task.by_spelling)


def properties_in(document: Record) -> set[str]:
    triples = (*document.get("triples", ()), *document.get("relations", ()))
    return {each for region in document.get("complete", ()) for each in region["for"]} | {each[1] for each in triples}


def verdict_examples(task: Scored, *, is_open: bool) -> Examples:
    assert task.scorer.judge
    judged, columns = task.scorer.judge.verdicts()
    truth = truth_of(task.knowledge, task.corpus, judged, task.gold)
    rows = ~np.isnan(truth) & (task.scorer.retrieval.is_open[judged.property] == is_open)
    return Examples(
        {name: each[rows] for name, each in columns.items()},
        truth[rows],
        np.full(rows.sum(), 1 / np.nansum(truth)),
        task.by_spelling,
    )


def fit_examples(tasks: Sequence[Examples], shares: Sequence[float]) -> dict[str, float]:
    """Each task has a bias of its own, since they differ in how complete their gold is. Their mean is kept, but
    for gold that wants exact names and so counts many true facts as false."""
    owner: Ints = np.repeat(np.arange(len(tasks)), [len(each.truth) for each in tasks])
    signals = np.vstack([np.column_stack(list(each.columns.values())) for each in tasks])
    truth, weight = np.concatenate([each.truth for each in tasks]), np.concatenate([each.weight for each in tasks])
    model = LogisticRegression(C=300, max_iter=1000)
    model.fit(np.hstack([signals, np.eye(len(tasks))[owner]]), truth, weight * np.take(shares, owner))
    weights = dict(zip(tasks[0].columns, model.coef_[0].round(2).tolist(), strict=False))
    counted = [share * (each.truth.any() and not each.by_spelling) for each, share in zip(tasks, shares, strict=True)]
    bias = model.intercept_[0] + np.average(model.coef_[0, len(weights) :], weights=counted)
    return {"bias": round(float(bias), 2), **weights}
