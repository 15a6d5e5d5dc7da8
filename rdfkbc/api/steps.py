"""Hands the arguments of `load`, `extract` and `reason` to their stages, within one transaction."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rdfkbc.api.arguments import Paths, StrPath, flattened
from rdfkbc.files import Decoding
from rdfkbc.frames import Frame, Table, inputs_of
from rdfkbc.progress import Progress
from rdfkbc.report import Report

if TYPE_CHECKING:
    import rdflib

    from rdfkbc.api.arguments import Loadable, Plugins
    from rdfkbc.pipeline.corpus import StoredCorpus
    from rdfkbc.pipeline.extraction import ExtractOptions, Intake
    from rdfkbc.sources.loading import LoadSummary
    from rdfkbc.store.transaction import Transaction


def load(
    transaction: "Transaction",
    progress: Progress,
    store: Path,
    files: Iterable["Loadable"],
    graphs: Mapping[str, "rdflib.Graph"] | None = None,
    tables: Mapping[str, Table] | None = None,
) -> "LoadSummary":
    from rdfkbc.check.loading import unenforced_in
    from rdfkbc.sources.graphs import NamedGraph, is_graph
    from rdfkbc.sources.loading import load_files

    sources: list[Path | NamedGraph | Frame] = [NamedGraph(*entry) for entry in (graphs or {}).items()]
    sources += (Frame.of(table, name) for name, table in (tables or {}).items())
    for each in inputs_of(files, is_graph):
        sources.append(NamedGraph.of(each) if is_graph(each) else each if isinstance(each, Frame) else Path(each))
    summary = load_files(transaction, sources, store, progress)
    summary.remarks += unenforced_in(transaction.tables, "staged", transaction.manifest.prefixes)
    return summary


def extract(
    transaction: "Transaction",
    progress: Progress,
    paths: Iterable[Paths | Table],
    options: "ExtractOptions",
    workers: int | None,
    scheduler: str | None = None,
) -> "tuple[Intake, StoredCorpus | None]":
    from rdfkbc.pipeline.extraction import extract_paths
    from rdfkbc.workers import CORES, WorkerPool

    pool = WorkerPool(workers or CORES, scheduler)
    inputs = list(inputs_of(paths))
    names = [os.fspath(each) for each in inputs if not isinstance(each, Frame)]
    frames = [each for each in inputs if isinstance(each, Frame)]
    return extract_paths(transaction, names, frames, options, pool, progress)


def reason(
    transaction: "Transaction",
    progress: Progress,
    time_limit: float | None,
    seed: int,
    wcnf: StrPath | None,
    workers: int | None = None,
    scheduler: str | None = None,
    corpus: "StoredCorpus | None" = None,
) -> list[str]:
    from rdfkbc.pipeline.reasoning import reason
    from rdfkbc.workers import CORES, WorkerPool

    problem_file = Path(wcnf) if wcnf else None
    return reason(
        transaction,
        seed=seed,
        time_limit=time_limit,
        wcnf=problem_file,
        pool=WorkerPool(workers or CORES, scheduler),
        progress=progress,
        corpus=corpus,
    )


def extract_options(
    id_column: str = "id",
    text_column: str | Sequence[str] = "text",
    extractors: "Plugins" = (),
    llm: tuple[str | None, str | None, int | None] = (None, None, None),
    **options: Any,
) -> "ExtractOptions":
    """`llm` is its URL, its model and the size of its sample."""
    from rdfkbc.documents.rows import Columns
    from rdfkbc.extract.plugins import checked_plugins
    from rdfkbc.llm.client import Llm
    from rdfkbc.pipeline.extraction import ExtractOptions

    if any(each is not None for each in llm):
        options["llm"] = Llm.of(*llm)
    return ExtractOptions(Columns(id_column, tuple(flattened([text_column]))), checked_plugins(extractors), **options)


def report(
    transaction: "Transaction", decoded: Decoding, loaded: "LoadSummary | None" = None, intake: "Intake | None" = None
) -> Report:
    """Of a step that has read files."""
    return dataclasses.replace(
        Report.of(transaction.manifest),
        skipped=[problem for step in (loaded, intake) if step for problem in step.skipped],
        load_remarks=loaded.remarks if loaded else [],
        remarks=[*decoded.guesses.values(), *(intake.remarks if intake else ())],
        estimated_seconds=intake.estimated_seconds if intake else None,
    )
