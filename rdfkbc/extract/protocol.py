"""What every extractor is: the rules, the trained models, loaded claims and users' plug-ins."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from rdfkbc.documents.document import Document
from rdfkbc.evidence.reading import Sentence
from rdfkbc.knowledge import Knowledge

Found = TypeVar("Found", covariant=True)
"""`FoundMention` and `FoundClaim`. The rules alone yield mentions that are already tied to the parse."""


class Context(NamedTuple):
    """What an extractor may consult beside the document."""

    knowledge: Knowledge
    """The loaded properties, classes, names and seed facts."""
    parse: Callable[[Document], Sequence[Sentence]]
    """A document's sentences, with their tokens, dependencies and named entities."""


class Extractor(Protocol[Found]):
    """Finds mentions and claims in a text. Linking, checking and weighing them is left to rdfkbc."""

    def extract(self, document: Document, context: Context) -> Iterable[Found]:
        """Whatever it finds in the document, in any order."""


def extract_batch(extractor: Extractor[Found], documents: Sequence[Document], context: Context) -> list[list[Found]]:
    """The findings of each document. An extractor that is faster in batches has a method of this name."""
    if batched := getattr(extractor, "extract_batch", None):
        return [list(found) for _, found in zip(documents, batched(documents, context), strict=True)]
    return [list(extractor.extract(document, context)) for document in documents]
