"""`rdfkbc train`."""

from typing import Annotated

import typer

from rdfkbc import KnowledgeBase
from rdfkbc.store.manifest import ModelKind

from .display import progress, say
from .options import DEFAULT_STORE, Seed, Store


def train(
    model: Annotated[ModelKind, typer.Argument(case_sensitive=False)],
    store: Store = DEFAULT_STORE,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="The pretrained encoder: a Hugging Face name or a folder.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Train a neural model on the store's content, and keep it with the store.

    The reader finds facts, the tagger finds entities and events, and the completer predicts missing values.
    """
    with progress() as show:
        report = KnowledgeBase(store, progress=show).train(model, encoder=encoder, seed=seed)
    say(f"Trained the {model}: {report.models[model].summary}")
    say(f"Run `rdfkbc {'complete' if model is ModelKind.COMPLETER else 'reason'}` to use it.")
