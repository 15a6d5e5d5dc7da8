"""Loaded evidence: documents that come with their mentions and occurrences. They join the extracted ones as they are.

A file has no graphs to go by, so each node finds its document through its links, which end in `kbc:document`.
"""

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF, Namespace
from rdfkbc.sources.evidence_checks import check_documents, check_links, check_spans, check_values
from rdfkbc.sources.loaded import sort_by_origin
from rdfkbc.store.documents import stored_documents, text_counts
from rdfkbc.store.layout import Part, document_graph, source_graph
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import Tables, one_of, quote, within

_OWN = [Namespace(f"urn:rdfkbc:{kind}:") for kind in ("mention", "referent", "occurrence", "meaning", "claimed")]
_SIDES = (KBC.left, KBC.right)
_LINKS = (KBC.occurs, *_SIDES, KBC.corefersWith, KBC.occurrence, RDF.subject)
_NODE = f"if(p = {quote(KBC.occurs)}, o, s)"
"""What a triple describes."""


def stage_evidence(tables: Tables, source: Term, path: str) -> None:
    """Move a file's evidence from `parsed` to `staged_evidence`, into its documents' graphs. Other triples stay."""
    offsets = f"p = {quote(KBC.start)} AND s IN (SELECT s FROM parsed WHERE p = {quote(KBC.means)})"
    if not tables.count(f"SELECT count(*) FROM parsed WHERE p = {quote(KBC.text)} OR ({offsets})"):
        return
    check_values(tables, path)
    _find_documents(tables, path)
    _find_nodes(tables, path)
    tables.create(
        "file_evidence",
        f"""SELECT DISTINCT owner.g, if(p = {quote(KBC.occurs)}, s, owner.name) AS s, p,
                   CASE WHEN p IN {one_of(_LINKS)} THEN coalesce(target.name, o)
                        WHEN p = {quote(KBC.text)} THEN regexp_extract(o, '".*"')  -- without a language tag
                        ELSE o END AS o
            FROM parsed JOIN file_nodes owner ON {_NODE} = owner.node LEFT JOIN file_nodes target ON o = target.node
            WHERE p NOT IN {one_of([KBC.document, KBC.loadedFrom, KBC.id])}
            UNION SELECT g, g, {quote(RDF.type)}, {quote(KBC.Document)} FROM file_documents
            UNION SELECT g, g, {quote(KBC.id)}, id FROM file_documents
            UNION SELECT g, g, {quote(KBC.loadedFrom)}, {quote(source)} FROM file_documents""",
    )
    try:
        stored_documents(tables, "file_evidence")
    except (ValueError, TypeError) as error:
        raise KbcError(f"{path}: a document cannot be used: {error}. Correct its kbc:id or kbc:labels.") from error
    tables.run("INSERT INTO staged_evidence FROM file_evidence")
    # What a user left of a deleted occurrence is no seed.
    tables.run(f"DELETE FROM parsed WHERE {_NODE} IN (SELECT node FROM file_nodes) OR {within(_NODE, *_OWN)}")


def _find_documents(tables: Tables, path: str) -> None:
    """Make `file_documents`. A document without an id goes by its IRI."""
    rows = tables.stream(
        f"""SELECT s, texts.o, ids.o FROM (FROM parsed WHERE p = {quote(KBC.text)}) texts
            LEFT JOIN (FROM parsed WHERE p = {quote(KBC.id)}) ids USING (s)"""
    )
    named = ((node, value_of(name or node), len(value_of(text))) for node, text, name in rows)
    documents = ((node, literal(name), document_graph(name), str(size)) for node, name, size in named)
    tables.create_from_rows("file_documents", "node VARCHAR, id VARCHAR, g VARCHAR, size BIGINT", documents)
    check_documents(tables, path)


def _find_nodes(tables: Tables, path: str) -> None:
    """Make `file_nodes(node, g, name)`. Two tools may both write `:m1`, so each node is named after its document."""
    parts = {"document": KBC.document, "start": KBC.start, "stop": KBC.end}
    values = ", ".join(f"min(o) FILTER (p = {quote(term)}) AS {name}" for name, term in parts.items())
    tables.create(
        "file_spans",
        f"""SELECT spans.*, g, id, size, try_cast(split_part(start, '"', 2) AS BIGINT) AS first,
                   try_cast(split_part(stop, '"', 2) AS BIGINT) AS last
            FROM (SELECT s AS node, {values} FROM parsed WHERE p IN {one_of(parts.values())} GROUP BY s) spans
                 LEFT JOIN file_documents ON document = file_documents.node""",
    )
    check_spans(tables, path)
    check_links(tables, path)

    def named(kind: str, node: str) -> str:
        return f"if({within(node, *_OWN)}, {node}, '<urn:rdfkbc:{kind}:' || md5(concat_ws(' ', g, {node})) || '>')"

    # As `Reading.occurrence_term` names it.
    place = ", ".join(f"min(first || '-' || last) FILTER (p = {quote(side)})" for side in _SIDES)
    tables.create(
        "file_nodes",
        f"""SELECT node, g, g AS name FROM file_documents
            UNION ALL SELECT node, g, {named("mention", "node")} FROM file_spans
            UNION ALL SELECT s, spans.g, concat_ws(':', replace(spans.g[:-2], 'document', 'occurrence'), {place}) || '>'
                      FROM parsed JOIN file_spans spans ON o = node WHERE p IN {one_of(_SIDES)} GROUP BY s, spans.g""",
    )
    for kind, link in (("meaning", RDF.subject), ("claimed", KBC.occurrence)):
        tables.run(
            f"""INSERT INTO file_nodes SELECT s, g, {named(kind, "s")}
                FROM (SELECT s, o FROM parsed WHERE p = {quote(link)}) JOIN file_nodes ON o = node WHERE name <> g"""
        )


def store_evidence(transaction: Transaction, kept: str) -> None:
    """`staged_evidence` replaces that of all but the `kept` sources, and what was extracted from its texts."""
    tables, manifest = transaction.tables, transaction.manifest
    origins = f"SELECT g, o AS source FROM {{}} WHERE p = {quote(KBC.loadedFrom)}".format
    tables.create("outdated", f"{origins('documents')} AND o NOT IN {kept}")
    checksum = "SELECT count(*), sum(hash(g || s || p || o)) FROM"
    if tables.rows(f"{checksum} documents SEMI JOIN outdated USING (g)") == tables.rows(f"{checksum} staged_evidence"):
        return

    files = {source_graph(source.path): source.name for source in manifest.sources}
    ids = f"(SELECT DISTINCT g, o AS id FROM staged_evidence WHERE p = {quote(KBC.id)})"
    for name, one, other in tables.rows(
        f"""SELECT id, min(source), max(source) FROM ({origins("staged_evidence")}
            UNION ALL {origins("documents")} AND o IN {kept}) JOIN {ids} USING (g)
            GROUP BY id HAVING count(*) > 1 ORDER BY id LIMIT 1"""
    ):
        both = " and ".join(sorted((files[one], files[other])))
        raise KbcError(f"{both} both have the document {name}. Keep one file: `rdfkbc remove` takes out the other.")
    texts = f"SELECT g, o FROM {{}} WHERE p = {quote(KBC.text)}".format
    for name, source in tables.rows(
        f"""SELECT id, source FROM ({texts("documents")}) old JOIN ({texts("staged_evidence")}) new USING (g)
            JOIN {ids} USING (g) JOIN ({origins("staged_evidence")}) USING (g)
            WHERE old.o <> new.o AND g NOT IN (SELECT g FROM outdated) ORDER BY id LIMIT 1"""
    ):
        raise KbcError(
            f"{files[source]}: the store has another text under the id {name}. Give the document another id,"
            " or take the stored one out with `rdfkbc remove`."
        )

    lost = f"SELECT g, o FROM ({texts('documents')}) SEMI JOIN outdated USING (g) EXCEPT {texts('staged_evidence')}"
    manifest.erasure_due |= bool(tables.count(f"SELECT count(*) FROM ({lost})"))
    others = "WHERE g NOT IN (SELECT g FROM outdated UNION SELECT g FROM staged_evidence)"
    transaction.replace(Part.DOCUMENTS, f"FROM documents {others} UNION ALL FROM staged_evidence")
    transaction.replace(Part.CONTEXT, f"FROM context {others}")
    manifest.out_of_date = True
    if manifest.models:
        transaction.models.count_removed(stored_documents(tables).values())
    sort_by_origin(tables)
    manifest.counts |= text_counts(tables)
