"""`rdfkbc complete`."""

import json
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, partial
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Annotated

import typer

from rdfkbc import KnowledgeBase

from .display import printable, progress, say
from .options import DEFAULT_STORE, Store

if TYPE_CHECKING:
    from rdfkbc.sources.predictions import Prediction


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def complete(
    predicate: Annotated[str, typer.Option(metavar="IRI", help="The property: an IRI, a prefixed name or a label.")],
    entities: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ENTITY]...", help="By default, those that lack a value and could have one."),
    ] = None,
    store: Store = DEFAULT_STORE,
    top: Annotated[int, typer.Option(min=1, metavar="K", help="Answers for each entity.")] = 3,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.TABLE,
    heads: Annotated[bool, typer.Option("--heads", help="Predict subjects, with each entity as the object.")] = False,
    add: Annotated[bool, typer.Option("--add", help="Store the answers as candidates for `reason`.")] = False,
) -> None:
    """Predict missing values from names and descriptions, with the words that each rests on."""
    with progress() as show:
        kb = KnowledgeBase(store, progress=show)
        found = kb.complete(entities or (), predicate=predicate, top=top, heads=heads, add=add)
        first = list(islice(found, 1))
    if not first:
        say("Nothing is left to predict." if entities else "No entity lacks a value and could have one. Name some.")
        return
    found = chain(first, found)
    sys.stdout.writelines(_json_lines(found) if format is Format.JSONL else _table(found, heads))
    if add:
        say("Added these predictions as candidates. Run `rdfkbc reason` to check them against the ontology.")


def _json_lines(predictions: Iterable["Prediction"]) -> Iterator[str]:
    """Millions of lines repeat few strings."""
    spell = cache(partial(json.dumps, ensure_ascii=False))
    for each in predictions:
        yield (
            f"""{{"subject": {spell(each.subject)}, "predicate": {spell(each.predicate)}, """
            f""""object": {spell(each.object)}, "score": {each.score}, "words": {spell(each.words)}, """
            f""""subject_label": {spell(each.subject_label)}, "predicate_label": {spell(each.predicate_label)}, """
            f""""object_label": {spell(each.object_label)}, "status": "predicted"}}\n"""
        )


def _table(predictions: Iterable["Prediction"], heads: bool) -> Iterator[str]:
    for _, group in groupby(predictions, lambda each: each.object if heads else each.subject):
        answers = list(group)
        labels = [" ".join((each.subject_label if heads else each.object_label).split()) for each in answers]
        first, width = answers[0], max(map(len, labels))
        question = (
            ("?", first.predicate_label, first.object_label)
            if heads
            else (first.subject_label, first.predicate_label, "?")
        )
        yield printable(f"{' / '.join(question)}: predicted\n")
        for each, label in zip(answers, labels, strict=True):
            words = f"“{' '.join(' … '.join(each.words).split())}”" if each.words else ""
            yield printable(f"  {each.score:.2f}  {label:{width}}  {words}".rstrip() + "\n")
