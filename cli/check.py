"""The command that looks an ontology over before a long run."""

from typing import Annotated

import typer

from rdfkbc import KnowledgeBase
from rdfkbc.check.findings import EXAMPLES, HERMIT_SECONDS

from .display import printable, progress
from .options import DEFAULT_STORE, Store


def check(
    store: Store = DEFAULT_STORE,
    show_all: Annotated[bool, typer.Option("--all", help="List everything, not a few examples of each kind.")] = False,
    time_limit: Annotated[
        float, typer.Option(min=0, max=10**6, metavar="SECONDS", help="For each of HermiT's two tests; 0 skips them.")
    ] = HERMIT_SECONDS,
) -> None:
    """Show which axioms are enforced and which are not, unsatisfiable classes, and entities without names."""
    with progress() as show:
        findings = KnowledgeBase(store, progress=show).check(time_limit=time_limit)
    typer.echo(printable(findings.text(None if show_all else EXAMPLES)))
    if findings.contradiction:
        raise typer.Exit(1)
