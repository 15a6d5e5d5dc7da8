"""`rdfkbc changes`: the facts that were added and removed."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rdfkbc import KnowledgeBase
from rdfkbc.results.formats import ChangeFormat

from .display import printable, say, warn_if_out_of_date
from .options import DEFAULT_STORE, Store


def changes(
    store: Store = DEFAULT_STORE,
    since: Annotated[
        Path | None, typer.Option(metavar="EXPORT", help="Compare with this earlier export, in any of its formats.")
    ] = None,
    format: Annotated[
        ChangeFormat | None,
        typer.Option(case_sensitive=False, help="ru is SPARQL Update. By default the output's extension, else a list."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
) -> None:
    """List the facts that the last `reason` added and removed. A shift in confidence is no change."""
    kb = KnowledgeBase(store)
    if format or output:
        added, removed = kb.export_changes(output or sys.stdout.buffer, format, since=since)
    else:
        found = kb.changes(since)
        added, removed = len(found.added), len(found.removed)
        for line in found.lines():
            typer.echo(printable(line))
    warn_if_out_of_date(kb.status(check_folders=False))
    say(f"facts added: {added:,}, facts removed: {removed:,}")
