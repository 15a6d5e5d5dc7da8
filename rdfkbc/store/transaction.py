"""Changing the store: stages replace whole parts, and only the differences reach Oxigraph."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import node_of
from rdfkbc.store import generations
from rdfkbc.store.layout import Part
from rdfkbc.store.manifest import Manifest
from rdfkbc.store.parts import part_file, read_part
from rdfkbc.store.snapshot import DATABASE, MANIFEST
from rdfkbc.tables import QUAD_COLUMNS, Tables, quote, scratch_tables

_BATCH_BYTES = 40 * 2**20  # a bulk load holds its whole batch in memory
_LOADERS = 2
_REMOVAL_COST = 4  # Oxigraph loads this many quads in the time it takes to remove one
_AS_LINES = "SELECT concat_ws(' ', s, p, o, g, '.')"


class Transaction:
    """In `tables`, each part is a view of its name, with the columns g, s, p and o."""

    def __init__(self, previous: Path | None, draft: Path, tables: Tables) -> None:
        self.tables = tables
        self.manifest = Manifest.read(previous / MANIFEST) if previous else Manifest()
        self.cache = draft.with_name("cache")
        self._previous = previous
        self._draft = draft
        self._replaced: set[Part] = set()
        tables.run(f"CREATE TABLE added ({QUAD_COLUMNS}); CREATE TABLE removed ({QUAD_COLUMNS})")
        for part in Part:
            if previous:
                self._show(part, previous)
            else:
                self.replace(part, "FROM added")

    def replace(self, part: Part, quads: str) -> None:
        """Make a part hold the quads of a query, which repeats none and may read the part."""
        staged = self.tables.scratch / "part.parquet"
        self.tables.run(f"COPY (SELECT g, s, p, o FROM ({quads})) TO {quote(staged)}")
        staged.replace(part_file(self._draft, part))
        self._show(part, self._draft)
        self._replaced.add(part)

    def _show(self, part: Part, generation: Path) -> None:
        self.tables.run(f"CREATE OR REPLACE VIEW {part} AS {read_part(generation, part)}")

    def _commit(self, progress: Progress) -> None:
        progress("Writing the store")
        database = self._draft / DATABASE
        everything = " UNION ALL ".join(f"FROM {part}" for part in Part)
        if self._previous and self._find_differences(self._previous, everything):
            shutil.copytree(self._previous / DATABASE, database, copy_function=_share, ignore=_old_logs)
            self._update(ox.Store(database), "FROM added", progress)
        else:
            self.tables.run("TRUNCATE removed")
            self._update(ox.Store(database), everything, progress)
        self.manifest.write(self._draft / MANIFEST)

    def _find_differences(self, previous: Path, everything: str) -> bool:
        """Fill `added` and `removed`, and say whether applying them beats starting afresh."""
        for part in Part:
            old = f"({read_part(previous, part)})"
            if part in self._replaced:
                self.tables.run(f"INSERT INTO added FROM {part} ANTI JOIN {old} USING (g, s, p, o)")
                self.tables.run(f"INSERT INTO removed FROM {old} ANTI JOIN {part} USING (g, s, p, o)")
            else:
                _share(part_file(previous, part), part_file(self._draft, part))
        added, removed, total = (
            self.tables.count(f"SELECT count(*) FROM ({quads})") for quads in ("FROM added", "FROM removed", everything)
        )
        return added + removed * _REMOVAL_COST <= total

    def _update(self, database: ox.Store, additions: str, progress: Progress) -> None:
        removals = self.tables.write_lines(f"{_AS_LINES} FROM removed")
        for quad in ox.parse(path=removals, format=ox.RdfFormat.N_QUADS, lenient=True):
            database.remove(quad)
        for (graph,) in self.tables.rows("SELECT DISTINCT g FROM removed WHERE g <> ''"):
            if next(database.quads_for_pattern(None, None, None, node_of(graph)), None) is None:  # type: ignore[arg-type]
                database.remove_graph(node_of(graph))  # type: ignore[arg-type]
        _bulk_load(database, self.tables.write_lines(f"{_AS_LINES} FROM ({additions})"), progress)
        database.flush()


def _bulk_load(database: ox.Store, lines: Path, progress: Progress) -> None:
    size = lines.stat().st_size

    def load(start: int) -> int:
        """Load the lines that begin within a batch's bytes."""
        with lines.open("rb") as file:
            file.seek(max(start - 1, 0))
            if start:
                file.readline()
            wanted = start + _BATCH_BYTES - file.tell()
            if wanted > 0:
                database.bulk_load(file.read(wanted - 1) + file.readline(), ox.RdfFormat.N_QUADS, lenient=True)
        return min(start + _BATCH_BYTES, size)

    with ThreadPoolExecutor(_LOADERS) as pool:
        for done in pool.map(load, range(0, size, _BATCH_BYTES)):
            progress("Writing the store", done, size)


def _share(source: str | Path, target: str | Path) -> None:
    """Link the files that never change. Not every file system can."""
    if Path(source).suffix in (".sst", ".parquet"):
        try:
            return os.link(source, target)
        except OSError:
            pass
    shutil.copyfile(source, target)
    return None


_old_logs = shutil.ignore_patterns("LOG*")


@contextmanager
def write(root: Path, progress: Progress, *, create: bool) -> Iterator[Transaction]:
    """Publishes everything if the block ends without an error, and nothing otherwise."""
    if not create and not generations.latest(root):
        raise generations.missing(root)
    try:
        with generations.writing(root) as draft, scratch_tables(draft) as tables:
            transaction = Transaction(generations.latest(root), draft, tables)
            yield transaction
            transaction._commit(progress)
    except OSError as error:
        remedy = "Check the free space and the permissions; the store is as it was."
        raise KbcError(f"{root}: cannot be written: {error}. {remedy}") from error
