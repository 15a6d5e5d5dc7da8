"""`rdfkbc review`: the queue, and the curator's decisions."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rdfkbc import KnowledgeBase
from rdfkbc.results.formats import QueueOrder

from .display import printable, say, warn_if_out_of_date
from .options import DEFAULT_STORE, Properties, Store, add_command

if TYPE_CHECKING:
    from rdfkbc.review.decision import Decision

review = typer.Typer(
    name="review",
    help="Put facts and entities right. Decisions bind every later `reason`.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_SHOWN = 20


def queue(
    store: Store = DEFAULT_STORE,
    order: Annotated[QueueOrder, typer.Option(case_sensitive=False)] = QueueOrder.USEFUL,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"By default {_SHOWN} on the screen, and all in a file.")
    ] = None,
    property: Properties = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a CSV file to fill in and `apply`.")
    ] = None,
) -> None:
    """List the facts that await a decision."""
    kb = KnowledgeBase(store)
    waiting = kb.review.queue(order, limit or (None if output else _SHOWN), property or ())
    if output:
        waiting.write(output)
    else:
        for item in waiting.items:
            guess = item.fact.predicted
            notes = item.fact.status, "predicted" if guess else None, f"confidence {item.fact.confidence:.2f}", item.why
            typer.echo(printable(f"{item.fact}: {', '.join(filter(None, notes))}"))
            if guess:
                typer.echo(printable(f"  {guess}"))
            for best in item.fact.evidence[:1]:
                if best.quote:
                    typer.echo(printable(f"  “{' '.join(best.quote.split())}” ({best.document})"))
    warn_if_out_of_date(kb.status(check_folders=False))
    say(f"facts listed: {len(waiting.items):,} of {waiting.waiting:,} undecided")


def accept(subject: str, predicate: str, object: str, store: Store = DEFAULT_STORE) -> None:
    """Make a fact hold, even against the seed. Takes IRIs, prefixed names or labels."""
    _confirm([KnowledgeBase(store).review.accept((subject, predicate, object))])


def reject(subject: str, predicate: str, object: str, store: Store = DEFAULT_STORE) -> None:
    """Keep a fact out, with whatever would entail it. Takes IRIs, prefixed names or labels."""
    _confirm([KnowledgeBase(store).review.reject((subject, predicate, object))])


def add(
    subject: str,
    predicate: str,
    object: str,
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="Cite the sentence of this document that names both sides.")
    ] = None,
    store: Store = DEFAULT_STORE,
) -> None:
    """Add a fact that was missed. A name that nothing has makes a new entity."""
    _confirm([KnowledgeBase(store).review.add(subject, predicate, object, document)])


def correct(
    subject: str,
    predicate: str,
    object: str,
    new_subject: Annotated[str | None, typer.Option("--subject", metavar="NAME", help="The right subject.")] = None,
    new_predicate: Annotated[
        str | None, typer.Option("--predicate", metavar="NAME", help="The right property.")
    ] = None,
    new_object: Annotated[str | None, typer.Option("--object", metavar="VALUE", help="The right object.")] = None,
    store: Store = DEFAULT_STORE,
) -> None:
    """Replace a fact by the right one, which takes over its sentence."""
    if new_subject is None and new_predicate is None and new_object is None:
        raise typer.BadParameter("Say what is right with --subject, --predicate or --object.")
    fact, review = (subject, predicate, object), KnowledgeBase(store).review
    _confirm([review.correct(fact, subject=new_subject, predicate=new_predicate, object=new_object)])


def merge(entity: str, into: str, store: Store = DEFAULT_STORE) -> None:
    """Say that two entities are one."""
    _confirm([KnowledgeBase(store).review.merge(entity, into)])


def separate(entity: str, other: str, store: Store = DEFAULT_STORE) -> None:
    """Say that two entities are not the same."""
    _confirm([KnowledgeBase(store).review.separate(entity, other)])


def split(
    entity: str,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...", help="Document ids.")],
    at: Annotated[
        list[int] | None,
        typer.Option(min=0, metavar="OFFSET", help="Only the mention that starts here, with its pronouns. Repeatable."),
    ] = None,
    store: Store = DEFAULT_STORE,
) -> None:
    """Say that these documents, or some mentions in one, speak of a namesake of the entity."""
    if at and len(documents) > 1:
        raise typer.BadParameter("Offsets are those of one document. Give one.", param_hint="--at")
    mentions = [(documents[0], start) for start in at or ()]
    _confirm(KnowledgeBase(store).review.split(entity, () if mentions else documents, mentions))


def duplicates(
    entity: Annotated[str | None, typer.Argument(metavar="[ENTITY]", help="Only the duplicates of this one.")] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N")] = _SHOWN,
    store: Store = DEFAULT_STORE,
) -> None:
    """List the entities that may be one, with the reasons and a quote for each."""
    kb = KnowledgeBase(store)
    found = kb.review.duplicates(limit, entity)
    for pair in found:
        lines = [f"{pair.entity_label} / {pair.other_label}: score {pair.score:.2f}"]
        lines += [f"  {reason}" for reason in pair.reasons]
        lines += [
            f"  “{' '.join(each.quote.split())}” ({each.document})" for each in pair.evidence if each and each.quote
        ]
        lines.append(f"  rdfkbc review merge {shlex.join((pair.entity, pair.other))}")
        typer.echo("\n".join(map(printable, lines)))
    warn_if_out_of_date(kb.status(check_folders=False))
    say(f"likely duplicates: {len(found):,}" + ". `review separate` takes a pair off the list." * bool(found))


def apply(file: Path, store: Store = DEFAULT_STORE) -> None:
    """Follow an exported CSV file: its decision column, and its edited facts as corrections."""
    _confirm(*KnowledgeBase(store).review.apply(file))


def undo(id: Annotated[str, typer.Argument(help="As `review list` shows it.")], store: Store = DEFAULT_STORE) -> None:
    """Take a decision back."""
    _confirm([], [KnowledgeBase(store).review.undo(id)])


def list_decisions(store: Store = DEFAULT_STORE) -> None:
    """List the decisions, with their ids."""
    for decision in KnowledgeBase(store).review.decisions():
        typer.echo(printable(decision))


def _confirm(made: Sequence["Decision"], undone: Sequence["Decision"] = ()) -> None:
    for decision in made[:_SHOWN]:
        say(decision)
    if new := dict.fromkeys(name for decision in made for name in decision.new_entities):
        say(f"These entities are new to the results: {'; '.join(new)}. `rdfkbc review undo ID` takes that back.")
    for decision in undone[:_SHOWN]:
        say(f"Taken back: {decision}")
    hint = ". Run `rdfkbc reason` to bring the results in line." if made or undone else ""
    say(f"decisions recorded: {len(made):,}, taken back: {len(undone):,}{hint}")


for command in (queue, accept, reject, add, correct, merge, separate, split, duplicates, apply, undo):
    add_command(review, command)
add_command(review, list_decisions, "list")
