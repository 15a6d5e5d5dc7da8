#!/usr/bin/env python3
"""Export what learning alone would accept in the labelled setting, to measure what reasoning adds.

usage: unreasoned.py TASK > FILE; score.py TASK --export FILE

Every asserted statement above the threshold counts, between the likeliest meanings, whatever speaks against it.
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
from rdfkbc.evidence.reading import Modality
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
    originals = {copy: original for copy, link, original in proposals.certain if link == KBC.copyOf}
    labelled = {(term, value) for term, link, value in proposals.certain if link == KBC.labelledWith}
    for reading in readings:
        for occurrence in reading.occurrences:
            term = reading.occurrence_term(occurrence)
            for property_, threshold in proposals.thresholds.items():
                weight = proposals.weighted.get((originals.get(term, term), KBC.states, property_))
                is_asserted = occurrence.modality is Modality.ASSERTED or (term, property_) in labelled
                if weight is None or not is_asserted or (confidence := 1 / (1 + math.exp(-weight))) <= threshold:
                    continue
                evidence: Record = {"document": reading.document.id, "confidence": confidence}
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
