"""The commands that only read the store."""

import signal
import sys
from typing import Annotated

import typer

from rdfkbc import KnowledgeBase
from rdfkbc.errors import some_of
from rdfkbc.results.formats import AnswerFormat

from .answers import print_answer
from .display import REASONING_STAGES, TEXT_STAGES, Log, counted, printable, remarks, warn_if_out_of_date
from .options import DEFAULT_STORE, Store


def status(store: Store = DEFAULT_STORE) -> None:
    """Show the sources, the count at each stage, and whether the results are out of date."""
    report = KnowledgeBase(store).status()
    settings = report.settings
    lines = [f"Store {store}: base {settings.base}, language {settings.language}, model {settings.model or 'default'}"]
    lines += [f"Loaded {source.name}: {source.triples:,} triples" for source in report.sources]
    lines += [f"Trained the {kind}: {model.summary}" for kind, model in report.models.items()]
    lines += [f"Keeps the answers of {name}" for name in report.llms]
    lines += [counted(report, TEXT_STAGES), counted(report, REASONING_STAGES), *remarks(report)]
    if report.missing:
        lines.append(
            f"Gone from their folders, but still in the store: {some_of(report.missing)}."
            " `rdfkbc extract FOLDER --sync` retracts them."
        )
    if not report.reasoned:
        lines.append("There are no results yet: run `rdfkbc reason`.")
    elif report.out_of_date:
        lines.append("Results are out of date: run `rdfkbc reason`.")
    elif not report.missing:
        lines.append("Results are up to date.")
    typer.echo(printable("\n".join(filter(None, lines))))


def query(
    sparql: Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")],
    store: Store = DEFAULT_STORE,
    format: Annotated[AnswerFormat, typer.Option(case_sensitive=False)] = AnswerFormat.TABLE,
) -> None:
    """Run a SPARQL query. The default graph is the selected world; GRAPH reaches everything else."""
    kb = KnowledgeBase(store, progress=Log())
    warn_if_out_of_date(report := kb.status(check_folders=False))
    # Oxigraph does not return to Python until it has an answer, so Ctrl-C must end the process.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with kb.query_results(sys.stdin.read() if sparql == "-" else sparql) as results:
            print_answer(results, format, report.prefixes)
    finally:
        signal.signal(signal.SIGINT, handler)


def explain(subject: str, predicate: str, object: str, store: Store = DEFAULT_STORE) -> None:
    """Say why a fact was accepted, rejected or never proposed. Takes IRIs, prefixed names or labels."""
    kb = KnowledgeBase(store)
    typer.echo(printable(kb.explain(subject, predicate, object)))
    warn_if_out_of_date(kb.status(check_folders=False))
