"""Changing the store: stages replace whole parts, and the draft is published once Oxigraph has caught up."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import duckdb

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress
from rdfkbc.store import generations
from rdfkbc.store.database import share, write_database
from rdfkbc.store.indexing import keep_index, write_index
from rdfkbc.store.layout import EARLIER, QUERIED_PARTS, Part, part_file
from rdfkbc.store.manifest import FORMAT, Manifest
from rdfkbc.store.models import Models
from rdfkbc.store.origins import ORIGINS, Origins
from rdfkbc.store.parts import read_part, write_quads
from rdfkbc.store.snapshot import MANIFEST, open_database
from rdfkbc.store.triple_indexing import write_triple_indexes
from rdfkbc.tables import Tables, quote, scratch_tables


class Transaction:
    """In `tables`, each part is a view of its name, with the columns g, s, p and o."""

    def __init__(self, previous: Path | None, draft: Path, tables: Tables) -> None:
        self.tables = tables
        self.manifest = Manifest.read(previous / MANIFEST) if previous else Manifest()
        self.root = draft.parent
        self.cache = draft.with_name("cache")
        self.replaced: set[Part] = set()
        self.start_afresh = False
        """Oxigraph keeps the text of removed quads on disk, unless its database is built anew."""
        self._previous, self._draft = previous, draft
        self.models = Models(draft, self.manifest)
        if previous:
            self.models.inherit(previous)
            for name in (ORIGINS, EARLIER):
                if (previous / name).exists():
                    share(previous / name, draft / name)
        has_context = bool(previous and part_file(previous, Part.CONTEXT).exists())
        if not has_context:  # as in format 1, whose documents are extracted again before their evidence is read
            self.manifest.extractor = ""
        for part in Part:
            if previous and (has_context or part is not Part.CONTEXT):
                share(part_file(previous, part), part_file(draft, part))
            else:
                write_quads(tables, "SELECT '' AS g, '' AS s, '' AS p, '' AS o LIMIT 0", part_file(draft, part))
            try:
                tables.run(f"CREATE VIEW {part} AS {read_part(draft, part)}")
            except duckdb.Error as error:
                raise generations.damaged(part_file(previous or draft, part), "it is not whole") from error

    @cached_property
    def origins(self) -> Origins:
        return Origins.read(self._previous or self._draft)

    def numbered(self, part: Part) -> str:
        """A query for the part's quads, each with its `place`. A range of places is read without the rest."""
        return f"SELECT *, file_row_number AS place {read_part(self._draft, part)}"

    def replace(self, part: Part, quads: str) -> None:
        """Make a part hold the quads of a query, which repeats none and may read the part."""
        staged = self.tables.scratch / "part.parquet"
        write_quads(self.tables, quads, staged)
        staged.replace(part_file(self._draft, part))
        self.replaced.add(part)

    def keep_earlier(self, quads: str) -> None:
        (file := self._draft / EARLIER).unlink(missing_ok=True)  # it is a link to a published file
        self.tables.run(f"COPY ({quads}) TO {quote(file)} (COMPRESSION zstd)")


@contextmanager
def rehearse(root: Path) -> Iterator[Transaction]:
    """A transaction that is never published, and so needs no lock. It shares the store's cache."""
    with generations.reading(root) as generation, scratch_tables() as tables:
        (draft := tables.scratch / "draft").mkdir()
        transaction = Transaction(generation, draft, tables)
        transaction.cache = generation.with_name(transaction.cache.name)
        yield transaction


@contextmanager
def write(root: Path, progress: Progress, *, create: bool) -> Iterator[Transaction]:
    """Publishes everything if the block ends without an error, and nothing otherwise."""
    if not create and not generations.latest(root):
        raise generations.missing(root)
    open_database.cache_clear()  # or the files of a deleted generation would stay open
    try:
        with generations.writing(root) as draft:
            previous = generations.latest(root)
            with scratch_tables(draft) as tables:
                transaction = Transaction(previous, draft, tables)
                yield transaction
                if Part.RESULTS in transaction.replaced:
                    write_index(tables, draft, transaction.manifest.settings.language)
                else:
                    keep_index(previous, draft)
            # The stage's tables are gone by now, which leaves their memory to Oxigraph.
            replaced = transaction.replaced.intersection(QUERIED_PARTS)
            is_kept = previous and not transaction.start_afresh and Manifest.format_of(previous / MANIFEST) == FORMAT
            progress("Writing the store")
            write_triple_indexes(previous, draft, replaced)
            write_database(previous if is_kept else None, draft, replaced, progress)
            if "origins" in vars(transaction):
                transaction.origins.write(draft)
            transaction.manifest.write(draft / MANIFEST)
    except OSError as error:
        remedy = "Check the free space and the permissions; the store is as it was."
        raise KbcError(f"{root}: cannot be written: {error}. {remedy}") from error
