"""`rdfkbc solve`: the MaxSAT solver on a WCNF file."""

import os
import time
from pathlib import Path
from typing import Annotated

import typer

RESERVE = 0.05  # seconds kept back for printing and exiting


def solve(
    file: Annotated[Path, typer.Argument(help="A WCNF file in either format, compressed or not.", show_default=False)],
    time_limit: Annotated[
        float | None, typer.Option(min=0, metavar="SECONDS", help="Search this long, counted from the start.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Seed of the search.")] = 0,
) -> None:
    """Solve a weighted MaxSAT problem, and print the s, o and v lines of the MaxSAT Evaluation."""
    import rdfkbc.solve as solver

    formula = solver.read_wcnf(file)
    remaining = None if time_limit is None else time_limit - _age() - RESERVE
    try:
        solution = solver.solve(formula, seed=seed, time_limit=remaining)
    except solver.Unsatisfiable:
        typer.echo("s UNSATISFIABLE")
    except solver.OutOfTime:
        typer.echo("s UNKNOWN")
    else:
        typer.echo(f"o {solution.cost}")
        if not solution.optimal:
            typer.echo(f"c lower bound {solution.lower_bound}")
        typer.echo("s OPTIMUM FOUND" if solution.optimal else "s SATISFIABLE")
        typer.echo("v " + (solution.values.view("uint8") + ord("0")).tobytes().decode())


def _age() -> float:
    """Seconds since this process started. Where the system does not say, its CPU time stands in."""
    try:
        started = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
        return time.clock_gettime(time.CLOCK_BOOTTIME) - started / os.sysconf("SC_CLK_TCK")
    except OSError:
        return time.process_time()
