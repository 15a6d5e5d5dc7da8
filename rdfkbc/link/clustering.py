"""Entity resolution within a block of records whose names end in one word.

Records of one name are one entity until something tells them apart: see `Cluster.admits`. A record that fits several
clusters, or has only a family name, chooses as in a Chinese restaurant process: a cluster weighs its number of
documents, times a factor for its context, against a constant for someone else.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rdfkbc.link.lives import year_of
from rdfkbc.link.minting import namesake
from rdfkbc.link.names import by_fullness
from rdfkbc.link.records import Cluster, Record
from rdfkbc.rdf.terms import Term, digest


class _Weights(NamedTuple):
    context: float
    """Log-odds for each unit of cosine similarity."""
    someone_else: float
    """In documents."""


# Chosen with benchmarks/identity.py, and on news, where stories about different people are often alike.
_NAMESAKES, _BEARERS = _Weights(80, 200), _Weights(25, 12)
_SAME_DATE = 100.0
_LEAST_RIVAL = 1 / 3
"""Beside the likeliest meaning. Each rival lowers the confidence of the mention's facts."""


class Block:
    def __init__(
        self,
        records: Iterable[Record],
        is_taken: Callable[[Term], bool],
        closed: Collection[Term] = (),
        *,
        has_family_names: bool = True,
        default: Term | None = None,
    ) -> None:
        """`is_taken` tells the IRIs that no new entity may have. The `closed` entities take only their own records.

        The `default` entity takes those that fit no other clearly.
        """
        self.clusters: list[Cluster] = []
        self._closed, self._default = closed, default
        self._by_stem: dict[tuple[str, ...], list[Cluster]] = defaultdict(list)
        self._pinned: dict[Term, Cluster] = {}
        self._rivals: dict[Record, tuple[Cluster, float]] = {}
        records = sorted(records, key=_most_telling)
        for record in (each for each in records if each.pin):
            self._join(record, self._pinned.get(record.pin or ""))
        free = [record for record in records if not record.pin]
        short = _short_names(free, records) if has_family_names else set()
        self._place([record for record in free if record not in short])
        people = [cluster for cluster in self.clusters if any(name.family for name in cluster.names)]
        self._place([each for each in free if each in short and not each.is_local and not self._joins(each, people)])
        people += [cluster for cluster in self.clusters if any(len(name.stem) == 1 for name in cluster.names)]
        self._place([each for each in free if each in short and each.is_local and not self._joins(each, people)])
        self._name_clusters(is_taken)

    def meanings(self) -> Iterator[tuple[Record, dict[Term, float]]]:
        """Each record's entity, and then its rival if it has one, with their probabilities."""
        for cluster in self.clusters:
            for record in cluster.members:
                rival, share = self._rivals.get(record, (cluster, 0.0))
                assert cluster.iri and rival.iri
                yield record, {cluster.iri: 1 - share, rival.iri: share} if share else {cluster.iri: 1.0}

    def has_namesakes(self, record: Record) -> bool:
        return len(self._by_stem[_stem(record)]) > 1

    def _place(self, records: Sequence[Record]) -> None:
        """Those that fit no cluster go first, so that each of the others has all namesakes to choose from."""
        waiting = []
        for record in records:
            if self._fitting(record):
                waiting.append(record)
            else:
                self._join(record, None)
        for record in waiting:
            fitting = self._fitting(record)
            if len(fitting) == 1:
                self._join(record, fitting[0])
            elif not self._choose(record, fitting, _NAMESAKES):
                self._join(record, next((each for each in fitting if each.iri and each.iri == self._default), None))

    def _fitting(self, record: Record) -> list[Cluster]:
        """A sort that is too unsure to part two bearers of a name can still choose between a city and a company."""
        fitting = [cluster for cluster in self._by_stem[_stem(record)] if cluster.admits(record)]
        alike = [cluster for cluster in fitting if cluster.sorts & record.sorts]
        sorts = set().union(*(cluster.sorts for cluster in alike))
        return [cluster for cluster in fitting if not cluster.sorts or cluster.sorts & sorts] if alike else fitting

    def _joins(self, record: Record, bearers: Iterable[Cluster]) -> bool:
        fitting = [each for each in dict.fromkeys(bearers) if each.iri not in self._closed and each.admits(record)]
        return self._choose(record, fitting, _BEARERS)

    def _choose(self, record: Record, clusters: Sequence[Cluster], prior: _Weights) -> bool:
        """It joins the cluster that is likelier than not. A close second stays open to the reasoner."""
        weights = {
            each: len(each.sources)
            * math.exp(prior.context * each.similarity(record))
            * _SAME_DATE ** each.shared_dates(record)
            for each in clusters
            if each.takes_pronoun(record)
        }
        if 2 * max(weights.values(), default=0) <= prior.someone_else + sum(weights.values()):
            return False
        best, *others = sorted(weights, key=weights.__getitem__, reverse=True)
        self._join(record, best)
        if others and (ratio := weights[others[0]] / weights[best]) >= _LEAST_RIVAL:
            self._rivals[record] = others[0], round(ratio / (1 + ratio), 4)
        return True

    def _join(self, record: Record, cluster: Cluster | None) -> None:
        if cluster:
            cluster.add(record)
        else:
            self.clusters.append(cluster := Cluster(record))
        if record.pin:
            self._pinned[record.pin] = cluster
        if cluster not in self._by_stem[_stem(record)] and cluster.iri not in self._closed:
            self._by_stem[_stem(record)].append(cluster)

    def _name_clusters(self, is_taken: Callable[[Term], bool]) -> None:
        """An IRI goes to the earliest document that has a claim on it, so that later documents change none."""
        claims = sorted(((each, cluster) for cluster in self.clusters for each in cluster.members), key=_best_claim)
        used = set(self._pinned)
        for iris in (lambda record, _: [record.iri], _qualified):
            for record, cluster in claims:
                free = (each for each in iris(record, cluster) if each not in used and not is_taken(each))
                if not cluster.iri and (chosen := next(free, None)):
                    cluster.iri = chosen
                    used.add(chosen)


def spellings(cluster: Cluster, quoted: Collection[Term] = ()) -> list[str]:
    """The fullest first, but before it a whole name without a title, and one from a record that is quoted."""
    stem = cluster.members[0].name.stem

    def rank(each: Record) -> tuple[object, ...]:
        return each.name.stem != stem, each.name.has_title, each.key not in quoted, by_fullness(each.text)

    return list(dict.fromkeys(each.text for each in sorted(cluster.members, key=rank)))


def own_iris(record: Record) -> list[Term]:
    """What a namesake may be called after this record."""
    years = [str(abs(year_of(date))) for _, date in sorted(record.dates.items())]
    return [namesake(record.iri, qualifier) for qualifier in (*years, digest(record.key)[:6])]


def _qualified(record: Record, cluster: Cluster) -> list[Term]:
    """By what tells it from its namesakes, which its founder knows best."""
    founder = cluster.members[0]
    sorts = cluster.sorts - {"person"} if len(cluster.sorts) == 1 else set()
    kinds = [namesake(record.iri, kind) for kind in (*founder.name.legal_form[-1:], *sorts)]
    return [*kinds, *own_iris(founder), namesake(record.iri, digest(record.key))]


def _short_names(free: Iterable[Record], records: Sequence[Record]) -> set[Record]:
    """Those that may be a person's family name. The recogniser misses some, so the other records have a say."""
    bearers = [record for record in records if record.name.family or record.name.is_short]
    is_personal = 2 * sum("person" in record.sorts for record in bearers) > len(bearers)
    return {
        record
        for record in free
        if record.name.is_short
        and ("person" in record.sorts or record.is_local or (is_personal and "place" not in record.sorts))
    }


def _stem(record: Record) -> tuple[str, ...]:
    return (record.iri,) if record.is_local else record.name.stem


def _most_telling(record: Record) -> tuple[object, ...]:
    name = record.name
    fullness = len("".join(name.middle)) + len(name.legal_form)
    return -fullness, not record.dates, not record.is_typed, len(record.sorts), record.source, record.key


def _best_claim(claim: tuple[Record, Cluster]) -> tuple[object, ...]:
    """A family name that has joined a full one gives way to it, and so does a name with a title."""
    record, cluster = claim
    is_part = record.name.stem != cluster.members[0].name.stem
    return is_part, record.is_local, record.name.has_title, record.source, record.iri, record.key
