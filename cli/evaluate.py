"""The commands that show how good the results are, and what was learned."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rdfkbc import KnowledgeBase

from .display import printable, progress, say, warn_if_out_of_date
from .options import DEFAULT_STORE, Store

if TYPE_CHECKING:
    from rdfkbc.evaluation.scores import Case, Evaluation


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option(case_sensitive=False)]


def evaluate(
    gold: Annotated[Path, typer.Argument(help="Annotated documents in JSON Lines, or triples in RDF, CSV or TSV.")],
    store: Store = DEFAULT_STORE,
    format: FormatOption = Format.TABLE,
    errors: Annotated[int, typer.Option(min=0, metavar="N", help="Show this many mistakes of each kind.")] = 10,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Also draw the calibration here.")] = None,
) -> None:
    """Measure precision, recall, F1 and calibration against annotated documents or gold triples."""
    from rdfkbc.evaluation.plots import svg_plot
    from rdfkbc.files import replacing

    if plot and plot.suffix.lower() != ".svg":
        raise typer.BadParameter("the plot is an SVG file, so its name must end in .svg", param_hint="--plot")
    with progress() as shown:
        evaluation = KnowledgeBase(store, progress=shown).evaluate(gold)
    if format is Format.JSON:
        typer.echo(json.dumps(evaluation.as_json(errors), indent=2))
    else:
        typer.echo(printable("\n".join(_report(evaluation, errors))))
    for warning in evaluation.warnings:
        say(f"Warning: {warning}")
    if plot:
        with replacing(plot) as file:
            file.write(svg_plot(evaluation.calibration).encode())


def patterns(
    property: Annotated[str | None, typer.Argument(help="An IRI, a prefixed name or a label; else all.")] = None,
    store: Store = DEFAULT_STORE,
    format: FormatOption = Format.TABLE,
) -> None:
    """List the learned patterns, with the number of facts that each states and its estimated precision."""
    kb = KnowledgeBase(store)
    found = kb.patterns(property)
    if format is Format.JSON:
        typer.echo(json.dumps([asdict(each) for each in found], indent=2))
    elif found:
        width = max(len("property"), *(len(each.property_label) for each in found))
        lines = [f"{'property':<{width}}  support  precision  pattern"]
        lines += (f"{p.property_label:<{width}}  {p.support:>7,}  {p.precision:>9.2f}  {p.pattern}" for p in found)
        typer.echo(printable("\n".join(lines)))
    if not found:
        say(f"No pattern was found to state two different facts{f' of {property}' if property else ''}.")
    warn_if_out_of_date(kb.status(check_folders=False))


def rules(
    property: Annotated[str | None, typer.Argument(help="An IRI, a prefixed name or a label; else all.")] = None,
    store: Store = DEFAULT_STORE,
) -> None:
    """List the mined rules as Turtle. Load one to adopt it, or give it `kbc:vetoed true` to switch it off."""
    kb = KnowledgeBase(store)
    if turtle := kb.rules(property):
        typer.echo(turtle.encode(), nl=False)  # Turtle is UTF-8, whatever the console's encoding
    else:
        say(f"No rule was mined{f' about {property}' if property else ''}. That takes documents, and seed or labels.")
    warn_if_out_of_date(kb.status(check_folders=False))


def _report(evaluation: "Evaluation", errors: int) -> Iterator[str]:
    from rdfkbc.evaluation.plots import text_plot

    rows = [(evaluation.labels[iri], scores) for iri, scores in evaluation.properties.items()]
    rows.append(("all", evaluation.overall))
    width = max(len("property"), *(len(name) for name, _ in rows))
    yield f"{'property':<{width}}  precision  recall     F1  accepted     gold"
    for name, each in rows:
        precision = f"{each.precision:.3f}" if each.accepted else "-"
        recall = f"{each.recall:.3f}" if each.gold else "-"
        yield f"{name:<{width}}  {precision:>9}  {recall:>6}  {each.f1:.3f}  {each.accepted:>8,}  {each.gold:>7,}"
    if evaluation.calibration:
        yield f"\nCalibration error {evaluation.calibration_error:.3f}. Each bar should end at its | mark."
        yield from text_plot(evaluation.calibration)
    yield from _mistakes("Accepted but not in the gold", evaluation.wrong, errors, "")
    yield from _mistakes("In the gold but not accepted", evaluation.missed, errors, "rejected at ")


def _mistakes(title: str, cases: Sequence["Case"], most: int, verdict: str) -> Iterator[str]:
    if cases and most:
        yield f"\n{title} ({min(most, len(cases)):,} of {len(cases):,})"
    for case in cases[:most]:
        yield f"  {case} ({'never proposed' if case.confidence is None else f'{verdict}{case.confidence:.2f}'})"
        if case.document:
            yield f"    {case.document}" + (f': "{" ".join(case.quote.split())}"' if case.quote else "")
