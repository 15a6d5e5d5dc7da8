"""Time every command, the Python API and the endpoint, on a small and a large input, each beside its peer or floor.

usage: python -m benchmarks.speed.run DOCUMENTS.jsonl FOLDER [--only PART]...

The large input is all the documents, and the small one the first hundredth. FOLDER keeps the stores, which the part
`writing` builds and the others read.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.speed import commands, endpoint
from benchmarks.speed.inputs import Input, prepare
from benchmarks.speed.timing import Timing, table


def python_api(given: Input) -> Iterator[Timing]:
    """In a process of its own, so that the memory is the API's."""
    lines = subprocess.check_output([sys.executable, "-m", "benchmarks.speed.calls", given.folder], text=True)
    return (Timing(*json.loads(line)) for line in lines.splitlines())


PARTS: dict[str, Callable[[Input], Iterator[Timing]]] = {
    "writing": commands.writing,
    "reading": commands.reading,
    "python": python_api,
    "http": endpoint.requests,
    "updating": commands.updating,
    "neural": commands.neural,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments = parser.parse_args()
    os.environ["RDFKBC_FAST"] = "1"  # the large models take their budget, whatever the input
    if not arguments.folder.exists():
        with ProcessPoolExecutor(1) as other:  # or its memory would count towards the Python API's
            other.submit(prepare, arguments.documents, arguments.folder).result()
    inputs = [Input(arguments.folder / size) for size in ("small", "large")]
    for part in arguments.only or PARTS:
        print(f"\n{part}\n\n{table(*(list(PARTS[part](each)) for each in inputs))}", flush=True)


if __name__ == "__main__":
    main()
