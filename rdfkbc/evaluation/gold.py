"""Reads the gold, and scores a store against it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from rdfkbc.documents import Document, read_documents
from rdfkbc.errors import KbcError
from rdfkbc.evaluation.agreement import Agreement
from rdfkbc.evaluation.by_document import evaluate_documents
from rdfkbc.evaluation.by_triple import evaluate_triples
from rdfkbc.evaluation.scores import Evaluation
from rdfkbc.files import kind_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.logic.atoms import Origin
from rdfkbc.rdf.terms import Triple, literal
from rdfkbc.rdf.vocabulary import RDFS
from rdfkbc.results.formats import FactStatus
from rdfkbc.results.selection import Filter, Selection
from rdfkbc.sources.canonical import make_canonical
from rdfkbc.sources.cells import read_cells
from rdfkbc.sources.column_terms import resolve_columns
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.sources.loading import read_triples
from rdfkbc.sources.log import ReadLog
from rdfkbc.store.documents import stored_documents
from rdfkbc.store.layout import Part
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, scratch_tables

_GOLD = -1
"""An origin that no loaded triple has."""


def gold_documents(path: Path) -> list[Document]:
    """Nothing if the file is of a kind that holds triples."""
    if kind_of(path) not in ("jsonl", "ndjson") and not path.is_dir():
        return []
    documents = sorted(read_documents([path]), key=lambda document: document.id)
    if not any(document.facts for document in documents):
        raise KbcError(
            f'{path}: no document here has labelled "facts". Give annotated documents, or a file of triples.'
        )
    if repeated := [name for name, count in Counter(document.id for document in documents).items() if count > 1]:
        raise KbcError(f"{path}: two documents have the id {repeated[0]!r}. Give each an id of its own.")
    return documents


def unread(snapshot: Snapshot, documents: Iterable[Document]) -> list[Document]:
    """The documents whose text the store does not hold under their id."""
    with scratch_tables() as tables:
        stored = _stored(snapshot, tables)
    return [each for each in documents if each.id not in stored or stored[each.id].text != each.text]


def evaluate(snapshot: Snapshot, path: Path, documents: Sequence[Document]) -> Evaluation:
    """Against the gold documents of that path, or if there are none, against its triples."""
    manifest = snapshot.manifest
    with scratch_tables() as tables:
        tables.run(f"CREATE VIEW sources AS {read_part(snapshot.generation, Part.SOURCES)}")
        create_loaded(tables, manifest)
        loaded = tables.stream(f"SELECT s, p, o FROM loaded WHERE origin >= {Origin.SEED}")
        knowledge = Knowledge.build(loaded, [], manifest.settings.language)
        facts = Selection(snapshot, tables, Filter(tuple(FactStatus))).facts()
        if documents:
            evaluation = evaluate_documents(documents, facts, Agreement(knowledge, {}))
            warnings = _trained_on(documents, _stored(snapshot, tables).values())
        else:
            gold = Knowledge.build(_gold_triples(snapshot, tables, path), [], manifest.settings.language)
            if not gold.facts:
                raise KbcError(f"{path}: holds no facts to compare with, only names or axioms.")
            agreement = Agreement(knowledge, gold.names)
            evaluation, warnings = evaluate_triples(gold.facts, facts, knowledge.facts, agreement), []
    if manifest.out_of_date:
        warnings.append("These results are out of date: run `rdfkbc reason`.")
    return replace(evaluation, warnings=(*warnings, *evaluation.warnings))


def _stored(snapshot: Snapshot, tables: Tables) -> dict[str, Document]:
    tables.run(f"CREATE VIEW documents AS {read_part(snapshot.generation, Part.DOCUMENTS)}")
    return stored_documents(tables)


def _trained_on(gold: Sequence[Document], stored: Iterable[Document]) -> list[str]:
    taught = {document.text for document in stored if document.is_labelled}
    count = sum(document.text in taught for document in gold)
    warning = (
        f"{count:,} of the {len(gold):,} gold documents were extracted with labels, which were trained on, so these "
        "scores say little about new text. Keep the gold out of the store: `evaluate` reads it without its labels."
    )
    return [warning] if count else []


def _gold_triples(snapshot: Snapshot, tables: Tables, path: Path) -> list[Triple]:
    """Read as `load` would, so that a table's names, dates and numbers mean the same. Names come along."""
    manifest = snapshot.manifest
    log = ReadLog()
    tables.create_from_rows("gold", TRIPLE_COLUMNS, read_triples(path, manifest.settings.base, log))
    make_canonical(tables, "gold", path)
    tables.run(f"INSERT INTO loaded SELECT s, p, o, {_GOLD}, NULL FROM gold")
    namespaces = [*log.prefixes.items(), *manifest.namespaces]
    resolve_columns(tables, namespaces, manifest.settings.base)
    names = read_cells(tables, namespaces, manifest)
    for (problem,) in tables.rows("SELECT problem FROM unusable ORDER BY ALL LIMIT 1"):
        raise KbcError(f"{path}: {problem}.")
    triples = tables.rows(f"SELECT DISTINCT s, p, o FROM loaded WHERE origin = {_GOLD}")
    return [*triples, *((thing, RDFS.label, literal(name)) for thing, name in names.items())]
