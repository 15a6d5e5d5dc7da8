"""The reasoner's input, `given(s, p, o, origin, weight)`. It is made here, and nothing else changes it."""

from rdfkbc.logic.atoms import atoms_query
from rdfkbc.logic.axioms import spell_out_axioms
from rdfkbc.logic.rules import Rule
from rdfkbc.tables import Tables


def create_given(tables: Tables, *parts: str) -> list[Rule]:
    """Join the atoms of these queries, and add those that their axioms spell out. Returns the rules of list axioms."""
    atoms = " UNION ALL ".join(f"({part})" for part in parts)
    tables.run(f"CREATE OR REPLACE VIEW given (s, p, o, origin, weight) AS {atoms}")
    rules, helping = spell_out_axioms(tables)
    atoms += f" UNION ALL {atoms_query(tables, 'spelled_out', helping)}"
    tables.run(f"CREATE OR REPLACE VIEW given (s, p, o, origin, weight) AS {atoms}")
    return rules
