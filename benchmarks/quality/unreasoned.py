#!/usr/bin/env python3
"""Export what learning alone would accept in the labelled setting, to measure what reasoning adds.

usage: unreasoned.py TASK > FILE; score.py TASK --export FILE

Every statement above its threshold counts, between the likeliest meanings, whatever the ontology says against it.
"""

import json
import math
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from candidates import knowledge_of
from prepare import Record

from rdfkbc.documents import read_documents
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.rdf.terms import is_literal, value_of
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.score.propose import propose


def facts(task: Path) -> Iterator[Record]:
    knowledge = knowledge_of(task)
    with tempfile.TemporaryDirectory() as cache:
        documents = read_documents([task / "train.jsonl", task / "documents.jsonl"])
        readings = list(ExtractionPipeline(knowledge, Path(cache), base="urn:new/").read(documents))
    proposals = propose(knowledge, readings)
    links = {(subject, predicate): value for subject, predicate, value in proposals.certain}
    favoured = {(value, links[node, KBC.forProperty]) for (node, link), value in links.items() if link == KBC.favours}
    for reading in readings:
        for occurrence in reading.occurrences:
            term = reading.occurrence_term(occurrence)
            original = links.get((term, KBC.copyOf), term)
            for property_ in knowledge.properties:
                weight = proposals.weighted.get((original, KBC.states, property_), 0)
                if weight <= 0 and (original, property_) not in favoured:
                    continue
                evidence: Record = {"document": reading.document.id, "confidence": 1 / (1 + math.exp(-weight))}
                fact: Record = {"predicate": value_of(property_), "status": "accepted", "evidence": [evidence]}
                for role, mention in (("subject", occurrence.left), ("object", occurrence.right)):
                    referent = reading.referent_of(mention)
                    meaning = referent.meanings[0].term
                    name = (
                        value_of(meaning) if is_literal(meaning) else knowledge.names.get(meaning, [referent.name])[0]
                    )
                    fact |= {role: value_of(meaning), f"{role}_label": name}
                    evidence[role] = reading.mentions[mention].span
                yield fact


if __name__ == "__main__":
    for gold in sorted(Path(sys.argv[1]).rglob("gold.jsonl")):
        sys.stdout.writelines(json.dumps(fact) + "\n" for fact in facts(gold.parent))
