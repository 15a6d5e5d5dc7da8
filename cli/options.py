"""What several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from rdfkbc.store.manifest import JUDGEMENTS

Store = Annotated[
    Path, typer.Option("--store", envvar="RDFKBC_STORE", metavar="DIR", help="The knowledge base's folder.")
]
DEFAULT_STORE = Path("kb")

Base = Annotated[
    str | None,
    typer.Option(metavar="IRI", help="Name new entities and result graphs under this IRI. Kept with the store."),
]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="The language of documents and names; en at first. Kept with the store."),
]
Model = Annotated[
    str | None, typer.Option(metavar="NAME", help="A spaCy pipeline, by name or folder. Kept with the store.")
]
Properties = Annotated[
    list[str] | None, typer.Option("--property", metavar="NAME", help="Only facts of this property; repeatable.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Cores that parse and run models; all by default.")
]
TimeLimit = Annotated[
    float | None,
    typer.Option(min=0, metavar="SECONDS", help="Search this long for the best world. Results may then vary."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Seed of the random numbers.")]
IdColumn = Annotated[str, typer.Option(metavar="NAME", help="The column or JSON field of a document's id.")]
TextColumns = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="The column or JSON field of its text; repeatable.")
]
Extractors = Annotated[
    list[str] | None,
    typer.Option(
        "--extractor", metavar="MODULE:NAME", help="Also run this extractor of your own on the documents; repeatable."
    ),
]
Fast = Annotated[
    bool | None,
    typer.Option(
        "--fast/--no-fast",
        show_default=False,
        help="Run no large model. It finds fewer facts, in seconds. The store remembers it.",
    ),
]
Judgements = Annotated[
    int | None,
    typer.Option(
        min=1,
        metavar="N",
        help=f"What the large models may spend. The default, {JUDGEMENTS:,}, takes two cores 4 to 13 minutes.",
    ),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of the files that are not UTF-8, such as cp1250.")
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Let documents take the place of those with their ids from other files.")
]
Sync = Annotated[bool, typer.Option("--sync", help="Retract the documents that have left these files and folders.")]


def add_command(app: typer.Typer, command: Callable[..., None], name: str | None = None) -> None:
    """The list of commands shows its whole first sentence, which Typer would cut at the end of the line."""
    summary = (command.__doc__ or "").partition("\n")[0].partition(". ")[0].rstrip(".")
    app.command(name, short_help=f"{summary}.")(command)
