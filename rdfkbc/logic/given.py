"""The reasoner's input, `given(s, p, o, origin, weight)`. It is made here, and nothing else changes it."""

from collections.abc import Iterable

from rdfkbc.logic.atoms import atoms_query
from rdfkbc.logic.axioms import spell_out_axioms
from rdfkbc.logic.constraints import constraints_in
from rdfkbc.logic.rules import Rule
from rdfkbc.logic.shapes import spell_out_shapes
from rdfkbc.rdf.terms import Term
from rdfkbc.tables import Tables


def create_given(tables: Tables, *parts: str, new_entities: Iterable[Term] = ()) -> list[Rule]:
    """Join the atoms of these queries, and add those that their axioms spell out. Returns the rules of list axioms."""
    atoms = " UNION ALL ".join(f"({part})" for part in parts)
    tables.run(f"CREATE OR REPLACE VIEW given (s, p, o, origin, weight) AS {atoms}")
    constraints = constraints_in(tables)
    rules, helping = spell_out_axioms(tables, constraints)
    helping.update(spell_out_shapes(constraints, new_entities))
    atoms += f" UNION ALL {atoms_query(tables, 'spelled_out', helping)}"
    tables.run(f"CREATE OR REPLACE VIEW given (s, p, o, origin, weight) AS {atoms}")
    return rules
