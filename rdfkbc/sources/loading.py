"""Putting files into the store."""

import os
from collections.abc import Iterable
from pathlib import Path

from rdfkbc.files import kind_of
from rdfkbc.logic.program import user_rules
from rdfkbc.logic.rules import Rule
from rdfkbc.progress import Progress
from rdfkbc.rdf.bundled import bundled_file
from rdfkbc.rdf.terms import Term
from rdfkbc.sources.canonical import name_blank_nodes, normalise_literals
from rdfkbc.sources.cells import read_cells
from rdfkbc.sources.checks import check_candidates, check_vocabulary
from rdfkbc.sources.given import create_given
from rdfkbc.sources.rdf_files import read_rdf
from rdfkbc.sources.table_files import read_facts
from rdfkbc.store.layout import Part, source_graph
from rdfkbc.store.manifest import Manifest, Source
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import QUAD_COLUMNS, TRIPLE_COLUMNS, Tables, one_of, quote

STARTER = "starter"
"""The name by which the bundled ontology of people, organisations and places is loaded."""


def load_files(transaction: Transaction, paths: Iterable[Path], root: Path, progress: Progress) -> None:
    """Each file replaces what was loaded from it before."""
    tables, manifest = transaction.tables, transaction.manifest
    tables.run(f"CREATE OR REPLACE TABLE loaded ({QUAD_COLUMNS})")
    loaded = []
    for places, path in {places_of(path, root): path for path in paths}.items():
        progress(f"Loading {path}")
        prefixes: dict[str, str] = {}
        file = bundled_file("ontologies", "starter.ttl") if places[0] == STARTER else path
        size = _stage(tables, file, places[0], manifest.settings.base, prefixes)
        loaded.append(Source(str(path), *places, size, prefixes))

    taken = {place for source in loaded for place in (source.path, source.relative_path)}
    kept = [source for source in manifest.sources if taken.isdisjoint((source.path, source.relative_path))]
    manifest.sources = sorted(kept + loaded, key=lambda source: source.path)
    kept_graphs = one_of(source_graph(source.path) for source in kept)
    replaced = f"FROM sources WHERE g NOT IN {kept_graphs}"
    if tables.count(
        f"SELECT count(*) FROM (({replaced} EXCEPT FROM loaded) UNION ALL (FROM loaded EXCEPT {replaced}))"
    ):
        transaction.replace(Part.SOURCES, f"FROM sources WHERE g IN {kept_graphs} UNION ALL FROM loaded")
        manifest.out_of_date = True
    rules_of(tables, manifest)


def places_of(path: Path, root: Path) -> tuple[str, str]:
    """A file's absolute path and its path from the store. Either one identifies it."""
    if str(path) == STARTER and not path.is_file():
        return STARTER, STARTER
    return str(path.resolve()), os.path.relpath(path.resolve(), root.resolve())


def _stage(tables: Tables, path: Path, location: str, base: str, prefixes: dict[str, str]) -> int:
    """Check a file, and add its triples to `loaded`."""
    triples = read_facts(path) if kind_of(path) in ("csv", "tsv") else read_rdf(path, base, prefixes)
    tables.create_from_rows("parsed", TRIPLE_COLUMNS, triples)
    normalise_literals(tables, "parsed")
    name_blank_nodes(tables, "parsed")
    size = tables.create("parsed", f"SELECT DISTINCT {quote(source_graph(location))} AS g, * FROM parsed")
    check_vocabulary(tables, "parsed", path)
    check_candidates(tables, "parsed", path)
    tables.run("INSERT INTO loaded FROM parsed")
    return size


def rules_of(tables: Tables, manifest: Manifest) -> list[Rule]:
    return user_rules(
        tables, {source_graph(source.path): source.name for source in manifest.sources}, manifest.prefixes
    )


def gather_given(tables: Tables, manifest: Manifest) -> dict[Term, str]:
    """Make the table `given` from everything that was loaded, and return the new things that tables name."""
    create_given(tables)
    return read_cells(tables, manifest.prefixes, manifest.settings.base)
