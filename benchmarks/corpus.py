"""Time a whole build of a corpus with the starter ontology, and an update by its last 1%.

usage: python -m benchmarks.corpus DOCUMENTS.jsonl[.gz] FOLDER [--every N]

With --every 10, every tenth document stands for the corpus. FOLDER must be new, and keeps the store.
"""

import argparse
from pathlib import Path

from benchmarks.measure import RDFKBC, measure
from rdfkbc.files import read_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1)
    arguments = parser.parse_args()
    rows = read_text(arguments.documents).strip().split("\n")[:: arguments.every]
    arguments.folder.mkdir()
    store = "--store", arguments.folder / "kb"
    measure(RDFKBC, "load", "starter", *store)
    cut = len(rows) * 100 // 101
    for name, part in (("build", rows[:cut]), ("update", rows[cut:])):
        file = arguments.folder / f"{name}.jsonl"
        file.write_text("\n".join(part), "utf-8")
        print(f"{name}, {len(part):,} documents. extract: {measure(RDFKBC, 'extract', file, *store)}", flush=True)
        print(f"{name}. reason: {measure(RDFKBC, 'reason', *store)}", flush=True)


if __name__ == "__main__":
    main()
