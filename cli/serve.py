"""The command that serves the endpoint and the browser."""

from pathlib import Path
from typing import Annotated

import typer

from rdfkbc import KnowledgeBase
from rdfkbc.server.settings import MEGABYTES, PORT, SECONDS

from .display import say
from .options import DEFAULT_STORE, Store


def serve(
    store: Store = DEFAULT_STORE,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="On 127.0.0.1; 0 takes a free one.")] = PORT,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="Stop a query after this long.")] = SECONDS,
    memory_limit: Annotated[
        int, typer.Option(min=100, metavar="MB", help="Stop a query that takes more memory.")
    ] = MEGABYTES,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Let this site's pages query the endpoint; repeatable.")
    ] = None,
    review: Annotated[bool, typer.Option("--review", help="Let the browser record a curator's decisions.")] = False,
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the calibration against this, as `evaluate` does.")
    ] = None,
) -> None:
    """Serve a SPARQL endpoint at /sparql, and a browser for the facts and their reasons at /."""
    KnowledgeBase(store).serve(
        port=port,
        time_limit=time_limit,
        memory_limit=memory_limit,
        allow_origins=allow_origin or (),
        review=review,
        gold=gold,
        ready=lambda address: say(f"Browse {address} or query {address}sparql. Ctrl-C stops the server."),
    )
