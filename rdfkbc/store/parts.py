"""Each part's quads again, in a Parquet file: bulk work reads that many times faster than it could scan Oxigraph."""

from pathlib import Path

from rdfkbc.rdf.terms import Term
from rdfkbc.store.layout import Part, part_file
from rdfkbc.tables import Tables, file_source, quote, scratch_tables

N_QUADS = "encode(coalesce(string_agg(concat_ws(' ', s, p, o, g, '.'), chr(10)), ''))"
"""SQL for all the rows as one text."""


def read_part(generation: Path, part: Part) -> str:
    """A query for the part's quads."""
    return read_quads(part_file(generation, part))


def read_evidence(generation: Path) -> str:
    """A query for the documents' quads with their context, which format 1 lacks."""
    parts = (part for part in (Part.DOCUMENTS, Part.CONTEXT) if part_file(generation, part).exists())
    return " UNION ALL ".join(read_part(generation, part) for part in parts)


def read_document(generation: Path, graph: Term) -> bytes:
    """As N-Quads."""
    with scratch_tables() as tables:
        return bytes(
            tables.rows(f"SELECT {N_QUADS} {read_part(generation, Part.DOCUMENTS)} WHERE g = {quote(graph)}")[0][0]
        )


def read_quads(file: Path) -> str:
    return f"FROM read_parquet({file_source(file)})"


def write_quads(tables: Tables, quads: str, file: Path) -> int:
    options = "COMPRESSION zstd, COMPRESSION_LEVEL 1, PRESERVE_ORDER false"
    return tables.count(f"COPY (SELECT g, s, p, o FROM ({quads})) TO {quote(file)} ({options})")
