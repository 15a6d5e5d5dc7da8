#!/usr/bin/env python3
"""Fit one set of the default weights on some tasks, and rewrite it in weights.json. Report quality on other tasks.

usage: fit_weights.py fast|retrieval|judged TASK...

`judged` builds on `retrieval`, and fits the opinion, the verdict and the combiner in turn. For `fast`, each task is
scored in every setting, and cold in corpora of a few documents too, so that the weights see properties with any number
of examples. The targets are the gold. In the combiner each TASK weighs the same, however many it holds. Judgements are
kept in the folder .judgements.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product, starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from fit_judge import fit_examples, fit_opinion, retrieval_examples, verdict_examples
from in_process import Scored, evidence_of, truth_of
from prepare import read_jsonl
from scipy.optimize import minimize

import rdfkbc.score
from rdfkbc.score.arrays import Column, Floats, sigmoid
from rdfkbc.score.combiner import scaled
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.scorer import Scorer
from rdfkbc.score.weights import WEIGHTS

SMALL_CHARACTERS, MOST_SMALL = 5000, 25
PRIOR = {"score": 1.0, "belief": 1.0, "bias": -0.3, "vague": 0.4}
"""Where the weights start from; the others start from 0. The last two put even odds of the first pass near the
threshold, also for vague properties, whose scores run lower."""
JUDGED_PRIOR = {"subject anaphor": -0.6, "object anaphor": -0.6, "type fit": 0.6, "phrased": 0.45, "bias": -0.05}
"""The judge believes a wrongly resolved pronoun, and a wrong type. The benchmarks seldom count those errors: they leave
pronouns out, and score a passage only for some properties. None has example phrases: that weight comes from
model-labelled facts of the starter ontology on news."""
RAISING = {"other occurrences", "pair documents", "lead in document", "lead on other roles", "boundary", "elsewhere"}
RAISING |= {"classifier share", "unmatched", "description", "precedent", "seed"}
LOWERING = {"occurrences", "distance", "narrowed", "frequency", "phrase", "anaphor"}
LOWERING |= {"description", "rare"}
RAISING |= {"judged", "entailment", "answer", "lag", "type fit", "student", "sure verdict"}
LOWERING |= {"judged", "verdict", "judged type penalty"}
LOWEST = {"high score": -0.3, "vague score": -0.5}
"""Without examples a weight may move only the way that common sense says, and the others not at all. Most benchmark
sentences were chosen because they state a fact, and free weights would learn that any sentence does, and
that only the opening of a text matters."""
WITH_MANY = {"score": (0, 0), "phrased": (-0.45, -0.45), "high score": (-0.8, None)}
"""With many examples, for the same reason, only these moves are bounded."""
NO_DEFAULT = {"facts in document", "pairs in sentence", "pair elsewhere", "lead for pair", "best in sentence", "order"}
NO_DEFAULT |= {"share of document", "share", "total", "rival", "size", "documents"}
"""What these say differs from corpus to corpus, so only a user's examples give them a weight."""
L2_WITHOUT, L2_WITH_MANY = 1.0, 0.05
"""Beside a total weight of 1 for the true statements of each task and setting."""


class Sample(NamedTuple):
    group: tuple[str, str]
    columns: dict[str, Column]
    supervised: Floats
    truth: Floats
    by_spelling: bool
    """Whether the gold wants exact names, and so counts many true facts as false."""


def signal_of(column: str) -> str:
    return column.removeprefix("subject ").removeprefix("object ")


def sample(group: tuple[str, str], task: Scored) -> Sample:
    signals = task.scorer.signals(held_out=False)
    truth = truth_of(task.knowledge, task.corpus, signals.best, task.gold)
    supervised = task.scorer.supervision.supervised[signals.best.property]
    columns = {name: each for name, each in signals.columns.items() if signal_of(name) not in NO_DEFAULT}
    return Sample(group, columns, supervised, truth, task.by_spelling)


def tasks_of(family: Path) -> list[Path]:
    return sorted(path.parent for path in family.rglob("gold.jsonl"))


def scored(task: Path, setting: str, *, fast: bool) -> Scored:
    print(task, setting, file=sys.stderr)
    knowledge, readings, judging = evidence_of(task, setting, fast=fast)
    scorer = Scorer(knowledge, corpus := Corpus(readings), judging=judging, cache=Path(".judgements"))
    return Scored(knowledge, corpus, scorer, {each["id"]: each for each in read_jsonl(task / "gold.jsonl")})


def fast_samples(family: Path) -> Iterator[Sample]:
    for task, setting in product(tasks_of(family), ("cold", "sparse", "few", "distant", "labelled")):
        yield sample((str(family), setting), whole := scored(task, setting, fast=True))
        if setting == "cold":
            readings = [each for each in whole.corpus.readings if each.document.id in whole.gold and each.occurrences]
            parts = np.cumsum([len(each.document.text) for each in readings]) // SMALL_CHARACTERS
            for part in np.unique(parts)[: MOST_SMALL // len(tasks_of(family))]:
                corpus = Corpus(readings[row] for row in np.flatnonzero(parts == part))
                yield sample(
                    (str(family), "small"), whole._replace(corpus=corpus, scorer=Scorer(whole.knowledge, corpus))
                )


def fit(samples: Iterable[Sample]) -> dict[str, list[float]]:
    given, facts = list(samples), Counter[tuple[str, str]]()
    for each in given:
        facts[each.group] += int(np.nansum(each.truth))
    names, sizes = list(given[0].columns), [len(each.truth) for each in given]
    truth, matrix = np.concatenate([each.truth for each in given]), np.vstack([scaled(each.columns) for each in given])
    # Most statements are faint and false, and a sample of those will do.
    chance = np.where((truth == 0) & (matrix[:, names.index("score")] < -2), 0.2, 1)
    rows = ~np.isnan(truth) & (np.random.default_rng(0).random(len(truth)) < chance)
    weight = (np.repeat([1 / facts[each.group] for each in given], sizes) / chance)[rows]
    supervised = np.concatenate([each.supervised for each in given])[rows, None]
    by_spelling = np.repeat([each.by_spelling for each in given], sizes)[rows, None]
    prior, bias, truth, matrix = (
        np.array([(PRIOR | JUDGED_PRIOR if "judged" in names else PRIOR).get(name, 0) for name in names]),
        names.index("bias"),
        truth[rows],
        matrix[rows],
    )
    offset, centre = matrix @ prior, matrix.mean(axis=0) * (np.arange(len(names)) != bias)
    # The last column is a bias for the gold that counts by spelling, which is fitted and then left out.
    design = np.hstack([matrix * (1 - supervised), (matrix - centre) * supervised, by_spelling * (1 - supervised)])
    strength = np.append(np.repeat([L2_WITHOUT, L2_WITH_MANY], len(names)), 0)
    strength[[names.index(name) for name in ("rare", "unmatched", "classifier share", "description")]] = L2_WITH_MANY
    strength[len(names) + bias] = 0
    signals = list(map(signal_of, names))
    bounds: list[tuple[float | None, float | None]] = [
        (None if each in LOWERING else LOWEST.get(each, 0), None if each in RAISING else 0) for each in signals
    ]

    def loss(x: Floats) -> tuple[float, Floats]:
        log_odds = offset + design @ x
        log_loss = weight @ (np.logaddexp(0, log_odds) - truth * log_odds)
        return float(log_loss + strength @ x**2 / 2), (weight * (sigmoid(log_odds) - truth)) @ design + strength * x

    bounds += [WITH_MANY.get(each, (None, None)) for each in (*signals, "by spelling")]
    weights = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x[:-1].reshape(2, -1).T
    weights[bias, 1] -= centre @ weights[:, 1]
    return dict(zip(names, ((weights + prior[:, None]).round(2) + 0).tolist(), strict=True))


def fit_judged(tasks: Sequence[tuple[tuple[str, str], Scored]]) -> None:
    """Each comes with its family and its setting. The judgements stay as they are, and are only weighed anew."""
    cold = [task for (_, setting), task in tasks if setting == "cold"]
    truths = [truth_of(task.knowledge, task.corpus, task.verdicts.statements, task.gold) for task in cold]
    WEIGHTS["opinion"] = fit_opinion(cold, truths)
    WEIGHTS["verdict"] = fit_examples(list(map(verdict_examples, cold, truths)))
    WEIGHTS["judged"] = fit(starmap(sample, tasks))


def main(stage: str, families: list[Path]) -> None:
    tasks = [(str(family), task) for family in families for task in tasks_of(family)]
    if stage == "fast":
        WEIGHTS[stage] = fit(each for family in families for each in fast_samples(family))
    elif stage == "retrieval":
        WEIGHTS[stage] = fit_examples([retrieval_examples(scored(task, "cold", fast=False)) for _, task in tasks])
    else:
        runs = product(tasks, ("cold", "labelled"))
        fit_judged([((family, setting), scored(task, setting, fast=False)) for (family, task), setting in runs])
    write(WEIGHTS)


def write(weights: dict[str, dict[str, Any]]) -> None:
    """A line for each signal."""
    lines = ([f"  {json.dumps(name)}: {value}" for name, value in each.items()] for each in weights.values())
    parts = (f' "{stage}": {{\n' + ",\n".join(each) + "\n }" for stage, each in zip(weights, lines, strict=True))
    Path(rdfkbc.score.__file__).with_name("weights.json").write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1], list(map(Path, sys.argv[2:])))
