"""One direction for each symmetric fact, whichever way round its sentences put it.

The reasoner has an atom for each direction. The fact's status, reasons and evidence all go to the one that a file
or a model gave, or else to the one whose subject's IRI sorts first. Its mirror image is then merely entailed.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import Mask, mask_of
from rdfkbc.logic.grounding import Grounding
from rdfkbc.logic.inference import Inference
from rdfkbc.logic.verdicts import Pairs, Status, Verdicts
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC, RDF

_REPORTED = (Status.ACCEPTED, Status.KNOWN, Status.REJECTED)


@dataclass(frozen=True)
class Oriented:
    verdicts: Verdicts
    ties: NDArray[np.int64]
    mirrors: NDArray[Any]
    """The atoms that have handed their part to their mirror images."""
    is_reversed: Mask
    """For each piece of evidence, whether its left mention is the fact's object."""


def orient(verdicts: Verdicts, inference: Inference) -> Oriented:
    grounding, true = inference.world.problem.grounding, inference.world.true
    statuses, ties = verdicts.statuses.copy(), inference.ties.copy()
    kept, mirrors = _directions(grounding)
    is_due = np.isin(statuses[mirrors], _REPORTED)
    kept, mirrors = kept[is_due], mirrors[is_due]
    to_kept = np.arange(grounding.size)
    to_kept[mirrors] = kept

    # The shorter derivation serves both, which keeps derivations free of cycles.
    depths = _depths(verdicts.atom_links[KBC.premise], true if len(kept) else np.zeros_like(true))
    explained, rules = verdicts.rule_links[KBC.rule]
    symmetry = next((number for number, rule in enumerate(grounding.rules) if rule.name == KBC.symmetric), -1)
    has_reason = mask_of(explained[rules != symmetry], grounding.size)
    is_better = (statuses[kept] != Status.REJECTED) | (has_reason[mirrors] & ~has_reason[kept])
    is_better = np.where(true[kept], depths[mirrors] < depths[kept], is_better)
    is_silent = mask_of(np.where(is_better, kept, mirrors), grounding.size)

    def moved(link: Term, sources: NDArray[Any], targets: NDArray[Any]) -> Pairs:
        is_used = ~is_silent[sources] | (link == KBC.supportedBy)
        return to_kept[sources[is_used]], targets[is_used]

    atom_links = {link: moved(link, *pairs) for link, pairs in verdicts.atom_links.items()}
    rule_links = {link: moved(link, *pairs) for link, pairs in verdicts.rule_links.items()}
    entailed = mirrors[true[mirrors] & (grounding.origins[mirrors] < Origin.SEED)]
    for links, link, more in ((atom_links, KBC.premise, to_kept[entailed]), (rule_links, KBC.rule, symmetry)):
        sources, targets = links[link]
        links[link] = np.append(sources, entailed), np.append(targets, np.broadcast_to(more, len(entailed)))

    statuses[kept] = statuses[mirrors]
    statuses[mirrors], statuses[entailed] = Status.NONE, Status.ENTAILED
    ties[kept] = np.maximum(ties[kept], ties[mirrors])
    atoms, occurrences, chances = verdicts.evidence
    oriented = Verdicts(statuses, atom_links, rule_links, (to_kept[atoms], occurrences, chances))
    return Oriented(oriented, ties, mirrors, to_kept[atoms] != atoms)


def with_mirror_images(rows: str) -> str:
    """A query's rows, and those about a triple of the table `mirrors` again for the fact that stands for it."""
    turned = f"SELECT * REPLACE (o AS s, s AS o) FROM ({rows}) SEMI JOIN mirrors USING (s, p, o)"
    return f"FROM ({rows}) UNION ALL {turned}"


def _depths(premises: Pairs, true: Mask) -> NDArray[np.int64]:
    """The length of each true atom's derivation."""
    atoms, below = premises
    depths, is_deeper = np.zeros(len(true), np.int64), true
    while (is_deeper := mask_of(atoms[is_deeper[below]], len(true)) & true).any():
        depths += is_deeper
    return depths


def _directions(grounding: Grounding) -> Pairs:
    """Of each symmetric fact, the atom that stands for it, and the other."""
    atoms, clauses = grounding.atoms, grounding.clauses
    mirroring = np.flatnonzero(grounding.of_rule(KBC.symmetric))
    mirroring, one = clauses.premises(mirroring, ~grounding.with_predicate(RDF.type))
    other = clauses.heads[mirroring]
    predicted = mask_of(clauses.heads[grounding.of_rule(KBC.applyPrediction)], grounding.size)[: len(atoms)]
    is_given = ~np.isnan(atoms.weights) | predicted
    rank = np.where(atoms.origins >= Origin.SEED, atoms.origins, is_given)
    # Terms are numbered in sorted order.
    is_first = np.where(rank[one] == rank[other], atoms.subjects[one] < atoms.subjects[other], rank[one] > rank[other])
    return one[is_first], other[is_first]
