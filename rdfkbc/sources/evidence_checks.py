"""What `load` refuses in evidence. These read the tables that `evidence.py` makes of one file."""

from collections.abc import Mapping

from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import QUALIFIERS, Modality, Source
from rdfkbc.logic.rules import MAX_WEIGHT
from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.terms import Term, is_literal, value_of
from rdfkbc.rdf.vocabulary import BLANK, KBC, PROV, RDF
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.tables import Tables, one_of, quote

_SINGLE = (
    *(KBC.text, KBC.id, KBC.labels, KBC.document, KBC.start, KBC.end),
    *(KBC.left, KBC.right, KBC.occurrence, *QUALIFIERS),
)
_IRIS = (KBC.document, KBC.left, KBC.right, KBC.occurs, KBC.corefersWith, KBC.forProperty, KBC.forClass)
_SHOWN_CHARACTERS = 60


def check_values(tables: Tables, path: str) -> None:
    def having(*predicates: Term) -> str:
        return f"SELECT s, p, o FROM parsed WHERE p IN {one_of(predicates)}"

    modalities = [KBC[modality] for modality in Modality]
    reasons = [str(reason.name).lower() for reason in Source]
    _refuse(
        tables,
        path,
        {
            f"{having(*_SINGLE)} QUALIFY count(*) OVER (PARTITION BY s, p) > 1": "{0} has more than one {1}. Keep one",
            f"{having(KBC.text, KBC.id, KBC.speaker)} AND o[1] <> '\"'": "the {1} of {0} is {2}. Write a string",
            f"{having(*_IRIS, PROV.wasAttributedTo)} AND o[1] = '\"'": "the {1} of {0} is {2}. Write an IRI",
            f"""{having(KBC.start, KBC.end)} AND NOT regexp_matches(o, '^"[0-9]{{1,15}}"')""": (
                "the {1} of {0} is {2}. Write an offset in the text, a whole number from 0"
            ),
            f"{having(KBC.confidence, KBC.belief)} AND NOT coalesce({NUMBER} BETWEEN 0 AND 1, false)": (
                "the {1} of {0} is {2}. Write a number from 0 to 1"
            ),
            f"""{having(KBC.weight)} AND NOT coalesce(abs({NUMBER}) <= {MAX_WEIGHT}, false)
                AND s IN (SELECT s FROM parsed WHERE p = {quote(RDF.subject)})""": (
                f"the {{1}} of {{0}} is {{2}}. Write a number within ±{MAX_WEIGHT:,.0f}"
            ),
            f"{having(KBC.modality)} AND o NOT IN {one_of(modalities)}": (
                f"the {{1}} of {{0}} is {{2}}. Choose one of {', '.join(map(abbreviate, modalities))}"
            ),
            f"""{having(KBC.foundBy)} AND NOT regexp_full_match(o, '"(({"|".join(reasons)})( |\\b))*"')""": (
                f"the {{1}} of {{0}} is {{2}}. Leave it out, or list some of {' '.join(reasons)}"
            ),
        },
    )


def check_documents(tables: Tables, path: str) -> None:
    twice = "SELECT min(node), max(node), id FROM file_documents GROUP BY id HAVING count(*) > 1"
    _refuse(tables, path, {twice: "{0} and {1} have the same kbc:id, {2}. Give each document its own"})


def check_spans(tables: Tables, path: str) -> None:
    _refuse(
        tables,
        path,
        {
            "SELECT node FROM file_spans WHERE start IS NULL OR stop IS NULL": (
                "{0} lacks an offset. Give it both kbc:start and kbc:end"
            ),
            "SELECT node FROM file_spans WHERE document IS NULL": (
                "{0} has offsets, but no document. Link it to one with kbc:document"
            ),
            "SELECT node, document FROM file_spans WHERE g IS NULL": (
                "{1}, the document of {0}, has no kbc:text in this file. Add the text, or delete its mentions too"
            ),
            "SELECT node, first, last, id, size FROM file_spans WHERE NOT (first < last AND last <= size)": (
                "{0} runs from {1} to {2}, which is no part of the {4} characters of the document {3}."
                " Count code points from 0, and leave out the end"
            ),
        },
    )


def check_links(tables: Tables, path: str) -> None:
    sides = f"""SELECT s, o, spans.g FROM parsed LEFT JOIN file_spans spans ON o = node
                WHERE p IN {one_of([KBC.left, KBC.right])}"""
    subjects = "SELECT s FROM parsed WHERE p = {}".format
    _refuse(
        tables,
        path,
        {
            f"SELECT s FROM ({sides}) GROUP BY s HAVING min(g) <> max(g)": (
                "the sides of the occurrence {0} are in different documents. Pair mentions of one document"
            ),
            f"""SELECT s, o FROM ({sides}) WHERE g IS NULL AND o IN ({subjects(quote(KBC.means))})
                AND s IN (SELECT s FROM ({sides}) WHERE g IS NOT NULL)""": (
                "{1}, a side of the occurrence {0}, has no offsets. Give it kbc:document, kbc:start and kbc:end"
            ),
            f"""{subjects(quote(KBC.occurrence))} INTERSECT {subjects(quote(KBC.forProperty))}
                EXCEPT {subjects(quote(PROV.wasAttributedTo))}""": (
                "the claim {0} does not say who made it. Name the extractor with prov:wasAttributedTo"
            ),
        },
    )


def _refuse(tables: Tables, path: str, problems: Mapping[str, str]) -> None:
    """Each query finds one kind of problem, and its first row fills in the message."""
    for query, message in problems.items():
        for row in tables.rows(f"FROM ({query}) ORDER BY ALL LIMIT 1"):
            raise KbcError(f"{path}: {message.format(*map(_shown, row))}.")


def _shown(value: Term | int) -> str:
    if isinstance(value, int):
        return str(value)
    if is_literal(value):
        return repr(value_of(value)[:_SHOWN_CHARACTERS])
    return "a blank node" if value in BLANK else abbreviate(value)
