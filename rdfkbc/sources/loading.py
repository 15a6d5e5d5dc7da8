"""Putting files into the store."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rdfkbc.errors import KbcError, require_utf8
from rdfkbc.files import kind_of, read_text
from rdfkbc.frames import Frame
from rdfkbc.logic.program import user_rules
from rdfkbc.logic.rules import Rule
from rdfkbc.progress import Progress
from rdfkbc.rdf.bundled import bundled_file
from rdfkbc.rdf.terms import Triple
from rdfkbc.sources.canonical import make_canonical
from rdfkbc.sources.checks import check_candidates, check_periods, check_vocabulary
from rdfkbc.sources.column_tables import read_any_table
from rdfkbc.sources.evidence import stage_evidence, store_evidence
from rdfkbc.sources.graphs import NamedGraph
from rdfkbc.sources.imports import ImportFinder, header_of
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.mesh import is_mesh_xml, read_mesh_xml
from rdfkbc.sources.nell import is_nell, read_nell
from rdfkbc.sources.obo import is_obo, read_obo
from rdfkbc.sources.rdf_files import read_rdf
from rdfkbc.sources.record_tables import frame_triples, is_json_table, read_json_rows
from rdfkbc.sources.unusable import name_unusable_rows
from rdfkbc.sources.wikidata_files import read_wikidata
from rdfkbc.sources.wordnet import is_wordnet, read_wordnet
from rdfkbc.store.layout import Part, source_graph
from rdfkbc.store.manifest import STARTER, Manifest, Source
from rdfkbc.store.origins import has_moved
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import QUAD_COLUMNS, TRIPLE_COLUMNS, Tables, one_of, quote

_SHOWN_PROBLEMS = 20


@dataclass
class LoadSummary:
    skipped: list[str] = field(default_factory=list)
    """Each row or line that could not be used, with the cause."""
    remarks: list[str] = field(default_factory=list)


def load_files(
    transaction: Transaction, paths: Iterable[Path | NamedGraph | Frame], root: Path, progress: Progress
) -> LoadSummary:
    """Each file replaces what was loaded from it before, and brings the local files that it imports."""
    tables, manifest = transaction.tables, transaction.manifest
    for table in ("staged", "staged_evidence"):
        tables.run(f"CREATE OR REPLACE TABLE {table} ({QUAD_COLUMNS})")
    base = manifest.settings.base
    finder, loaded = ImportFinder(base), list[Source]()
    waiting = {places_of(path, root): path for path in paths}
    kept, summary = manifest.sources, LoadSummary()
    while waiting:
        start = len(loaded)
        for places, path in waiting.items():
            progress(f"Loading {path}")
            loaded.append(_stage(tables, path, places, base, summary))
        taken = {place for places in waiting for place in places}
        kept = [source for source in kept if taken.isdisjoint((source.path, source.relative_path))]
        kept = [old for old in kept if not any(_has_moved(tables, old, new, root) for new in loaded[start:])]
        waiting = {places_of(path, root): path for path in finder.still_needed(loaded[start:], kept + loaded)}

    namespaces = manifest.namespaces
    manifest.sources = sorted(kept + loaded, key=lambda source: source.path)
    # Tables' cells are read with the prefixes.
    manifest.out_of_date |= manifest.namespaces != namespaces
    kept_graphs = one_of(source_graph(source.path) for source in kept)
    replaced = f"FROM sources WHERE g NOT IN {kept_graphs}"
    checksum = "SELECT count(*), sum(hash(g || s || p || o))"
    if tables.rows(f"{checksum} {replaced}") != tables.rows(f"{checksum} FROM staged"):
        lost_text = f"FROM ({replaced}) ANTI JOIN staged USING (o) WHERE o[1] = '\"' LIMIT 1"
        manifest.erasure_due |= bool(tables.rows(lost_text))
        transaction.replace(Part.SOURCES, f"FROM sources WHERE g IN {kept_graphs} UNION ALL FROM staged")
        manifest.out_of_date = True
    store_evidence(transaction, kept_graphs)
    rules_of(tables, manifest)
    summary.skipped += name_unusable_rows(tables, manifest, loaded, read_triples)
    return summary


def places_of(path: Path | NamedGraph | Frame, root: Path) -> tuple[str, str]:
    """A file's absolute path and its path from the store. Either one identifies it."""
    if not isinstance(path, Path):
        return path.place, path.place
    if str(path) == STARTER and not path.is_file():
        return STARTER, STARTER
    require_utf8(str(path.resolve()), "Rename the file or its folder")
    return str(path.resolve()), os.path.relpath(path.resolve(), root.resolve())


def _has_moved(tables: Tables, old: Source, new: Source, root: Path) -> bool:
    def shares_content() -> bool:
        before, now = (f"WHERE g = {quote(source_graph(each.path))}" for each in (old, new))
        shared = f"SELECT count(*) FROM (FROM sources {before}) SEMI JOIN (FROM staged {now}) USING (s, p, o)"
        return 2 * tables.count(shared) >= old.triples

    return has_moved(old, new, root.resolve(), shares_content)


def read_triples(path: Path, base: str, log: ReadLog) -> Iterator[Triple]:
    if is_wordnet(path):
        return read_wordnet(path)
    if is_mesh_xml(path):
        return read_mesh_xml(path)
    if is_obo(path):
        return read_obo(path, log)
    if is_nell(path):
        return read_nell(path, log)
    if (download := read_wikidata(path, log)) is not None:
        return download
    if is_json_table(path):
        return read_json_rows(path, log)
    return read_any_table(path, read_text(path), log) if kind_of(path) in ("csv", "tsv") else read_rdf(path, base, log)


def _stage(
    tables: Tables, name: Path | NamedGraph | Frame, places: tuple[str, str], base: str, summary: LoadSummary
) -> Source:
    """Check a file, and add its triples to `staged`."""
    location, problems = places[0], list[str]()
    log = ReadLog(lambda problem: problems.append(str(problem)), summary.remarks)
    path = bundled_file("ontologies", "starter.ttl") if location == STARTER else name
    if isinstance(path, Frame):
        triples = frame_triples(path, log)
    else:
        triples = path.triples(log.prefixes) if isinstance(path, NamedGraph) else read_triples(path, base, log)
    if not tables.create_from_rows("parsed", TRIPLE_COLUMNS, triples) and problems:
        # What was loaded from it before must not give way to nothing.
        raise KbcError("\n".join([*problems[:_SHOWN_PROBLEMS], f"{path}: none of it can be used."]))
    summary.skipped += problems
    make_canonical(tables, "parsed", path)
    size = tables.create("parsed", f"SELECT DISTINCT {quote(source_graph(location))} AS g, * FROM parsed")
    check_vocabulary(tables, "parsed", str(path))
    check_periods(tables, "parsed", str(path))
    stage_evidence(tables, source_graph(location), str(path))
    check_candidates(tables, "parsed", str(path))
    tables.run("INSERT INTO staged FROM parsed")
    ontologies, imports = header_of(tables, "parsed")
    return Source(
        str(name), *places, size, log.prefixes, ontologies, dict.fromkeys(imports, ""), dict(log.unread_elements)
    )


def rules_of(tables: Tables, manifest: Manifest) -> list[Rule]:
    return user_rules(
        tables, {source_graph(source.path): source.name for source in manifest.sources}, manifest.prefixes
    )
