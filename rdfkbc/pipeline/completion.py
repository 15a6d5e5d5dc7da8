"""`complete`: asking the completer about the loaded knowledge."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rdfkbc.collector import uncollected
from rdfkbc.errors import KbcError
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.directory import Directory
from rdfkbc.knowledge.entities import entities_of
from rdfkbc.neural import require_extra
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term
from rdfkbc.sources.predictions import Prediction
from rdfkbc.sources.stored_knowledge import loaded_knowledge
from rdfkbc.store.manifest import ModelKind
from rdfkbc.store.models import Models
from rdfkbc.store.snapshot import Snapshot

if TYPE_CHECKING:
    from rdfkbc.neural.completer import Completer


@uncollected()
def complete(
    current: Snapshot, entities: Sequence[str], predicate: str, *, top: int, heads: bool, progress: Progress
) -> Iterator[Prediction]:
    """The answers are computed as they are read, which may be after the snapshot has been closed."""
    manifest, store = current.manifest, current.generation.parent
    require_extra(ModelKind.COMPLETER)
    if ModelKind.COMPLETER not in manifest.models:
        raise KbcError(f"{store}: has no completer yet. Run `rdfkbc train completer` first.")
    if top < 1:
        raise KbcError(f"The top {top} answers are none. Ask for one or more.")
    progress("Indexing names and facts")
    knowledge = loaded_knowledge(current)
    property = _property(knowledge, predicate, manifest.namespaces)
    names = {term: knowledge.names.get(term, ()) for term in entities_of(knowledge)}
    if not names:
        raise KbcError(f"{store}: has no entities. Load some, with their names and descriptions.")
    directory = Directory("entity", names, manifest.namespaces)
    asked = list(dict.fromkeys(term for name in entities for term in directory.find(name)))
    completer = open_completer(current, knowledge, progress)
    return completer.predictions(
        asked or completer.without_value(property, heads=heads), property, heads=heads, top=top
    )


def open_completer(current: Snapshot, knowledge: Knowledge, progress: Progress) -> "Completer":
    from rdfkbc.neural.completer import Completer

    file = Models(current.generation, current.manifest).file(ModelKind.COMPLETER)
    return Completer(file, knowledge, current.generation.with_name("cache"), progress)


def _property(knowledge: Knowledge, name: str, namespaces: Sequence[tuple[str, str]]) -> Term:
    found = Directory.of_properties(knowledge, namespaces).find(name)
    if len(found) > 1:
        raise KbcError(f"The property {name!r} could be {' or '.join(found[:5])}. Give its IRI or its prefixed name.")
    if (kind := knowledge.properties[found[0]].kind) not in ("entity", "any"):
        raise KbcError(
            f"The values of {name!r} are of the kind {kind}, and the completer only predicts entities."
            " `rdfkbc extract` finds such values in documents."
        )
    return found[0]
