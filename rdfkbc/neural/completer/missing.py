"""Which entities lack a value and could have one."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.known import Known
from rdfkbc.rdf.terms import Term

_LEAST_PEERS = 3
_DEVIATIONS = 3


def without_value(catalogue: Catalogue, known: Known, role: int) -> list[int]:
    """Classes decide where they can. An entity without any must read like those that have a value."""
    knowledge = catalogue.knowledge
    property = knowledge.properties[catalogue.properties[role // 2]]
    required = property.ranges if role % 2 else property.domains
    types = [knowledge.types.get(term, frozenset()) for term in catalogue.entities]
    has_value = np.diff(known.of(role).indptr) > 0
    usual = {required} if required else {types[entity] for entity in np.flatnonzero(has_value)} - {frozenset()}

    @cache
    def by_class(own: frozenset[Term]) -> bool | None:
        if not own or not usual or any(own < each for each in usual):
            return None
        return any(own >= each for each in usual)

    alike = _reads_like(catalogue, has_value, np.diff(known.of(role ^ 1).indptr) > 0)
    verdicts = (alike[entity] if (verdict := by_class(own)) is None else verdict for entity, own in enumerate(types))
    return [entity for entity, could in enumerate(verdicts) if could and not has_value[entity]]


def _reads_like(catalogue: Catalogue, is_peer: NDArray[np.bool_], is_value: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether an entity is about as like the peers as they are like each other, or clearly more than the values."""
    if (count := int(is_peer.sum())) < _LEAST_PEERS:
        return np.ones(catalogue.size, bool)
    vectors = catalogue.vectors[: catalogue.size, 0]
    sums = vectors @ vectors[is_peer].sum(0)
    among_peers = (sums[is_peer] - 1) / (count - 1)
    halfway = (among_peers.mean() + sums[is_value].mean() / count) / 2
    return np.asarray(sums / count >= min(halfway, among_peers.mean() - _DEVIATIONS * among_peers.std(ddof=1)))
