"""`rdfkbc export`: to a file, or into another triple store."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from rdfkbc import KnowledgeBase
from rdfkbc.results.formats import ExportFormat, Listed

from .display import progress, say, warn_if_out_of_date
from .options import DEFAULT_STORE, Properties, Store


def export(
    store: Store = DEFAULT_STORE,
    format: Annotated[
        ExportFormat | None, typer.Option(case_sensitive=False, help="By default the output's extension, else trig.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    status: Annotated[
        list[Listed] | None,
        typer.Option(
            case_sensitive=False,
            help="Only facts of this status; repeatable. Among the rejected, `unasserted` are those that are only"
            " denied, alleged, planned or asked, and `contradicting` those that conflict with the seed.",
        ),
    ] = None,
    min_confidence: Annotated[float, typer.Option(min=0, max=1, help="Only facts at least this probable.")] = 0,
    property: Properties = None,
    conforming: Annotated[
        bool,
        typer.Option("--conforming", help="Hold back the entities that lack a value which a SHACL shape requires."),
    ] = False,
    evidence: Annotated[
        bool,
        typer.Option("--evidence", help="Write the documents with their mentions and occurrences instead, for `load`."),
    ] = False,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Replace the result graphs at this Graph Store Protocol endpoint."
            " Signs in with RDFKBC_USER and RDFKBC_PASSWORD, or RDFKBC_TOKEN.",
        ),
    ] = None,
    changes: Annotated[
        bool, typer.Option("--changes", help="With --to: it is a SPARQL Update endpoint; send only what differs there.")
    ] = False,
    sparql: Annotated[
        str | None, typer.Option(metavar="PATH", help="With --to: the query endpoint, to count or compare by.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --to: only say what would be replaced.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="With --to: overwrite another store's results.")] = False,
) -> None:
    """Write the results as RDF, JSON Lines or a spreadsheet, or load them into a triple store."""
    statuses, properties = status or (), property or ()
    if evidence:
        if statuses or min_confidence or properties or conforming or to or changes or sparql or dry_run or replace:
            raise typer.BadParameter("--evidence takes only --format and --output.")
        with progress() as show:
            count = KnowledgeBase(store, progress=show).export(output or sys.stdout.buffer, format, evidence=True)
        say(f"documents exported with their evidence: {count:,}")
        return
    wanted: dict[str, Any] = {"status": statuses, "min_confidence": min_confidence, "property": properties}
    wanted["conforming"] = conforming
    if to is None:
        if changes or sparql or dry_run:
            raise typer.BadParameter("--changes, --sparql, --dry-run and --replace go with --to.")
        count = KnowledgeBase(store).export(output or sys.stdout.buffer, format, **wanted)
    else:
        if format or output:
            raise typer.BadParameter("--to takes neither --format nor --output.")
        options: dict[str, Any] = wanted | {"sparql": sparql, "dry_run": dry_run, "replace": replace}
        if changes:
            _send_changes(store, to, options)
            return
        with progress() as show:
            upload = KnowledgeBase(store, progress=show).export_to(to, **options)
        for graph, size in upload.triples.items():
            found = upload.found[graph]
            counts = f"{size:,} triples would replace {found:,}" if dry_run else f"{size:,} sent, {found:,} read back"
            say(f"{graph}: {counts}")
        count = upload.facts
    warn_if_out_of_date(KnowledgeBase(store).status(check_folders=False))
    say(f"A dry run: nothing was written. Facts to export: {count:,}" if dry_run else f"facts exported: {count:,}")


def _send_changes(store: Path, url: str, options: dict[str, Any]) -> None:
    with progress() as show:
        sent = KnowledgeBase(store, progress=show).export_changes_to(url, **options)
    warn_if_out_of_date(KnowledgeBase(store).status(check_folders=False))
    counts = f"triples inserted: {sent.inserted:,}, deleted: {sent.deleted:,}"
    say(f"A dry run: nothing was written. It would have {counts}" if options["dry_run"] else counts)
