"""Learning the weights of `kbc:learnable` rules from the seed and the labels.

The weights are those under which the rules best predict what is known about their heads. The seed is taken
to be incomplete: a head is false only where the seed gives its subject other values of that property.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rdfkbc.bits import packed
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import mask_of
from rdfkbc.logic.problem import SCALE, Problem
from rdfkbc.rdf.terms import Triple
from rdfkbc.rdf.vocabulary import RDF
from rdfkbc.solve import learn_weights
from rdfkbc.tables import TRIPLE_COLUMNS, Tables


def with_learned_weights(problem: Problem, tables: Tables, labelled: Mapping[Triple, bool], seed: int) -> Problem:
    grounding, atoms = problem.grounding, problem.grounding.atoms
    learnable = [index for index, rule in enumerate(grounding.rules) if rule.learnable]
    features = grounding.per_clause(
        [learnable.index(n) if n in learnable else -1 for n in range(len(grounding.rules))], int
    )
    if not (features >= 0).any():
        return problem

    seeds = grounding.origins == Origin.SEED
    heads = mask_of(grounding.clauses.heads[features >= 0], grounding.size) & (grounding.origins != Origin.CERTAIN)
    slots = np.pad(packed(atoms.subjects, atoms.predicates, 32), (0, grounding.size - len(atoms)))
    is_type = (slots & 0xFFFFFFFF) == grounding.constants[RDF.type]
    # A head's rivals in the seed must be predicted too: held fixed, they would decide it whatever the weight.
    # Other types are no rivals, and are often what the rule's body reads.
    targets = heads | (seeds & np.isin(slots, slots[heads]) & ~is_type)
    known = grounding.entailed_by(seeds | problem.fixed, grounding.definite)
    observed = np.where(known, 1, -np.isin(slots, slots[seeds]).astype(np.int8)) * (targets | problem.contested)
    rows = ((*triple, "1" if holds else "-1") for triple, holds in labelled.items())
    tables.create_from_rows("labelled", f"{TRIPLE_COLUMNS}, verdict TINYINT", rows)
    labelled_atoms, verdicts = tables.columns(
        """SELECT atoms.id, verdict FROM labelled
           JOIN terms s ON labelled.s = s.text JOIN terms p ON labelled.p = p.text JOIN terms o ON labelled.o = o.text
           JOIN atoms ON (atoms.s, atoms.p, atoms.o) = (s.id, p.id, o.id)"""
    )
    observed[labelled_atoms] = np.where(known[labelled_atoms], observed[labelled_atoms], verdicts)

    freed = replace(problem, fixed=problem.fixed & ~targets, contested=np.zeros(grounding.size, bool))
    formula = freed.formula()
    units = (0, len(formula.weights) - len(features))
    learned = learn_weights(
        formula,
        np.pad(features, units, constant_values=-1).astype(np.int32),
        np.pad(grounding.clauses.factors, units),
        np.array([problem.rule_weights[index] for index in learnable]),
        observed.astype(np.int8),
        entailed=problem.entailed,
        scale=SCALE,
        seed=seed,
    )
    weights = dict(enumerate(problem.rule_weights)) | dict(zip(learnable, learned.round(3).tolist(), strict=True))
    return replace(problem, rule_weights=list(weights.values()))
