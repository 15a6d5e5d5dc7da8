"""What may be news though it gives no fact: the unasserted, denials, and what contradicts the seed.

This reads the tables of `Records`.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.inference import Inference
from rdfkbc.logic.verdicts import Status
from rdfkbc.rdf.vocabulary import KBC, TRIPLE_ROLES
from rdfkbc.results.evidence import evidence_column
from rdfkbc.score.proposals import Proposals
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, quote


def create_denials(tables: Tables, proposals: Proposals) -> NDArray[np.int32]:
    """Make `denials(s, p, o, occurrence)`, of what texts deny. Returns the atoms among that."""
    denying = {node for node, link, value in proposals.records if (link, value) == (KBC.modality, KBC.Negated)}
    parts = {(node, link): value for node, link, value in proposals.records if node in denying}
    rows = ([parts[node, link] for link in (*TRIPLE_ROLES, KBC.occurrence)] for node in denying)
    tables.create_from_rows("denials", f"{TRIPLE_COLUMNS}, occurrence VARCHAR", rows)
    [atoms] = tables.columns(
        """SELECT atoms.id FROM denials JOIN terms s ON denials.s = s.text JOIN terms p ON denials.p = p.text
           JOIN terms o ON denials.o = o.text JOIN atoms ON (atoms.s, atoms.p, atoms.o) = (s.id, p.id, o.id)"""
    )
    return atoms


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
    # Where a text denies the seed, both sides are one statement.
    yield f"""SELECT name, {quote(KBC.contradicts)}, name FROM statements WHERE id IN (FROM known_ids)
              AND name IN (SELECT s FROM evidence WHERE p = {quote(KBC.denial)})"""
