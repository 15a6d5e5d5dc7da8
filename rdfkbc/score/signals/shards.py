"""A corpus in shards of whole documents. Features are made for one shard at a time, on the workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.parses import batches, time_limit
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities, Traits
from rdfkbc.score.signals.features import Features
from rdfkbc.workers import Failure, Work, WorkerPool, Workers

Given = TypeVar("Given")
Result = TypeVar("Result")

SHARD_CHARACTERS = 500_000


class _Shard(NamedTuple):
    """All that its features depend on, so that it can travel."""

    readings: Sequence[Reading]
    sources: Ints
    traits: Traits
    expressions: Sequence[tuple[Term, str]]

    def features(self) -> Features:
        return Features(Corpus(self.readings), self.sources, self.traits, self.expressions)


class Shards:
    def __init__(self, knowledge: Knowledge, corpus: Corpus, entities: Entities, pool: WorkerPool) -> None:
        self._pool, self._shards = pool, list[_Shard]()
        self.rows: list[slice] = []
        """The occurrences of each."""
        bounds = np.cumsum([0, *map(len, batches((each.document for each in corpus.readings), SHARD_CHARACTERS))])
        for first, stop in pairwise(bounds.tolist()):
            rows, mentions, referents = (
                slice(*table.offsets[[first, stop]].tolist())
                for table in (corpus.occurrences, corpus.mentions, corpus.referents)
            )
            if rows.stop > rows.start:
                known = entities.source[mentions], entities.traits.among(referents)
                self._shards.append(_Shard(corpus.readings[first:stop], *known, knowledge.expressions))
                self.rows.append(rows)

    def map(self, work: Callable[[Features, Given], Result], given: Iterable[Given]) -> Iterator[Result]:
        """In order, `work` for each shard with its entry of `given`. It must be picklable."""
        with closing(Workers(partial(_on_shards, work), self._pool, in_threads=True)) as workers:
            futures = [
                workers.submit([job], time_limit(sum(len(each.document.text) for each in job[0].readings)))
                for job in zip(self._shards, given, strict=True)
            ]
            for shard in self._shards:
                [result] = futures.pop(0).result()
                if isinstance(result, Failure):
                    first = shard.readings[0].document.id
                    raise KbcError(f"{first} and the next documents could not be scored: {result.cause}. Try again.")
                yield result


def _on_shards(work: Callable[[Features, Given], Result]) -> Work[tuple[_Shard, Given], Result]:
    return lambda jobs: [work(shard.features(), given) for shard, given in jobs]
