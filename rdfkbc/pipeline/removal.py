"""`remove`: retracting documents and loaded files."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import document_key
from rdfkbc.pipeline.filing import Locator
from rdfkbc.rdf.terms import literal
from rdfkbc.rdf.vocabulary import KBC, PROV, TRIPLE_ROLES
from rdfkbc.review.journal import Journal
from rdfkbc.sources.loaded import sort_by_origin
from rdfkbc.sources.loading import places_of
from rdfkbc.store.answers import Answers
from rdfkbc.store.documents import document_triples, stored_documents, stored_ids, text_counts
from rdfkbc.store.layout import Part, document_graph, source_graph
from rdfkbc.store.manifest import ModelKind, Source
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import QUAD_COLUMNS, quote


def remove(transaction: Transaction, names: list[str], root: Path) -> list[str]:
    """A name is a document's id, a file or folder that was read, a kind of model or an LLM. Returns what to say."""
    tables, manifest = transaction.tables, transaction.manifest
    ids, locator = stored_ids(tables), Locator(root)
    removed, removed_sources = set[str](), list[Source]()
    for name in names:
        documents = {name} & ids or {each for each in ids if name.endswith("/") and each.startswith(name)}
        places = set(places_of(Path(name), root))
        sources = [source for source in manifest.sources if places & {source.path, source.relative_path}]
        # From another folder, the name that `status` shows will do if only one file has it.
        sources = sources or [source for source in manifest.sources if source.name == name]
        if len(sources) > 1:
            raise KbcError(f"{name}: could be {' or '.join(source.path for source in sources)}. Give the whole path.")
        if not documents and not sources and name in manifest.models:
            transaction.models.remove(ModelKind(name))
            continue
        if not documents and not sources and name in manifest.llms:
            continue
        if name not in ids:
            documents |= locator.ids_at(name, transaction.origins) & ids
        if not documents and not sources:
            raise KbcError(
                f"{name}: is neither a document's id nor a file that was read or a trained model. `rdfkbc status` lists"
                " the loaded files, and `rdfkbc query 'SELECT ?id { GRAPH ?g { ?g kbc:id ?id } }'` the ids."
            )
        removed |= documents
        removed_sources += sources

    retract(transaction, removed, removed_sources)
    for name in set(manifest.llms).intersection(names) - ids:
        _forget_answers(transaction, name)
    if manifest.models:
        transaction.models.count_removed(stored_documents(tables).values())
    sort_by_origin(tables)
    manifest.counts |= text_counts(tables)
    return lasting_decisions(transaction, ids - stored_ids(tables))


def retract(transaction: Transaction, ids: Collection[str], sources: Collection[Source] = ()) -> None:
    """Take documents and loaded files out of the store. The next `reason` erases their text."""
    tables, manifest = transaction.tables, transaction.manifest
    graphs = {*map(document_graph, ids), *(source_graph(source.path) for source in sources)}
    tables.create_from_rows("retracted", "g VARCHAR", ((graph,) for graph in graphs))
    loaded_with_them = f"SELECT g FROM documents WHERE p = {quote(KBC.loadedFrom)} AND o IN (FROM retracted)"
    tables.run(f"INSERT INTO retracted {loaded_with_them}")
    for part in (Part.SOURCES, Part.DOCUMENTS, Part.CONTEXT):
        transaction.replace(part, f"FROM {part} ANTI JOIN retracted USING (g)")
    manifest.sources = [source for source in manifest.sources if source not in sources]
    manifest.out_of_date = manifest.erasure_due = True
    transaction.origins.forget(ids)


def _forget_answers(transaction: Transaction, llm: str) -> None:
    """Its claims leave the documents, which the next `reason` reads again."""
    tables, manifest = transaction.tables, transaction.manifest
    findings = (
        (document_graph(document.id), *triple)
        for document in stored_documents(tables).values()
        if (others := tuple(each for each in document.findings if each.extractor != llm))
        for triple in document_triples(replace(document, findings=others))
        if triple[1] == KBC.findings
    )
    tables.create_from_rows("other_findings", QUAD_COLUMNS, findings)
    rest = f"FROM documents WHERE p != {quote(KBC.findings)}"
    transaction.replace(Part.DOCUMENTS, f"{rest} UNION ALL FROM other_findings")
    Answers(transaction.root).remove(llm)
    manifest.llms.remove(llm)
    manifest.extractor = ""


def lasting_decisions(transaction: Transaction, ids: Iterable[str]) -> list[str]:
    """What to tell the user about the decisions that were made on some documents, since they outlast them."""
    if not (ids := set(ids)) or not (decisions := Journal(transaction.root).decisions()):
        return []
    tables = transaction.tables
    tables.create_from_rows("leaving", "o VARCHAR", ((document_graph(each),) for each in ids))
    roles = (f"any_value(o) FILTER (p = {quote(role)})" for role in TRIPLE_ROLES)
    stated = f"SELECT s FROM results SEMI JOIN leaving USING (o) WHERE p = {quote(PROV.wasDerivedFrom)}"
    facts = set(tables.stream(f"SELECT {', '.join(roles)} FROM results WHERE s IN ({stated}) GROUP BY s"))
    keys, names = set(map(document_key, ids)), set(map(literal, ids))
    lasting = [
        f"  {decision}"
        for decision in decisions
        if decision.triple in facts
        or (decision.namesake and decision.triple[2] in names)
        or any(keys.intersection(occurrence.split(":")) for occurrence in decision.occurrences)
    ]
    advice = "These decisions outlast their documents, with their facts and names. `rdfkbc review undo ID` drops one:"
    return [advice, *lasting] if lasting else []
