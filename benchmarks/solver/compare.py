"""How soon each solver comes within 0.1% of the best cost that any of them finds.

usage: python -m benchmarks.solver.compare FILE.wcnf... [--seconds 30]

Times are CPU seconds on one core. They leave out reading the file, and for the peers also building their models.
"""

import argparse
import math
import multiprocessing
import resource
import time
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.solver.peers import PEERS
from rdfkbc.solve import Formula, read_wcnf, solve

Trace = list[tuple[float, int]]
"""When each cost was reached."""

TIME_LIMITS = (0.01, 0.02, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 1, 1.5, 2, 3, 10)


def trace_rdfkbc(formula: Formula, seconds: float) -> Trace:
    """Separate runs, since the time limit shapes the search."""
    trace = []
    for limit in (limit for limit in TIME_LIMITS if limit <= seconds):
        start = time.process_time()
        solution = solve(formula, time_limit=limit)
        trace.append((time.process_time() - start, solution.cost))
        if solution.optimal:
            break
    return trace


def trace_peer(name: str, path: Path, seconds: float) -> Trace:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("spawn").Process(target=_run_peer, args=(name, path, seconds, sender))
    process.start()
    sender.close()
    trace = []
    try:
        while True:
            trace.append(receiver.recv())
    except EOFError:
        process.join()
    if process.exitcode is not None and process.exitcode > 0:
        raise SystemExit(f"{name} failed on {path}")
    return trace


def _run_peer(name: str, path: Path, seconds: float, sender: Connection) -> None:
    start = 0.0

    def started() -> None:
        nonlocal start
        start = time.process_time()
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(start + seconds),) * 2)  # not every peer can be interrupted

    PEERS[name](read_wcnf(path), started, lambda cost: sender.send((time.process_time() - start, cost)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=30, help="for each solver and file")
    arguments = parser.parse_args()
    for path in arguments.files:
        formula = read_wcnf(path)
        traces = {"rdfkbc": trace_rdfkbc(formula, arguments.seconds)}
        traces |= {name: trace_peer(name, path, arguments.seconds) for name in PEERS}
        best = min(cost for trace in traces.values() for _, cost in trace)
        print(f"{path.name}: {len(formula.hard):,} clauses, best cost {best:,}")
        for name, trace in traces.items():
            close = [seconds for seconds, cost in trace if cost <= 1.001 * best]
            gap = f"{min(cost for _, cost in trace) / max(best, 1) - bool(best):+.3%}" if trace else "no answer"
            print(f"  {name:8} {gap:>10}  within 0.1% {f'after {min(close):.3f} s' if close else 'never'}", flush=True)


if __name__ == "__main__":
    main()
