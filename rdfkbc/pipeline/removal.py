"""`remove`: retracting documents and loaded files."""

from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import value_of
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.sources.loaded import sort_by_origin
from rdfkbc.sources.loading import places_of
from rdfkbc.store.documents import stored_documents, text_counts
from rdfkbc.store.layout import Part, document_graph, source_graph
from rdfkbc.store.manifest import ModelKind
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import quote


def remove(transaction: Transaction, names: list[str], root: Path) -> None:
    """A name is a document's id, a loaded file, a kind of model, or with a closing slash a folder of documents."""
    tables, manifest = transaction.tables, transaction.manifest
    ids = {value_of(term) for (term,) in tables.stream(f"SELECT o FROM documents WHERE p = {quote(KBC.id)}")}
    graphs = set()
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
        elif not documents and not sources:
            raise KbcError(
                f"{name}: is neither a document's id nor a loaded file or a trained model. `rdfkbc status` lists those,"
                " and `rdfkbc query 'SELECT ?id { GRAPH ?g { ?g kbc:id ?id } }'` the ids."
            )
        graphs |= {*map(document_graph, documents), *(source_graph(source.path) for source in sources)}

    tables.create_from_rows("retracted", "g VARCHAR", ((graph,) for graph in graphs))
    loaded_with_them = f"SELECT g FROM documents WHERE p = {quote(KBC.loadedFrom)} AND o IN (FROM retracted)"
    tables.run(f"INSERT INTO retracted {loaded_with_them}")
    for part in (Part.SOURCES, Part.DOCUMENTS, Part.CONTEXT):
        transaction.replace(part, f"FROM {part} ANTI JOIN retracted USING (g)")
    manifest.sources = [source for source in manifest.sources if source_graph(source.path) not in graphs]
    manifest.out_of_date = manifest.erasure_due = True
    if manifest.models:
        transaction.models.count_removed(stored_documents(tables).values())
    sort_by_origin(tables)
    manifest.counts |= text_counts(tables)
