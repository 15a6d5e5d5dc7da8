"""The qualifiers "start time" and "end time" of Wikidata's statements, as periods."""

from collections.abc import Iterator
from typing import Any

from rdfkbc.evidence.periods import Period
from rdfkbc.logic.atoms import add_certain
from rdfkbc.rdf.terms import Term, Triple, is_literal, value_of
from rdfkbc.rdf.vocabulary import Namespace
from rdfkbc.sources.periods import period_triples
from rdfkbc.sources.wikidata_dates import date_of_json, date_of_rdf, is_midnight
from rdfkbc.sources.wikidata_properties import DIRECT, WIKIBASE
from rdfkbc.tables import Tables, quote

_START, _END = "P580", "P582"
_CLAIM, _STATEMENT, _QUALIFIER, _FULL_QUALIFIER = (
    Namespace(f"http://www.wikidata.org/prop/{kind}") for kind in ("", "statement/", "qualifier/", "qualifier/value/")
)


def add_periods_of_rdf(tables: Tables) -> None:
    """From the statement nodes of a full export, while `loaded` still has them."""

    def about(link: Term, node: str, value: str) -> str:
        return f"(SELECT s AS {node}, o AS {value} FROM loaded WHERE p = {quote(link)})"

    def qualifier(name: str) -> str:
        return f"""(SELECT node, min([time, precision]) AS {name} FROM {about(_QUALIFIER[name], "node", "time")}
                    LEFT JOIN (FROM {about(_FULL_QUALIFIER[name], "node", "whole")}
                               JOIN {about(WIKIBASE.timeValue, "whole", "time")} USING (whole)
                               JOIN {about(WIKIBASE.timePrecision, "whole", "precision")} USING (whole))
                    USING (node, time) GROUP BY node)"""

    rows = tables.rows(
        f"""SELECT claim.s, replace(claim.p, {quote(_CLAIM.opening)}, {quote(DIRECT.opening)}), value.o,
                   {_START}, {_END}
            FROM {qualifier(_START)} FULL JOIN {qualifier(_END)} USING (node)
            JOIN loaded claim ON claim.o = node JOIN loaded value ON value.s = node
            WHERE value.p = replace(claim.p, {quote(_CLAIM.opening)}, {quote(_STATEMENT.opening)}) AND node NOT IN (
                SELECT s FROM loaded WHERE o = {quote(WIKIBASE.DeprecatedRank)})"""
    )
    periods = (((s, p, o), Period(_of_rdf(start), _of_rdf(end), bool(end))) for s, p, o, start, end in rows)
    add_certain(tables, "loaded", (triple for each in periods for triple in period_triples(*each)))


def _of_rdf(qualifier: tuple[Term, Term | None] | None) -> Term | None:
    """An "unknown value" is no literal."""
    if not qualifier or not is_literal(qualifier[0]) or not is_midnight(text := value_of(qualifier[0])):
        return None
    precision = value_of(qualifier[1] or '""')
    return date_of_rdf(text, int(precision) if precision.isdecimal() else None, None, is_exclusive=False)


def period_of_json(fact: Triple, statement: dict[str, Any]) -> Iterator[Triple]:
    """Dumps and the Action API key the qualifiers by property, and the REST API lists them."""
    qualifiers = statement.get("qualifiers") or {}
    if isinstance(qualifiers, dict):
        snaks = ((name, each[0]) for name, each in qualifiers.items())
        values = {name: each.get("datavalue", {}).get("value") for name, each in snaks if each["snaktype"] != "novalue"}
    else:
        known = (each for each in qualifiers if each["value"]["type"] != "novalue")
        values = {each["property"]["id"]: each["value"].get("content") for each in known}
    if _START in values or _END in values:
        yield from period_triples(
            fact, Period(_of_json(values.get(_START)), _of_json(values.get(_END)), _END in values)
        )


def _of_json(value: dict[str, Any] | None) -> Term | None:
    if not value:
        return None
    return date_of_json(value["time"], int(value["precision"]), value.get("calendarmodel"), is_exclusive=False)
