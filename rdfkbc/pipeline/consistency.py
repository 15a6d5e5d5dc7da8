"""Whether the curators' decisions can all hold, found without a whole `reason`.

Seed facts and evidence give way to decisions, so only the axioms and the rules are grounded with them.
"""

from pathlib import Path
from typing import NamedTuple

from rdfkbc.link.minting import Minter
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.given import create_given
from rdfkbc.logic.grounding import ground
from rdfkbc.logic.problem import pose
from rdfkbc.logic.program import complete_program
from rdfkbc.logic.selection import Contradiction, select
from rdfkbc.progress import silent
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, TRIPLE_ROLES
from rdfkbc.review.curation import Curation
from rdfkbc.review.decision import decision_of
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.sources.loading import rules_of
from rdfkbc.store.transaction import rehearse
from rdfkbc.tables import Tables, one_of, quote


class Conflict(NamedTuple):
    subjects: set[Term]
    """They include the decisions that are involved."""
    rules: list[str]


def conflict_among_decisions(root: Path) -> Conflict | None:
    with rehearse(root) as transaction:
        tables, manifest = transaction.tables, transaction.manifest
        create_loaded(tables, manifest)
        curation = Curation(root, tables, Minter.of(manifest))
        curation.resume(_decided_facts(tables))
        axioms = f"""FROM ({curation.loaded_atoms()}) atoms(s, p, o, origin, weight) WHERE origin = {Origin.CERTAIN}
                     AND p NOT IN {one_of((*NAME_PROPERTIES, *DESCRIPTION_PROPERTIES))}"""
        program = complete_program(create_given(tables, axioms, curation.decided_atoms()), rules_of(tables, manifest))
        try:
            select(pose(ground(tables, program, silent)), tables)
        except Contradiction as error:
            broken = (rule for rule in error.rules if rule.name not in (KBC.curatorAccepts, KBC.curatorRejects))
            return Conflict(set(map(decision_of, error.subjects)), sorted({rule.label or rule.name for rule in broken}))
    return None


def _decided_facts(tables: Tables) -> dict[Term, list[Triple]]:
    """By decision, what the results took it to be about. It may have followed a new IRI, or gone to a namesake."""
    parts = ", ".join(f"min(o) FILTER (p = {quote(role)})" for role in TRIPLE_ROLES)
    decided = f"SELECT s, o AS node FROM results WHERE p = {quote(KBC.decidedBy)}"
    facts: dict[Term, list[Triple]] = {}
    for node, s, p, o in tables.rows(f"SELECT node, {parts} FROM results JOIN ({decided}) USING (s) GROUP BY s, node"):
        facts.setdefault(node, []).append((s, p, o))
    return facts
