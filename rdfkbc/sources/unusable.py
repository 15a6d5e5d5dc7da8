"""Naming the rows whose cells cannot be read. That depends on the other files, so any `load` may bring some up."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Triple, short_name
from rdfkbc.sources.cells import HAS_CELL, name_in
from rdfkbc.sources.column_tables import COLUMN
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.table_files import CELL
from rdfkbc.store.layout import source_graph
from rdfkbc.store.manifest import Manifest, Source
from rdfkbc.tables import Tables, quote

Reader = Callable[[Path, str, ReadLog], Iterator[Triple]]


def name_unusable_rows(tables: Tables, manifest: Manifest, fresh: list[Source], read: Reader) -> Iterator[str]:
    """Of the files just loaded, and of the others if their number has changed."""
    before, manifest.unusable_rows, manifest.unnamed_values = manifest.unusable_rows, {}, 0
    if not tables.rows(f"FROM sources WHERE {HAS_CELL} OR contains(p || o, {quote(COLUMN)}) LIMIT 1"):
        return
    create_loaded(tables, manifest)
    for source in manifest.sources:
        count = manifest.unusable_rows.get(source.path)
        if count and (source in fresh or count != before.get(source.path)):
            graph = f"(FROM sources WHERE g = {quote(source_graph(source.path))})"
            rows = tables.rows(f"FROM unusable SEMI JOIN {graph} USING (s, p, o) ORDER BY ALL")
            yield from _placed(source, {(s, p, o): problem for s, p, o, problem in rows}, manifest.settings.base, read)


def _placed(source: Source, problems: dict[Triple, str], base: str, read: Reader) -> Iterator[str]:
    """The store keeps no line numbers, so the file is read again. If it has changed, the row's subject must do."""
    log, lines = ReadLog(skip=lambda _: None), defaultdict[Triple, list[int]](list)
    with suppress(KbcError):
        for triple in read(Path(source.path), base, log):
            if triple in problems and log.line:
                lines[triple].append(log.line)
    for line, problem in sorted({(line, problems[triple]) for triple in lines for line in lines[triple]}):
        yield f"{source.name}, {log.unit} {line}: {problem}."
    for (subject, _, _), problem in ((triple, problem) for triple, problem in problems.items() if triple not in lines):
        yield f"{source.name}, a row about {name_in(subject) if subject in CELL else short_name(subject)}: {problem}."
