#!/usr/bin/env python3
"""Turn five public data sets into text-to-facts tasks in rdfkbc's input formats.

usage: prepare.py PUBLISHED OUT [--split dev|test]

docs/quality.md lists the files expected under PUBLISHED and what each task folder holds.
"""

import argparse
from pathlib import Path

from tasks.cdr import MESH, cdr
from tasks.formats import PREFIXES, Record, date_literal, read_jsonl, text_only
from tasks.knowledgenet import KN, is_pronoun, knowledgenet
from tasks.redocred import REDOCRED_SYMMETRIC, redocred
from tasks.text2kgbench import tekgen, webnlg

# What the scripts that score the tasks need to know of them.
__all__ = [
    "KN",
    "MESH",
    "PREFIXES",
    "REDOCRED_SYMMETRIC",
    "Record",
    "date_literal",
    "is_pronoun",
    "read_jsonl",
    "text_only",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("published", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    arguments = parser.parse_args()
    for convert in (knowledgenet, cdr, tekgen, webnlg, redocred):
        convert(arguments.published / convert.__name__, arguments.out / convert.__name__, arguments.split)


if __name__ == "__main__":
    main()
