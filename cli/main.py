"""The commands, and how failures become exit statuses."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from rdfkbc import KbcError

from . import reading, writing
from .changes import changes
from .check import check
from .complete import complete
from .demo import demo
from .display import say
from .evaluate import evaluate, patterns, rules
from .export import export
from .options import add_command
from .review import review
from .serve import serve
from .solve import solve
from .train import train

app = typer.Typer(
    context_settings={"max_content_width": 120},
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
    train,
    complete,
    check,
    reading.status,
    reading.query,
    reading.explain,
    changes,
    export,
    serve,
    evaluate,
    patterns,
    rules,
    solve,
):
    add_command(app, command)
app.add_typer(review)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("rdfkbc"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn documents into a consistent RDF knowledge base. Start with `rdfkbc demo`."""


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or Typer would look through all installed packages
    atexit.register(gc.freeze)  # or Python would search all that is left for cycles, for up to a second
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as on standard error, for a console that lacks a letter
    try:
        app(prog_name="rdfkbc")
    except (KbcError, OSError) as error:  # standard output can fail too, on a full disk
        say(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        say("Error: out of memory. The store is as it was. Give the command more memory, or less input at a time.")
        sys.exit(1)
