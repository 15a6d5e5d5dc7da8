"""The rules that a knowledge base reasons with: the bundled ones, its users' own, and its list axioms."""

from collections.abc import Mapping
from itertools import groupby

from rdfkbc.errors import KbcError
from rdfkbc.logic.rules import RULE_PARTS, Rule, bundled_rules, parse_rules
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.tables import Tables, one_of, quote


def user_rules(tables: Tables, files: Mapping[Term, str], prefixes: Mapping[str, str]) -> list[Rule]:
    """The rules in the table `sources`, whose graphs `files` names. Each is written whole within one file."""
    is_rule = f"p IN {one_of(RULE_PARTS)} OR (p = {quote(RDF.type)} AND o = {quote(KBC.Rule)})"
    tables.create("rule_names", f"SELECT DISTINCT g, s FROM sources WHERE {is_rule}")
    quads = tables.rows(
        f"""FROM sources SEMI JOIN rule_names USING (g, s) UNION
            FROM sources SEMI JOIN rule_names USING (g) WHERE p IN {one_of([RDF.first, RDF.rest])} ORDER BY g"""
    )
    found: dict[Term, tuple[Rule, str]] = {}
    for graph, rows in groupby(quads, key=lambda quad: quad[0]):
        for rule in parse_rules((row[1:] for row in rows), files[graph], prefixes):
            first, file = found.setdefault(rule.name, (rule, files[graph]))
            if first != rule:
                raise KbcError(f"{files[graph]}: the rule {rule.name} is defined otherwise in {file}. Rename one.")
    return [rule for _, (rule, _) in sorted(found.items())]


def vetoed_rules(tables: Tables) -> set[Term]:
    verdicts = tables.rows(f"SELECT s, o FROM sources WHERE p = {quote(KBC.vetoed)}")
    return {rule for rule, verdict in verdicts if value_of(verdict) == "true"}


def complete_program(of_axioms: list[Rule], own: list[Rule]) -> list[Rule]:
    """A user's rule replaces the bundled one of its name."""
    replaced = {rule.name for rule in own}
    return [rule for rule in (*bundled_rules(), *of_axioms) if rule.name not in replaced] + own
