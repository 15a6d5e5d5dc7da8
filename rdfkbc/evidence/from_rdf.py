"""Readings from the evidence graph, whoever wrote it. As in the rules, what lacks one of its triples is not there.

DuckDB gathers the triples of each node into a row, and turns the links between nodes into indices.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from rdfkbc.documents.document import Document
from rdfkbc.evidence.reading import (
    QUALIFIERS,
    Claim,
    Meaning,
    Mention,
    Modality,
    Occurrence,
    Reading,
    Referent,
    Sentence,
    Source,
    Tag,
    head_of,
    name_of,
    pattern_of,
    tokens_of,
)
from rdfkbc.rdf.datatypes import TIME_TYPES
from rdfkbc.rdf.terms import Term, datatype_of, is_literal, value_of
from rdfkbc.rdf.vocabulary import KBC, PROV, RDF
from rdfkbc.tables import Tables, one_of, quote

Rows = list[Any]

_MODALITIES = {None: Modality.ASSERTED} | {KBC[modality]: modality for modality in Modality}
_new = tuple.__new__  # a third of the time that a named tuple's constructor takes


def read_evidence(
    tables: Tables,
    quads: str,
    documents: Mapping[Term, Document],
    sentences: Sequence[tuple[Sentence, ...]],
    is_known: Callable[[Term], bool],
) -> list[Reading]:
    """From a query for quads, for each document by the name of its graph. An entity that is not known is new."""
    numbered = ((graph, str(number)) for number, graph in enumerate(documents))
    tables.create_from_rows("graphs", "g VARCHAR, document INTEGER", numbered)
    tables.run(f"CREATE OR REPLACE VIEW graph_triples AS SELECT document, s, p, o FROM ({quads}) JOIN graphs USING (g)")
    _create_mentions(tables)
    _create_occurrences(tables)
    priors, patterns, qualifiers = _priors(tables), cache(pattern_of), cache(_qualifiers)
    kinds = (_by_document(tables, query, len(documents)) for query in (_MENTIONS, _OCCURRENCES, _CLAIMS, _TAGS))
    readings = []
    for document, parsed, mentions, occurrences, claims, tags in zip(
        documents.values(), sentences, *kinds, strict=True
    ):
        if not parsed:
            readings.append(Reading(document, (), (), (), ()))
            continue
        pairs = [
            _new(Occurrence, (left, right, patterns(pattern), _MODALITIES[modality], claimed_only, qualifiers(lines)))
            for _, left, right, pattern, modality, claimed_only, lines in occurrences
        ]
        readings.append(
            Reading(
                document,
                parsed,
                *_mentions(mentions, document.text, parsed, priors, is_known),
                tuple(pairs),
                tuple(Claim(*row[1:]) for row in claims),
                tuple(Tag((start, end), *rest) for _, start, end, *rest in tags),
            )
        )
    for table in ("graph_mentions", "graph_occurrences"):
        tables.run(f"DROP TABLE {table}")
    return readings


def _nodes(**columns: Term) -> str:
    """A query with a row for each subject, and a column for each of these predicates."""
    values = ", ".join(f'min(o) FILTER (p = {quote(term)}) AS "{name}"' for name, term in columns.items())
    return f"SELECT document, s, {values} FROM graph_triples WHERE p IN {one_of(columns.values())} GROUP BY ALL"


def _number(column: str, kind: str = "DOUBLE") -> str:
    return f"""split_part({column}, '"', 2)::{kind}"""


_OFFSETS = f"{_number('start', 'INTEGER')} AS start, {_number('stop', 'INTEGER')} AS stop"


def _create_mentions(tables: Tables) -> None:
    nodes = _nodes(
        start=KBC.start,
        stop=KBC.end,
        referent=KBC.corefersWith,
        found_by=KBC.foundBy,
        label=KBC.entityLabel,
        belief=KBC.belief,
        name=KBC.fullName,
        referent_label=KBC.referentLabel,
    )
    # No term holds a line break, and a string is fetched much sooner than a list.
    meanings = f"""SELECT document, s, string_agg(o, chr(10) ORDER BY o) AS meanings
                   FROM graph_triples WHERE p = {quote(KBC.means)} GROUP BY ALL"""
    tables.create(
        "graph_mentions",
        f"""SELECT *, row_number() OVER (PARTITION BY document ORDER BY start, stop, s) - 1 AS place
            FROM (SELECT * REPLACE ({_OFFSETS}, coalesce(referent, s) AS referent, {_number("belief")} AS belief)
                  FROM ({nodes}) JOIN ({meanings}) USING (document, s) WHERE start IS NOT NULL)""",
    )


def _create_occurrences(tables: Tables) -> None:
    nodes = _nodes(one=KBC.left, other=KBC.right, modality=KBC.modality, claimed=KBC.claimedOnly)
    patterns = (
        f"SELECT document, o AS s, min(s) AS pattern FROM graph_triples WHERE p = {quote(KBC.occurs)} GROUP BY ALL"
    )
    qualifiers = f"""SELECT document, s, string_agg(p || ' ' || o, chr(10) ORDER BY p, o) AS qualifiers
                     FROM graph_triples WHERE p IN {one_of(QUALIFIERS)} GROUP BY ALL"""
    tables.create(
        "graph_occurrences",
        f"""SELECT document, nodes.s, a.place AS one, b.place AS other, pattern, modality, qualifiers,
                   coalesce(starts_with(claimed, '"true"'), false) AS claimed_only,
                   row_number() OVER (PARTITION BY document ORDER BY a.place, b.place) - 1 AS place
            FROM ({nodes}) nodes JOIN ({patterns}) USING (document, s) LEFT JOIN ({qualifiers}) USING (document, s)
                 JOIN (SELECT document, s AS one, place FROM graph_mentions) a USING (document, one)
                 JOIN (SELECT document, s AS other, place FROM graph_mentions) b USING (document, other)""",
    )


_MENTIONS = """SELECT document, start, stop, s, referent, meanings, found_by, label, belief, name, referent_label
               FROM graph_mentions ORDER BY document, place"""
_OCCURRENCES = """SELECT document, one, other, pattern, modality, claimed_only, qualifiers
                  FROM graph_occurrences ORDER BY document, place"""
_BY_EXTRACTOR = {"extractor": PROV.wasAttributedTo, "confidence": KBC.confidence}
_CLAIMS = f"""SELECT document, place, property, extractor, {_number("confidence")}
              FROM ({_nodes(occurrence=KBC.occurrence, property=KBC.forProperty, **_BY_EXTRACTOR)})
                   JOIN (SELECT document, s AS occurrence, place FROM graph_occurrences) USING (document, occurrence)
              WHERE property IS NOT NULL AND extractor IS NOT NULL ORDER BY ALL"""
_TAGS = f"""SELECT document, {_OFFSETS}, class, extractor, coalesce({_number("confidence")}, 1)
            FROM (FROM ({_nodes(**_BY_EXTRACTOR)}) WHERE extractor IS NOT NULL)
                 JOIN ({_nodes(start=KBC.start, stop=KBC.end, **{"class": KBC.forClass})}) USING (document, s)
            WHERE start IS NOT NULL ORDER BY ALL"""


def _by_document(tables: Tables, query: str, count: int) -> Iterator[Rows]:
    """The rows of each document in turn. They are sorted by their first column, its number."""
    groups = groupby(tables.stream(query), itemgetter(0))
    upcoming, rows = next(groups, (None, iter(())))
    for number in range(count):
        yield list(rows) if number == upcoming else []
        if number == upcoming:
            upcoming, rows = next(groups, (None, iter(())))


def _qualifiers(lines: str | None) -> tuple[tuple[Term, Term], ...]:
    return tuple(line.partition(" ")[::2] for line in lines.split("\n")) if lines else ()


def _priors(tables: Tables) -> dict[Term, dict[Term, float]]:
    """By mention and meaning. Weights are the logarithms of priors, up to a constant."""
    nodes = _nodes(mention=RDF.subject, meaning=RDF.object, confidence=KBC.confidence, weight=KBC.weight)
    weight = _number("weight")
    share = f"exp({weight} - max({weight}) OVER (PARTITION BY mention))"
    priors: dict[Term, dict[Term, float]] = defaultdict(dict)
    for mention, meaning, prior in tables.stream(
        f"""SELECT mention, meaning, coalesce({_number("confidence")}, {share}) AS prior FROM ({nodes})
            WHERE mention IS NOT NULL QUALIFY prior IS NOT NULL ORDER BY prior"""
    ):
        priors[mention][meaning] = prior
    return priors


def _mentions(
    rows: Rows,
    text: str,
    sentences: Sequence[Sentence],
    priors: Mapping[Term, Mapping[Term, float]],
    is_known: Callable[[Term], bool],
) -> tuple[tuple[Mention, ...], tuple[Referent, ...]]:
    """Mentions share a referent if they corefer and have the same meanings. It is named after the first of them."""
    ends = [sentence.ends[-1] for sentence in sentences[:-1]]
    mentions, referents, indices = list[Mention](), list[Referent](), dict[tuple[Term, str], int]()
    for _, start, end, term, first_mention, meanings, found_by, label, belief, name, referent_label in rows:
        span, number = (start, end), bisect_right(ends, start)
        sentence = sentences[number]
        first, stop = tokens_of(sentence, span)
        if first >= stop:  # another tool may mark what is not read, such as a footnote's number
            first = min(first, len(sentence.words) - 1)
            stop = first + 1
        head = head_of(sentence, first, stop)
        if found_by:
            source, label = _source(found_by), _word(label) if label else ""
        else:
            source, guessed = _as_found(sentence, head, meanings.partition("\n")[0], is_known)
            label = _word(label) if label else guessed
        index = indices.setdefault((first_mention, meanings), len(referents))
        if index == len(referents):
            ranked = _meanings(meanings.split("\n"), priors.get(term) or priors.get(first_mention, {}), is_known)
            name = value_of(name) if name else name_of(text, span)
            referents.append(Referent(term, name, _word(referent_label) if referent_label else label, ranked))
        belief = 1.0 if belief is None else belief
        mentions.append(_new(Mention, (span, number, first, stop, head, label, source, index, belief)))
    return tuple(mentions), tuple(referents)


def _meanings(terms: list[Term], priors: Mapping[Term, float], is_known: Callable[[Term], bool]) -> tuple[Meaning, ...]:
    if len(terms) == 1:
        return (Meaning(terms[0], 1.0, not (is_literal(terms[0]) or is_known(terms[0]))),)
    shares = [max(priors.get(term, 1 / len(terms)), 1e-4) for term in terms]
    if not math.isclose(total := sum(shares), 1, abs_tol=1e-3):  # more than rounding explains
        shares = [share / total for share in shares]
    ranked = sorted(zip(terms, shares, strict=True), key=lambda pair: -pair[1])
    return tuple(Meaning(term, share, not (is_literal(term) or is_known(term))) for term, share in ranked)


def _as_found(sentence: Sentence, head: int, meaning: Term, is_known: Callable[[Term], bool]) -> tuple[Source, str]:
    """The source and the label of a mention of which another tool gave neither."""
    if is_literal(meaning):
        return Source.VALUE, "DATE" if datatype_of(meaning) in TIME_TYPES else "NUMBER"
    label = next((label for first, stop, label in sentence.entities if first <= head < stop), "")
    source = Source.NAME if is_known(meaning) else Source.TITLE
    return source | Source.ENTITY if label else source, label


_word = cache(value_of)


@cache
def _source(reasons: Term) -> Source:
    return Source(sum({Source[name.upper()].value for name in value_of(reasons).split()}))
