"""Time a build with --fast, and an update of 1%, on growing corpora and beside other installations.

usage: python -m benchmarks.speed.scaling DOCUMENTS.jsonl [--copies 1 10] [--beside OTHER/bin/rdfkbc]
"""

import argparse
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.measure import RDFKBC
from rdfkbc.files import read_text

_ENDINGS = ["", *(vowel + consonant for vowel in "aeiou" for consonant in "dklnrs")]


def copied(documents: list[dict[str, str]], copies: int) -> Iterator[str]:
    """Each copy gives the names another ending, so that they are other entities."""
    common = {word for each in documents for word in re.findall(r"\b[a-z]+\b", each["text"])}
    for ending in _ENDINGS[:copies]:
        for each in documents:
            words = re.split(r"\b([A-Z][a-z]{3,})\b", each["text"])
            words[1::2] = [word + ending * (word.lower() not in common) for word in words[1::2]]
            yield json.dumps({"id": f"{each['id']}{ending}", "text": "".join(words)}) + "\n"


def usage(*command: object) -> str:
    """The time, and the peak memory of all its processes together, in which shared pages count once."""
    started, peak = time.monotonic(), 0
    process = psutil.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in (process, *process.children(recursive=True))))
        time.sleep(0.3)
    if process.returncode:
        raise SystemExit(f"failed: {command}")
    return f"{time.monotonic() - started:.1f} s, {peak / 2**20:,.0f} MB"


def steps(command: Path, scratch: Path) -> Iterator[str]:
    with TemporaryDirectory() as store:
        usage(command, "load", "starter", "--store", store)
        for name in ("documents", "more"):
            yield f"extract {name}: {usage(command, 'extract', scratch / f'{name}.jsonl', '--store', store)}"
            yield f"reason: {usage(command, 'reason', '--store', store)}"
            sizes = {each.stat().st_ino: each.stat().st_size for each in Path(store).rglob("*")}
            yield f"disk: {sum(sizes.values()) / 2**20:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[1], choices=range(1, len(_ENDINGS) + 1), metavar="N")
    parser.add_argument("--beside", type=Path, action="append", default=[])
    arguments = parser.parse_args()
    os.environ["RDFKBC_FAST"] = "1"
    documents = list(map(json.loads, read_text(arguments.documents).strip().split("\n")))
    for copies in arguments.copies:
        with TemporaryDirectory() as scratch:
            rows = list(copied(documents, copies))
            cut = len(rows) - max(len(rows) // 100, 1)
            for name, part in (("documents", rows[:cut]), ("more", rows[cut:])):
                Path(scratch, f"{name}.jsonl").write_text("".join(part), "utf-8")
            words = sum(len(json.loads(row)["text"].split()) for row in rows[:cut])
            del rows, part
            for command in (RDFKBC, *arguments.beside):
                for step in steps(command, Path(scratch)):
                    print(f"{words:,} words, {command}, {step}", flush=True)


if __name__ == "__main__":
    main()
