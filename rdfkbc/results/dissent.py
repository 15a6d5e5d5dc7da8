"""Marks two kinds of rejected facts that may be news: the unasserted, and those against the seed.

This reads the tables of `Records`.
"""

from collections.abc import Iterator

import numpy as np

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.inference import Inference
from rdfkbc.logic.verdicts import Status
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.results.evidence import evidence_column
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.tables import Tables, quote


def dissent_descriptions(tables: Tables, inference: Inference) -> Iterator[str]:
    """Queries for triples."""
    # A statement that a rule vetoes, such as a denied one, has no chance.
    tables.create(
        "losers",
        f"""SELECT id, name, mode(modality ORDER BY modality) AS modality,
                   bool_or(origin >= {Origin.SEED} OR coalesce(nullif(weight, 'NaN') > 0, false)
                           OR coalesce(chance > coalesce(threshold, 0.5), false)) AS is_likely
            FROM statements
            LEFT JOIN (SELECT s AS name, o AS node FROM evidence WHERE p = {quote(KBC.evidence)}) USING (name)
            LEFT JOIN {evidence_column(KBC.modality, "modality")} USING (node)
            LEFT JOIN {evidence_column(KBC.confidence, "chance", NUMBER)} USING (node)
            LEFT JOIN {evidence_column(KBC.threshold, "threshold", NUMBER)} bars ON p = bars.node
            WHERE is_fact AND status = {Status.REJECTED} GROUP BY id, name""",
    )
    yield f"SELECT name, {quote(KBC.modality)}, modality FROM losers WHERE modality IS NOT NULL AND NOT is_likely"

    world = inference.world
    grounding = world.problem.grounding
    loaded = world.true & (grounding.origins >= Origin.SEED)
    known = grounding.entailed_by(loaded, grounding.axiomatic & grounding.clauses.firing(world.true))
    tables.create_from_arrays("known_ids", id=np.flatnonzero(known).astype(np.int32))
    yield f"""SELECT DISTINCT losers.name, {quote(KBC.contradicts)}, rival.name
              FROM losers JOIN links_rival ON atom = losers.id JOIN statements rival ON other = rival.id
              WHERE is_likely AND rival.is_fact AND other IN (FROM known_ids)"""
