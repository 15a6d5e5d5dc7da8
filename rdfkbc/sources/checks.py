"""What `load` refuses, beyond syntax errors and broken rules."""

from difflib import get_close_matches
from functools import cache

from rdfkbc.errors import KbcError
from rdfkbc.logic.axioms import LIST_RULE_NAMES
from rdfkbc.logic.rules import MAX_WEIGHT, RULE_PARTS, bundled_rules
from rdfkbc.rdf.bundled import bundled_triples
from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.terms import Term, short_name
from rdfkbc.rdf.vocabulary import BLANK, KBC, TRIPLE_ROLES
from rdfkbc.sources.loaded import NUMBER, statements
from rdfkbc.sources.periods import MALFORMED
from rdfkbc.tables import Tables, one_of, quote, within


@cache
def _known_terms() -> frozenset[Term]:
    defined = {subject for subject, _, _ in bundled_triples("ontologies", "kbc.ttl")}
    return frozenset(defined | {rule.name for rule in bundled_rules()} | LIST_RULE_NAMES)


def check_vocabulary(tables: Tables, table: str, path: str) -> None:
    for term, subject in tables.rows(
        f"""SELECT term, s FROM (SELECT s, unnest([s, p, o]) AS term FROM {table})
            WHERE {within("term", KBC)} AND term NOT IN {one_of(_known_terms())}
            ORDER BY ALL LIMIT 1"""
    ):
        close = get_close_matches(short_name(term), sorted(map(short_name, _known_terms())), n=1)
        remedy = f"Did you mean kbc:{close[0]}?" if close else "Put terms of your own in a namespace of your own."
        where = "" if subject == term or subject in BLANK else f", used on {subject},"
        raise KbcError(f"{path}: {abbreviate(term)}{where} is not in the kbc: vocabulary. {remedy}")


def check_periods(tables: Tables, table: str, path: str) -> None:
    for link, value in tables.rows(f"SELECT p, o FROM {table} WHERE {MALFORMED} ORDER BY ALL LIMIT 1"):
        remedy = "true or false" if link == KBC.ended else 'a date with its datatype, such as "2015"^^xsd:gYear'
        raise KbcError(f"{path}: {abbreviate(link)} has the value {short_name(value)!r}. Write {remedy}.")


def check_candidates(tables: Tables, table: str, path: str) -> None:
    amounts = f"FROM {table} WHERE p IN {one_of([KBC.confidence, KBC.weight])}"
    # Rules have weights too, and exported evidence has confidences.
    others = f"SELECT s FROM {table} WHERE p IN {one_of([*RULE_PARTS, KBC.occurrence])} OR o = {quote(KBC.Rule)}"
    tables.create("amounts", f"FROM ({amounts}) ANTI JOIN ({others}) USING (s)")
    problems = {
        f"FROM amounts WHERE p = {quote(KBC.confidence)} AND NOT coalesce({NUMBER} BETWEEN 0 AND 1, false)": (
            "is not a probability. Write a number from 0 to 1"
        ),
        f"FROM amounts WHERE NOT coalesce(abs({NUMBER}) <= {MAX_WEIGHT}, false)": (
            f"is not a number within ±{MAX_WEIGHT:,.0f}. Write the statement's log-odds"
        ),
        "FROM amounts QUALIFY count(*) OVER (PARTITION BY s) > 1": "is not its only confidence or weight. Keep one",
        f"""FROM amounts ANTI JOIN (FROM ({statements(table)})
            WHERE parts = 3 AND subject[1] = '<' AND predicate[1] = '<' AND object IS NOT NULL) USING (s)""": (
            f"belongs to no statement. Give the node one each of {', '.join(map(abbreviate, TRIPLE_ROLES))}"
        ),
    }
    for query, problem in problems.items():
        for _, subject, predicate, value in tables.rows(f"{query} ORDER BY ALL LIMIT 1"):
            node = "a blank node" if subject in BLANK else subject
            raise KbcError(f"{path}: the {abbreviate(predicate)} {short_name(value)} of {node} {problem}.")
