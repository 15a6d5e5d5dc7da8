"""What a model is trained on, and what training gives."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rdfkbc.documents import Document
from rdfkbc.extract import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Triple


@dataclass(frozen=True)
class Material:
    knowledge: Knowledge
    documents: Sequence[Document]
    """By id."""
    read: Callable[[list[Document]], list[Reading]]
    """Extraction without any trained model, so that training again gives the same model."""
    base: str
    encoder: str | None
    """The hub name or folder of the pretrained encoder, if the user chose one."""
    seed: int
    file: Path
    """Where the model is to be saved."""
    progress: Progress
    cache: Path
    """The store's folder for what can be computed again."""
    concepts: Iterable[Triple] = ()
    """What was loaded about the meanings of words, such as WordNet. It can be read once."""


@dataclass(frozen=True)
class Trained:
    summary: str
    """For the user: what it learned from, and its score on held-out examples."""
    documents: Sequence[Document] = ()
    """Those whose text it has seen."""
