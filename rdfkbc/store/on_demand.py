"""Databases with the further tiers of quads, which Oxigraph gets only when a query asks for them.

They are nine tenths of a store's quads, at 300 bytes each in Oxigraph, and loading them would take most of a run.
"""

import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import digest
from rdfkbc.store.layout import Tier
from rdfkbc.store.snapshot import DATABASE, MANIFEST, Snapshot, open_database

_CONTENTS = {Tier.PROVENANCE: "the provenance and the loaded files", Tier.EVIDENCE: "mentions and occurrences"}


def database_with(tier: Tier, snapshot: Snapshot, progress: Progress) -> ox.Store:
    """It is made once, in the generation's folder, and so leaves the disk with the documents that it quotes."""
    if tier is Tier.FACTS or snapshot.is_all_in_database:
        return snapshot.database
    folder = _folder(snapshot, Tier.EVIDENCE)
    try:
        if not folder.exists() and not (folder := _folder(snapshot, tier)).exists():
            _write(snapshot, tier, folder, progress)
        return open_database(folder, folder.stat().st_ctime_ns)
    except (OSError, RuntimeError) as error:
        remedy = "Check the free space, and delete this folder if it is there."
        raise KbcError(f"{folder}: {_CONTENTS[tier]} cannot be indexed for this query: {error}. {remedy}") from error


def _folder(snapshot: Snapshot, tier: Tier) -> Path:
    folder = snapshot.generation.absolute() / f"{DATABASE}-with-{tier.name.lower()}"
    if folder.exists() or os.access(folder.parent, os.W_OK):
        return folder
    return Path(_spare_folder().name, digest(str(folder), str(folder.with_name(MANIFEST).stat().st_mtime_ns)))


def _write(snapshot: Snapshot, tier: Tier, folder: Path, progress: Progress) -> None:
    from filelock import FileLock  # these are slow to import

    from rdfkbc.store.database import copy_database, load_quads, quads_of
    from rdfkbc.store.parts import write_quads
    from rdfkbc.tables import scratch_tables

    snapshot.database  # noqa: B018  It says what to do about a damaged one.
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        start, lower = snapshot.generation / DATABASE, Tier.FACTS
        if (with_provenance := _folder(snapshot, Tier.PROVENANCE)).exists():
            start, lower = with_provenance, Tier.PROVENANCE
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)  # of a process that was killed
        draft.mkdir()
        try:
            with scratch_tables(draft) as tables:
                database, file = copy_database(start, draft / DATABASE), tables.scratch / "quads.parquet"
                write_quads(tables, quads_of(snapshot.generation, range(lower + 1, tier + 1)), file)
                step = f"Indexing {_CONTENTS[tier]} for SPARQL, once"
                load_quads(database, tables, file, lambda _, *count: progress(step, *count))
                database.flush()
                database.optimize()
                del database  # which closes it
            (draft / DATABASE).rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@cache
def _spare_folder() -> TemporaryDirectory[str]:
    """For a store that may only be read."""
    return TemporaryDirectory(prefix="rdfkbc-")
