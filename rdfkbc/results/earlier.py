"""Earlier results to compare with, as the table `earlier(g, s, p, o)`: those before the last `reason`, or an export."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, open_bytes, read_text, split_table
from rdfkbc.rdf.terms import Term, Triple, iri, literal, node_of, value_of
from rdfkbc.rdf.vocabulary import KBC, NAME_PROPERTIES, OWL, RDF, RDFS, XSD
from rdfkbc.results.changes import IS_FACT, IS_PROVENANCE
from rdfkbc.results.export import from_cell
from rdfkbc.results.formats import ExportFormat, FactStatus, Listed
from rdfkbc.results.selection import Selection
from rdfkbc.store.layout import EARLIER, ResultGraph, ResultNames
from rdfkbc.store.parts import read_quads
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import QUAD_COLUMNS, Tables, one_of, quote

_PARTS = ("subject", "predicate", "object")
_REMEDY = "Give a file that `rdfkbc export` wrote."


class Sides(NamedTuple):
    """Queries for quads, the earlier and then the later ones."""

    described: tuple[str, str]
    """For the list of changes."""
    stored: tuple[str, str]
    """For an update: what a triple store holds of such an export."""


def sides(snapshot: Snapshot, selection: Selection, since: Path | None) -> Sides:
    tables, names, both = selection.tables, snapshot.names, ("FROM earlier", "FROM results")
    if since is None:
        if not (file := snapshot.generation / EARLIER).exists():
            raise KbcError(
                f"{snapshot.generation.parent}: the last `reason` was that of an older rdfkbc, which kept no changes."
                " Compare with an export by `--since FILE`."
            )
        tables.create("earlier", read_quads(file))
        return Sides(both, both)
    if (kind := kind_of(since)) not in list(ExportFormat):
        raise KbcError(f"{since}: its extension is none of {', '.join(ExportFormat)}. {_REMEDY}")
    if kind in (ExportFormat.CSV, ExportFormat.JSONL):
        _create_earlier(tables, _table_quads(since, selection, names))
        # Such a file does not tell what else the store holds, so only the names of new entities go along.
        accepted = f"g IN {one_of(map(names.graph, (ResultGraph.FACTS, ResultGraph.PREDICTED)))}"
        entities = f"g = {quote(names.graph(ResultGraph.ENTITIES))} AND s NOT IN (SELECT unnest([s, o]) FROM earlier)"
        return Sides(both, (f"FROM earlier WHERE {accepted}", f"FROM results WHERE {accepted} OR {entities}"))
    _create_earlier(tables, _rdf_quads(since))
    if kind in (ExportFormat.NT, ExportFormat.TTL):
        return _sides_of_triples(selection, names)
    if tables.count(f"SELECT count(*) > 0 AND NOT bool_or({IS_PROVENANCE} OR {IS_FACT}) FROM earlier"):
        raise KbcError(f"{since}: it has none of the result graphs. {_REMEDY}")
    return Sides(both, both)


def _create_earlier(tables: Tables, quads: Iterable[tuple[Term, ...]]) -> None:
    with tables.spooled(QUAD_COLUMNS, quads) as rows:
        tables.create("earlier", f"SELECT DISTINCT coalesce(g, '') AS g, s, p, o {rows}")


def _sides_of_triples(selection: Selection, names: ResultNames) -> Sides:
    """Such an export has only the new facts, among names, types, former IRIs and predictions' marks."""
    tables = selection.tables
    tables.create("exported", selection.triples())
    is_shift = f"p = {quote(KBC.confidence)} AND s IN (SELECT s FROM earlier INTERSECT SELECT s FROM exported)"
    stored = f"FROM earlier WHERE NOT ({is_shift})", f"FROM exported WHERE NOT ({is_shift})"
    labels = dict(tables.rows(f"SELECT s, min(o) FROM earlier WHERE p = {quote(RDFS.label)} GROUP BY s"))
    labels = dict(tables.rows(f"SELECT s, o FROM provenance WHERE p = {quote(KBC.displayName)}")) | labels
    stated = f"SELECT s, p, o FROM results WHERE g = {quote(names.graph(ResultGraph.FACTS))}"
    is_named = f"s IN (SELECT s FROM earlier WHERE p = {quote(RDFS.label)})"
    is_minted = f"starts_with(s, {quote(f'<{names.base}')})"  # what only a table names is exported without a name
    is_type = f"p = {quote(RDF.type)} AND ({is_named} OR {is_minted})"
    is_former = f"p = {quote(OWL.sameAs)} AND {is_minted} AND NOT {is_named}"
    facts = tables.rows(
        f"""SELECT s, p, o FROM earlier
            WHERE p NOT IN {one_of(NAME_PROPERTIES)}
            AND s NOT IN (SELECT s FROM earlier WHERE o = {quote(RDF.Statement)})
            AND (NOT ({is_type} OR {is_former}) OR (s, p, o) IN ({stated}))"""
    )
    quads = (
        quad
        for fact in facts
        for quad in _described(names, fact, KBC.Accepted, None, (labels.get(term) for term in fact))
    )
    tables.create_from_rows("earlier_facts", QUAD_COLUMNS, quads)
    return Sides(("SELECT DISTINCT * FROM earlier_facts", f"FROM results WHERE o <> {quote(KBC.Known)}"), stored)


def _rdf_quads(path: Path) -> Iterator[tuple[Term, ...]]:
    with open_bytes(path) as stream:
        try:
            for quad in ox.parse(stream, ox.RdfFormat.from_extension(kind_of(path))):
                graph = "" if isinstance(quad.graph_name, ox.DefaultGraph) else str(quad.graph_name)
                if not all(isinstance(term, ox.NamedNode | ox.Literal) for term in quad.triple):
                    raise KbcError(f"{path}: it has a blank node or a triple term, as no export does. {_REMEDY}")
                yield graph, str(quad.subject), str(quad.predicate), str(quad.object)
        except SyntaxError as error:
            raise KbcError(f"{path}: cannot be read: {error.args[0]}. {_REMEDY}") from error


def _table_quads(path: Path, selection: Selection, names: ResultNames) -> Iterator[tuple[Term, ...]]:
    # A spreadsheet respells values, but not the id of a fact that is still on record.
    by_id = f"SELECT s, o FROM provenance WHERE p = {quote(RDF.object)} AND o[1] = '\"'"
    values = {value_of(name): value for name, value in selection.tables.stream(by_id)}
    for line, row in _rows(path):
        try:
            row = json.loads(row) if isinstance(row, str) else row
            triple = (
                _checked(iri(row["subject"])),
                _checked(iri(row["predicate"])),
                values.get(row.get("id")) or _object(row),
            )
            status = KBC[FactStatus(row["status"].lower().replace(Listed.UNASSERTED, Listed.REJECTED)).title()]
            confidence = float(str(row["confidence"]).replace(",", ".")) if row.get("confidence") else None
            labels = [row.get(f"{part}_label") and literal(row[f"{part}_label"]) for part in _PARTS]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise KbcError(f"{path}, line {line}: it is no exported fact ({error!r:.100}). {_REMEDY}") from error
        yield from _described(names, triple, status, confidence, labels)
        if status == KBC.Accepted:
            is_predicted = row.get("predicted") or row.get("predicted_by")
            yield names.graph(ResultGraph.PREDICTED if is_predicted else ResultGraph.FACTS), *triple


def _rows(path: Path) -> Iterator[tuple[int, Any]]:
    text = read_text(path)
    if kind_of(path) == ExportFormat.CSV:
        return split_table(path, text, required=(*_PARTS, "datatype", "status"))
    return (pair for pair in enumerate(text.split("\n"), start=1) if pair[1].strip())


def _object(row: Mapping[str, Any]) -> Term:
    text = from_cell(row["object"]) if "id" in row else row["object"]
    if row.get("language"):
        return _checked(f"{literal(text)}@{row['language']}")
    return _checked(literal(text, iri(row["datatype"])) if row.get("datatype") else iri(text))


def _checked(term: Term) -> Term:
    """It may end up in an update, where a stray bracket would be syntax."""
    if str(node_of(term)) != term:
        raise ValueError(f"{term} is no term")
    return term


def _described(
    names: ResultNames, triple: Triple, status: Term, confidence: float | None, labels: Iterable[Term | None]
) -> Iterator[tuple[Term, ...]]:
    graph, node = names.graph(ResultGraph.PROVENANCE), names.statement(triple)
    yield from ((graph, node, RDF.type, RDF.Statement), (graph, node, KBC.status, status))
    if confidence is not None:
        yield graph, node, KBC.confidence, literal(str(confidence), XSD.decimal)
    for part, term, label in zip(_PARTS, triple, labels, strict=True):
        yield graph, node, RDF[part], term
        if label and term[0] == "<":
            yield graph, term, KBC.displayName, label
