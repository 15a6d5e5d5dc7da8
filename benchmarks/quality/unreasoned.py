#!/usr/bin/env python3
"""Export what scoring alone would accept with --fast, to measure what reasoning adds.

usage: unreasoned.py TASK [SETTING] > FILE; score.py TASK --export FILE

Every statement above the threshold counts, between the likeliest meanings, whatever the ontology or a mined rule says.
"""

import json
import sys
from pathlib import Path

from in_process import as_exported, evidence_of

from rdfkbc.score.corpus import Corpus
from rdfkbc.score.scorer import Scorer


def main(tasks: str, setting: str = "labelled") -> None:
    for gold in sorted(Path(tasks).rglob("gold.jsonl")):
        knowledge, readings, _ = evidence_of(gold.parent, setting, fast=True)
        corpus = Corpus(readings)
        statements, threshold, *_ = Scorer(knowledge, corpus).scores()
        accepted = statements[(statements.probability > threshold) & corpus.occurrences.asserted[statements.occurrence]]
        sys.stdout.writelines(json.dumps(fact) + "\n" for fact in as_exported(knowledge, corpus, accepted))


if __name__ == "__main__":
    main(*sys.argv[1:])
