"""Cost, time and memory of `rdfkbc solve` as a whole command.

usage: python -m benchmarks.solver.command FILE.wcnf... [--time-limit S]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measure import RDFKBC, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--time-limit", type=float)
    arguments = parser.parse_args()
    options = [] if arguments.time_limit is None else ["--time-limit", arguments.time_limit]
    for path in arguments.files:
        with tempfile.NamedTemporaryFile("r") as output:
            usage = measure("sh", "-c", 'exec "$@" > "$0"', output.name, RDFKBC, "solve", path, *options)
            outcome = ", ".join(line.strip() for line in output if line.startswith(("o ", "s ")))
        print(f"{path.name}: {outcome}; {usage}", flush=True)


if __name__ == "__main__":
    main()
