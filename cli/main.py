"""The commands, and how failures become exit statuses."""

import sys

import typer

from rdfkbc import KbcError

from . import reading, writing
from .check import check
from .demo import demo
from .display import say
from .evaluate import evaluate, patterns
from .export import export
from .review import review
from .serve import serve
from .solve import solve

app = typer.Typer(
    help="Turn documents into a consistent RDF knowledge base. Start with `rdfkbc demo`.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo,
    writing.load,
    writing.extract,
    writing.reason,
    writing.build,
    writing.remove,
    check,
    reading.status,
    reading.query,
    reading.explain,
    export,
    serve,
    evaluate,
    patterns,
    solve,
):
    app.command()(command)
app.add_typer(review)


def main() -> None:
    try:
        app(prog_name="rdfkbc")
    except (KbcError, OSError) as error:  # standard output can fail too, on a full disk
        say(f"Error: {error}")
        sys.exit(1)
