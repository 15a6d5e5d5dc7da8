"""Mentions and occurrences for Oxigraph, which gets them only when they are asked for.

They are three quarters of a store's quads, at 300 bytes each in Oxigraph and 8 in Parquet, and few queries read them.
"""

import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph as ox
from filelock import FileLock

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import digest
from rdfkbc.store.database import DEFERRED_QUADS, copy_database, load_quads
from rdfkbc.store.layout import Part
from rdfkbc.store.parts import read_part, write_quads
from rdfkbc.store.snapshot import MANIFEST, Snapshot, open_database
from rdfkbc.tables import scratch_tables

_FOLDER = "oxigraph-with-evidence"


def database_with_evidence(snapshot: Snapshot, progress: Progress) -> ox.Store:
    """It is made once, in the generation's folder, and so leaves the disk with the documents that it quotes."""
    folder = snapshot.generation.absolute() / _FOLDER
    if not folder.exists() and not os.access(folder.parent, os.W_OK):
        folder = Path(_spare_folder().name, digest(str(folder), str(folder.with_name(MANIFEST).stat().st_mtime_ns)))
    try:
        if not folder.exists():
            with FileLock(folder.with_suffix(".lock")):
                if not folder.exists():
                    _write(snapshot, folder, progress)
        return open_database(folder, folder.stat().st_ctime_ns)
    except (OSError, RuntimeError) as error:
        remedy = "Check the free space, and delete this folder if it is there."
        raise KbcError(f"{folder}: the evidence cannot be indexed for this query: {error}. {remedy}") from error


def _write(snapshot: Snapshot, folder: Path, progress: Progress) -> None:
    snapshot.database  # noqa: B018  It says what to do about a damaged one.
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)  # of a process that was killed
    draft.mkdir()
    try:
        with scratch_tables(draft) as tables:
            database = copy_database(snapshot.generation, draft / _FOLDER)
            quads = f"{read_part(snapshot.generation, Part.DOCUMENTS)} WHERE {DEFERRED_QUADS}"
            write_quads(tables, quads, file := tables.scratch / "evidence.parquet")
            load_quads(
                database, tables, [file], lambda _, *count: progress("Indexing mentions and occurrences, once", *count)
            )
            database.flush()
            database.optimize()
            del database  # which closes it
        (draft / _FOLDER).rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@cache
def _spare_folder() -> TemporaryDirectory[str]:
    """For a store that may only be read."""
    return TemporaryDirectory(prefix="rdfkbc-")
