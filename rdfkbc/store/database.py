"""Bringing a draft's Oxigraph database in line with its parts, by their differences where those are few."""

import os
import shutil
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import ceil
from pathlib import Path

import pyoxigraph as ox

from rdfkbc.progress import Progress
from rdfkbc.store.layout import DEFERRED, PROVENANCE_ENDING, QUERIED_PARTS, Part, Tier
from rdfkbc.store.parts import N_QUADS, read_part, read_quads, write_quads
from rdfkbc.store.snapshot import DATABASE
from rdfkbc.tables import Tables, one_of, quote, scratch_tables
from rdfkbc.workers import CORES

_TIERS = {
    Part.SOURCES: f"{Tier.PROVENANCE}",
    Part.DOCUMENTS: f"if(p IN {one_of(DEFERRED)}, {Tier.EVIDENCE}, {Tier.FACTS})",
    Part.RESULTS: f"if(ends_with(g, {quote(PROVENANCE_ENDING)}), {Tier.PROVENANCE}, {Tier.FACTS})",
}
_BATCH = 120_000  # a bulk load holds its whole batch in memory, at over 1 kB a quad
_SMALLEST_BATCH = 10_000
_MANY_FILES = 80
_LOADERS = min(CORES, 4)
_REMOVAL_COST = 4  # Oxigraph loads this many quads in the time it takes to remove one
_WORTH_KEEPING = 0.1  # a smaller share of the quads is loaded again sooner than it is told from the rest


def write_database(previous: Path | None, draft: Path, replaced: Collection[Part], progress: Progress) -> None:
    with scratch_tables(draft) as tables:
        try:
            if previous and _patch(tables, previous, draft, replaced, progress):
                return
        except RuntimeError as error:
            if not str(error).startswith("Corruption"):
                raise
        shutil.rmtree(draft / DATABASE, ignore_errors=True)
        database = ox.Store(draft / DATABASE)
        write_quads(tables, quads_of(draft, [Tier.FACTS]), file := tables.scratch / "quads.parquet")
        load_quads(database, tables, file, progress)
        _finish(database, draft, replaced)


def _patch(tables: Tables, previous: Path, draft: Path, replaced: Collection[Part], progress: Progress) -> bool:
    """Does nothing, and says so, if starting anew is quicker or the previous database is damaged."""
    added, removed = tables.scratch / "added.parquet", tables.scratch / "removed.parquet"
    before, size = (tables.count(f"SELECT count(*) {quads_of(each, [Tier.FACTS])}") for each in (previous, draft))
    if before < _WORTH_KEEPING * size:
        return False
    if _cost_of_patch(tables, previous, draft, replaced, added, removed) > size:
        return False
    try:
        ox.Store.read_only(str(previous / DATABASE))  # for writing, Oxigraph would take a ruin for a new database
    except (OSError, RuntimeError):  # the parts hold every quad, so nothing is lost
        return False
    database = copy_database(previous / DATABASE, draft / DATABASE)
    if replaced:
        _remove(database, tables, removed)
        load_quads(database, tables, added, progress)
    _finish(database, draft, replaced)
    return True


def _finish(database: ox.Store, draft: Path, replaced: Collection[Part]) -> None:
    """Each batch leaves files that every look-up must search, so they are merged before results are read."""
    database.flush()
    if Part.RESULTS in replaced and len(list((draft / DATABASE).glob("*.sst"))) > _MANY_FILES:
        database.optimize()


def quads_of(generation: Path, tiers: Collection[int], parts: Collection[Part] = QUERIED_PARTS) -> str:
    """A query for the quads of these parts that are in these tiers."""
    listed = ", ".join(map(str, tiers))
    queries = (f"{read_part(generation, part)} WHERE {_TIERS[part]} IN ({listed})" for part in parts)
    return f"FROM ({' UNION ALL '.join(queries)})"


def copy_database(source: Path, target: Path) -> ox.Store:
    shutil.copytree(source, target, copy_function=share, ignore=shutil.ignore_patterns("LOG*"))
    return ox.Store(target)


def share(source: str | Path, target: str | Path) -> None:
    """Link the files that never change. Not every file system can."""
    if Path(source).suffix in (".sst", ".parquet", ".safetensors", ".sqlite", ".triples"):
        with suppress(OSError):
            os.link(source, target)
            return
    shutil.copyfile(source, target)


def _cost_of_patch(tables: Tables, old: Path, new: Path, parts: Collection[Part], added: Path, removed: Path) -> int:
    """Write the differences, and count them in quads to load."""

    def everything(generation: Path) -> str:
        return f"({quads_of(generation, [Tier.FACTS], parts)})"

    def only_in(one: Path, other: Path) -> str:
        changed = "FROM {} SEMI JOIN changed USING (g)".format
        return f"FROM ({changed(everything(one))}) ANTI JOIN ({changed(everything(other))}) USING (g, s, p, o)"

    if not parts:
        return 0
    # Most graphs stay as they are, and a checksum tells that in far less memory than a join.
    sums = [f"SELECT g, sum(hash(s || p || o)) AS checksum FROM {everything(each)} GROUP BY g" for each in (old, new)]
    tables.create(
        "changed",
        f"""SELECT g FROM ({sums[0]}) old FULL JOIN ({sums[1]}) new USING (g)
            WHERE old.checksum IS DISTINCT FROM new.checksum""",
    )
    additions = write_quads(tables, only_in(new, old), added)
    return additions + _REMOVAL_COST * write_quads(tables, only_in(old, new), removed)


def _batches(tables: Tables, file: Path) -> list[str]:
    """Queries that each give some of the quads as one N-Quads text, and that share out evenly among the loaders."""
    total = tables.count(f"SELECT count(*) {read_quads(file)}")
    count = _LOADERS * ceil(total / _BATCH / _LOADERS)
    batch = max(ceil(total / max(count, 1)), min(_SMALLEST_BATCH, _BATCH))
    return [
        f"""SELECT {N_QUADS} {read_quads(file)}
            WHERE file_row_number >= {start} AND file_row_number < {start + batch}"""
        for start in range(0, total, batch)
    ]


def _remove(database: ox.Store, tables: Tables, file: Path) -> None:
    def quads() -> Iterator[ox.Quad]:
        for batch in _batches(tables, file):
            yield from ox.parse(tables.rows(batch)[0][0], ox.RdfFormat.N_QUADS, lenient=True)

    graphs = set()
    for quad in quads():
        database.remove(quad)
        graphs.add(quad.graph_name)
    for graph in graphs:
        if next(database.quads_for_pattern(None, None, None, graph), None) is None:
            database.remove_graph(graph)


def load_quads(database: ox.Store, tables: Tables, file: Path, progress: Progress) -> None:
    def load(batch: str) -> None:
        [(text,)] = tables.stream(batch)
        database.bulk_load(text, ox.RdfFormat.N_QUADS, lenient=True)

    batches = _batches(tables, file)
    with ThreadPoolExecutor(_LOADERS) as pool:
        try:
            for done, _ in enumerate(pool.map(load, batches), start=1):
                progress("Writing the store", done, len(batches))
        finally:
            pool.shutdown(cancel_futures=True)
