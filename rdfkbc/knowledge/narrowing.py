"""The knowledge of a run that extracts only some properties."""

from collections.abc import Sequence
from dataclasses import replace

from rdfkbc.errors import KbcError
from rdfkbc.knowledge.directory import Directory
from rdfkbc.knowledge.knowledge import Knowledge
from rdfkbc.rdf.terms import digest


def narrowed(knowledge: Knowledge, names: Sequence[str], namespaces: Sequence[tuple[str, str]]) -> Knowledge:
    """To the properties of these names and their seed facts, if any are named. All names and types stay."""
    if not names:
        return knowledge
    directory = Directory.of_properties(knowledge, namespaces)
    try:
        chosen = {term for name in names for term in directory.find(name)}
    except KbcError as error:
        raise KbcError(f"--property: {error} --all-properties extracts all.") from error
    return replace(
        knowledge,
        properties={term: each for term, each in knowledge.properties.items() if term in chosen},
        facts=tuple(fact for fact in knowledge.facts if fact[1] in chosen),
        digest=digest(knowledge.digest, *sorted(chosen)),
        narrowed_from=knowledge,
    )
