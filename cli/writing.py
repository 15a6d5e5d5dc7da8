"""The commands that change the store."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from rdfkbc import KnowledgeBase

from .display import TEXT_STAGES, counted, intake, progress, say, summarise
from .options import (
    DEFAULT_STORE,
    Base,
    Encoding,
    Extractors,
    Fast,
    IdColumn,
    Judgements,
    Language,
    Model,
    Replace,
    Seed,
    Store,
    Sync,
    TextColumns,
    TimeLimit,
    Workers,
)

# Strings, because a document's id is its path exactly as it was given.
Documents = Annotated[list[str], typer.Argument(metavar="PATH...", help="Documents: files and folders.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Parse and run the large models on this Dask cluster.")
]
LlmUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="Also send the documents to this OpenAI-compatible server, for its claims. The key is $OPENAI_API_KEY.",
    ),
]
LlmModel = Annotated[str | None, typer.Option(metavar="NAME", help="The model that --llm asks.")]
LlmSample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Let --llm read only N passages, at one request each.")
]
Sample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Read only N documents, and estimate the time for all.")
]
OnlyProperties = Annotated[
    list[str] | None,
    typer.Option(
        "--property", metavar="NAME", help="Extract only this property; repeatable. Kept until --all-properties."
    ),
]
AllProperties = Annotated[bool, typer.Option("--all-properties", help="Extract all properties again.")]


def load(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="RDF, a table, a Wikidata download, or the word starter.")
    ],
    store: Store = DEFAULT_STORE,
    base: Base = None,
    language: Language = None,
    encoding: Encoding = None,
) -> None:
    """Add ontologies, seed facts, rules and other extractors' claims. Loading a file again replaces it."""
    with progress() as show:
        report = KnowledgeBase(store, base=base, language=language, progress=show).load(files, encoding=encoding)
    imported = {path for source in report.sources for path in source.imports.values()}
    for source in report.sources:
        if Path(source.name) in files:
            say(f"Loaded {source.name}: {source.triples:,} triples")
        elif source.path in imported:
            say(f"Imported {source.name}: {source.triples:,} triples")
    for line in [*intake(report), *report.gaps]:
        say(line)
    if report.skipped:
        raise typer.Exit(3)


def extract(
    paths: Documents,
    store: Store = DEFAULT_STORE,
    extractors: Extractors = None,
    llm: LlmUrl = None,
    llm_model: LlmModel = None,
    llm_sample: LlmSample = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    sample: Sample = None,
    id_column: IdColumn = "id",
    text_column: TextColumns = None,
    encoding: Encoding = None,
    replace: Replace = False,
    sync: Sync = False,
    base: Base = None,
    language: Language = None,
    model: Model = None,
    properties: OnlyProperties = None,
    all_properties: AllProperties = False,
    fast: Fast = None,
    judgements: Judgements = None,
) -> None:
    """Read documents, and write the mentions, meanings and patterns in them."""
    with progress() as show:
        kb = KnowledgeBase(store, base=base, language=language, model=model, progress=show)
        report = kb.extract(
            paths,
            extractors=extractors or (),
            llm=llm,
            llm_model=llm_model,
            llm_sample=llm_sample,
            property=_narrowing(properties, all_properties),
            workers=workers,
            scheduler=scheduler,
            sample=sample,
            fast=fast,
            judgements=judgements,
            id_column=id_column,
            text_column=text_column or "text",
            encoding=encoding,
            replace=replace,
            sync=sync,
        )
    summarise(report)


def remove(
    names: Annotated[list[str], typer.Argument(metavar="ID...", help="Document ids, FOLDER/, files, or models.")],
    store: Store = DEFAULT_STORE,
) -> None:
    """Retract documents, loaded files or trained models."""
    with progress() as show:
        report = KnowledgeBase(store, progress=show).remove(names)
    say(f"files: {len(report.sources):,}, {counted(report, TEXT_STAGES)}")
    say("Run `rdfkbc reason` to decide again what rested on them, and to erase their text from the disk.")
    for line in [*report.remarks, *report.memories]:
        say(line)


def reason(
    store: Store = DEFAULT_STORE,
    time_limit: TimeLimit = None,
    seed: Seed = 0,
    base: Base = None,
    wcnf: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the ground problem as WCNF.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    properties: OnlyProperties = None,
    all_properties: AllProperties = False,
    fast: Fast = None,
    judgements: Judgements = None,
) -> None:
    """Select the best consistent world, and write it back with provenance."""
    with progress() as show:
        kb = KnowledgeBase(store, base=base, progress=show)
        report = kb.reason(
            time_limit=time_limit,
            seed=seed,
            wcnf=wcnf,
            workers=workers,
            scheduler=scheduler,
            property=_narrowing(properties, all_properties),
            fast=fast,
            judgements=judgements,
        )
    summarise(report)


def build(
    paths: Documents,
    load: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A file to load first; repeatable.")] = None,
    store: Store = DEFAULT_STORE,
    extractors: Extractors = None,
    llm: LlmUrl = None,
    llm_model: LlmModel = None,
    llm_sample: LlmSample = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    sample: Sample = None,
    id_column: IdColumn = "id",
    text_column: TextColumns = None,
    encoding: Encoding = None,
    replace: Replace = False,
    sync: Sync = False,
    time_limit: TimeLimit = None,
    seed: Seed = 0,
    base: Base = None,
    language: Language = None,
    model: Model = None,
    properties: OnlyProperties = None,
    all_properties: AllProperties = False,
    fast: Fast = None,
    judgements: Judgements = None,
) -> None:
    """Load, extract and reason in one step."""
    with progress() as show:
        kb = KnowledgeBase(store, base=base, language=language, model=model, progress=show)
        report = kb.build(
            paths,
            load=load or (),
            extractors=extractors or (),
            llm=llm,
            llm_model=llm_model,
            llm_sample=llm_sample,
            property=_narrowing(properties, all_properties),
            workers=workers,
            scheduler=scheduler,
            sample=sample,
            id_column=id_column,
            text_column=text_column or "text",
            encoding=encoding,
            replace=replace,
            sync=sync,
            time_limit=time_limit,
            seed=seed,
            fast=fast,
            judgements=judgements,
        )
    summarise(report, _next_steps(store) if report.counts.get("accepted") else None)


def _narrowing(properties: list[str] | None, all_properties: bool) -> list[str] | None:
    if properties and all_properties:
        raise typer.BadParameter("Give only one of --property and --all-properties.")
    return [] if all_properties else properties or None


def _next_steps(store: Path) -> str:
    where = "" if store == DEFAULT_STORE else f" --store {shlex.quote(str(store))}"
    return (
        f"`rdfkbc export --status accepted --output facts.csv{where}` writes the new facts and their quotes as a"
        f" spreadsheet, and `rdfkbc serve{where}` shows them in a browser."
    )
