"""Filtered ranks of the true answers, in which ties get their average rank."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from data import Benchmark
from numpy.typing import NDArray

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.words import Ints
from rdfkbc.rdf.terms import Triple

Scorer = Callable[[int, Ints, Ints], Iterable[NDArray[np.floating]]]
"""From a role, the asked entities and the possible answers to a row of scores for each asked entity."""


@dataclass(frozen=True)
class Result:
    ranks: NDArray[np.float64]
    firsts: NDArray[np.float64]
    """For each question the best score, and whether its answer is true."""

    def __str__(self) -> str:
        hits = "  ".join(f"hits@{k} {(self.ranks <= k).mean():.3f}" for k in (1, 10))
        return f"MRR {(1 / self.ranks).mean():.3f}  {hits}  ({len(self.ranks):,} ranks)"


class Protocol:
    """BLP's ranks heads and tails among all entities.

    ConMask's ranks the tails of unseen heads among those that the property has in training, and leaves out the
    triples with any other tail.
    """

    def __init__(self, benchmark: Benchmark, catalogue: Catalogue, split: str, sample: int | None) -> None:
        self._catalogue, self._filters_targets = catalogue, benchmark.filters_targets
        self.known = Known(catalogue.facts, catalogue.size)
        self._true = defaultdict(list)
        for role, asked, answer in self._numbered(triple for each in benchmark.splits.values() for triple in each):
            self._true[role, asked].append(answer)
        cases = list(self._numbered(benchmark.splits[split]))
        if self._filters_targets:
            targets = set(zip(self.known.roles.tolist(), self.known.answers.tolist(), strict=True))
            cases = [(r, q, a) for r, q, a in cases if r % 2 == 0 and not self.known.degrees[q] and (r, a) in targets]
        self._cases: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for role, asked, answer in sorted(Random(0).sample(cases, min(sample or len(cases), len(cases)))):
            self._cases[role][asked].append(answer)

    def measure(self, scorer: Scorer) -> Result:
        ranks, firsts = [], []
        for role, questions in self._cases.items():
            possible = np.unique(self.known.of(role).indices) if self._filters_targets else np.arange(self.known.size)
            rows = scorer(role, np.array(list(questions)), possible)
            for (asked, answers), scores in zip(questions.items(), rows, strict=True):
                is_true = np.isin(possible, self._true[role, asked])
                rivals = scores[~is_true]
                for own in scores[np.searchsorted(possible, answers)]:
                    ranks.append(1 + (rivals > own).sum() + (rivals == own).sum() / 2)
                firsts.append((scores.max(), is_true[scores.argmax()]))
        return Result(np.array(ranks), np.array(firsts))

    def _numbered(self, triples: Iterable[Triple]) -> Iterator[tuple[int, int, int]]:
        entities, properties = self._catalogue.numbers, self._catalogue.property_numbers
        for subject, predicate, value in triples:
            if predicate in properties:
                yield 2 * properties[predicate], entities[subject], entities[value]
                yield 2 * properties[predicate] + 1, entities[value], entities[subject]
