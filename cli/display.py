"""Progress and summaries, on standard error."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import typer

from rdfkbc import demo
from rdfkbc.errors import some_of
from rdfkbc.progress import Notice, Progress
from rdfkbc.report import Report

TEXT_STAGES = ("documents", "mentions", "meanings", "occurrences")
REASONING_STAGES = ("patterns", "candidates", "accepted", "known", "rejected", "entailed")

_LOG_SECONDS = 5
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Documents' text must not steer the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(message: object) -> None:
    typer.echo(printable(message), err=True)


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line every few seconds."""
    if not sys.stderr.isatty():
        yield Log()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
    times = bars.TimeElapsedColumn(), bars.TimeRemainingColumn()
    with bars.Progress(
        *columns, bars.TaskProgressColumn(), *times, console=Console(stderr=True), transient=True
    ) as bar:

        def show(step: str, done: int = 0, total: int | None = None) -> None:
            if isinstance(step, Notice):
                bar.console.out(printable(step), highlight=False)
                return
            if not bar.tasks or bar.tasks[0].description != step:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(step, total=None)
            bar.update(bar.task_ids[0], completed=done, total=total)

        yield show


class Log:
    def __init__(self) -> None:
        self._last = time.monotonic()
        self._starts: dict[str, tuple[float, int]] = {}

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        now = time.monotonic()
        if step not in self._starts or done < self._starts[step][1]:
            self._starts = {step: (now, done)}
        if isinstance(step, Notice) or now - self._last >= _LOG_SECONDS:
            self._last, (started, at_start) = now, self._starts[step]
            line = f"{step}: {done / total:.0%}" if total else f"{step}: {done:,}" if done else step
            if total and at_start < done < total:
                line += f", {timedelta(seconds=round((now - started) / (done - at_start) * (total - done)))} left"
            say(line)


def counted(report: Report, stages: Sequence[str]) -> str:
    return ", ".join(f"{stage}: {report.counts[stage]:,}" for stage in stages if stage in report.counts)


def remarks(report: Report) -> list[str]:
    lines = [] if report.out_of_date else [report.optimality]
    if report.erasure_due:
        lines.append("Removed or replaced text is still on the disk. `rdfkbc reason` erases it.")
    if names := report.settings.properties:
        lines.append(f"Only these properties are extracted, until --all-properties is given: {some_of(names)}.")
    if any(source.path == str(demo.SEED) for source in report.sources):
        lines.append("This store holds the demo, which is fiction. Give real documents a --store of their own.")
    return [*report.gaps, *report.memories, *lines, *report.notes, *filter(None, [report.advice])]


def intake(report: Report) -> list[str]:
    return [*report.load_remarks, *report.remarks, *(f"Skipped {problem}" for problem in report.skipped)]


def summarise(report: Report, next_steps: str | None = None) -> None:
    """Ends the command with status 3 if documents or rows were skipped."""
    for line in intake(report):
        say(line)
    say(counted(report, TEXT_STAGES))
    if not report.out_of_date:
        say(counted(report, REASONING_STAGES))
    for line in filter(None, [*report.changes, *remarks(report), next_steps]):
        say(line)
    if (seconds := report.estimated_seconds) is not None:
        amount = f"{seconds / 3600:.1f} hours" if seconds > 7200 else f"{max(seconds / 60, 0.1):.1f} minutes"
        models = "" if report.settings.fast else ", the pretrained models included"
        say(f"This was a sample. A whole `build` on this machine would take about {amount}{models}.")
    if report.skipped:
        raise typer.Exit(3)


def warn_if_out_of_date(report: Report) -> None:
    if not report.reasoned:
        say("No world has been selected yet: run `rdfkbc reason`. What was loaded is in the named graphs (GRAPH ?g).")
    elif report.out_of_date:
        say("These results are out of date: run `rdfkbc reason`.")
