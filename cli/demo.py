"""The `demo` command."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from rdfkbc import KnowledgeBase

from .display import progress, summarise
from .options import DEFAULT_STORE, Store

if TYPE_CHECKING:
    from rdfkbc.demo.tour import Conflict, NewEntity, Pattern, Tour
    from rdfkbc.results.facts import Fact

_INTRODUCTION = "The demo reads short documents about the islands of Orrowan. Everything in them is fiction."
_QUERY = "SELECT ?who ?place { [] rdfs:label ?who ; :birthPlace/rdfs:label ?place }"


def demo(store: Store = DEFAULT_STORE) -> None:
    """Build a small fictional example, and show what was accepted and rejected, and why."""
    with progress() as show:
        tour = KnowledgeBase(store, progress=show).demo()
    summarise(tour.report)
    typer.echo(f"\n{_INTRODUCTION}")
    sections = {
        "A learned pattern finds new facts": tour.pattern and _pattern(tour.pattern),
        "An unknown name becomes a new entity": tour.new_entity and _new_entity(tour.new_entity),
        "A constraint settles an ambiguous name": tour.ambiguity and _conflict(tour.ambiguity),
        "A contradiction is rejected": tour.contradiction and _conflict(tour.contradiction),
        "Try next": _next_steps(tour, store),
    }
    for title, lines in sections.items():
        if lines:
            typer.secho(f"\n{title}", bold=True)
            typer.echo("\n".join(f"  {line}" for line in lines))
    typer.echo("\nFor your own documents, see `rdfkbc build --help`, and give them another --store.")


def _pattern(pattern: "Pattern") -> Iterator[str]:
    meaning, count = pattern.found[0].predicate_label, len(pattern.taught_by)
    yield f"{count} seed facts taught that “{pattern.wording}” means {meaning}, such as:"
    yield _verdict(pattern.taught_by[0])
    yield _quoted(pattern.taught_by[0])
    yield "The same pattern then found:"
    yield from map(_verdict, pattern.found)


def _new_entity(entity: "NewEntity") -> Iterator[str]:
    yield f"{entity.name} is not in the seed, and is now <{entity.iri}> ({', '.join(entity.types)})."
    yield from map(_verdict, entity.facts)


def _conflict(conflict: "Conflict") -> Iterator[str]:
    loser, rival = conflict.loser, conflict.rival
    yield _verdict(loser)
    yield _quoted(loser)
    passages = ", ".join(evidence.document or "" for evidence in rival.evidence)
    yield f"The ontology says that {conflict.rule}, and {'other passages say' if passages else 'the seed says'}:"
    yield _verdict(rival)
    if passages:
        yield f"{'':12}{passages}"
    if conflict.other_reading:
        yield "So the name has its other meaning here:"
        yield _verdict(conflict.other_reading)


def _next_steps(tour: "Tour", store: Path) -> Iterator[str]:
    commands = [["query", _QUERY], ["export", "--output", "orrowan.trig"]]
    if conflict := tour.contradiction:
        loser = conflict.loser
        commands.insert(0, ["explain", loser.subject_label, loser.predicate_label, loser.object_label])
    for name, *arguments in commands:
        yield shlex.join(["rdfkbc", name, "--store", str(store), *arguments])


def _verdict(fact: "Fact") -> str:
    if fact.origin == "seed":
        return f"  {'seed':10}{fact}"
    return f"  {fact.status:10}{fact}  ({fact.confidence:.2f})"


def _quoted(fact: "Fact") -> str:
    return f"{'':12}“{fact.evidence[0].quote}” ({fact.evidence[0].document})"
