"""Each part's quads again, in a Parquet file: bulk work reads that many times faster than it could scan Oxigraph."""

from pathlib import Path

from rdfkbc.store.layout import Part
from rdfkbc.tables import quote


def part_file(generation: Path, part: Part) -> Path:
    return generation / f"{part}.parquet"


def read_part(generation: Path, part: Part) -> str:
    """A query for the part's quads."""
    # DuckDB takes a path as a pattern, and `key=value` folders as columns.
    pattern = "".join(f"[{letter}]" if letter in "[*?" else letter for letter in str(part_file(generation, part)))
    return f"FROM read_parquet({quote(pattern)}, hive_partitioning = false)"
