#!/usr/bin/env python3
"""Measure how much of a task's gold extraction proposes, before any learning, and with how many occurrences.

usage: candidates.py TASK

A gold fact is proposed if an asserted occurrence has its spans, or its entities or names as the likeliest meanings.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import product
from pathlib import Path

from prepare import Record, is_pronoun, read_jsonl
from pyoxigraph import parse
from score import covers

from rdfkbc.documents import Document, read_documents
from rdfkbc.evidence.reading import Modality
from rdfkbc.extract import ExtractionPipeline, Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import is_literal, value_of


def label_key(label: str) -> str:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", label):
        label = date.fromisoformat(label).strftime("%d %B %Y")
    return re.sub(r"[\s_]", "", label.removeprefix("01 January ")).lower()


def proposed(gold: Record, reading: Reading, knowledge: Knowledge) -> Iterator[bool]:
    pairs = [(each.left, each.right) for each in reading.occurrences if each.modality is Modality.ASSERTED]
    referents = [reading.referents[mention.referent] for mention in reading.mentions]
    terms = [referent.meanings[0].term for referent in referents]
    if "triples" in gold:
        labels = [
            label_key(value_of(term) if is_literal(term) else knowledge.names.get(term, [referent.name])[0])
            for term, referent in zip(terms, referents, strict=True)
        ]
        found = {(labels[left], labels[right]) for left, right in pairs}
        yield from ((label_key(subject), label_key(value)) in found for subject, _, value in gold["triples"])
    elif "entities" in gold:
        entities = [
            {
                number
                for number, entity in enumerate(gold["entities"])
                if any(covers(span, place) and covers(place, span) for place in entity["spans"])
                or referent.name in entity["names"]
            }
            for span, referent in zip((list(each.span) for each in reading.mentions), referents, strict=True)
        ]
        joined = {pair for left, right in pairs for pair in product(entities[left], entities[right])}
        yield from ((head, tail) in joined for head, _, tail in gold["relations"])
    elif "mentions" in gold:
        found = {(value_of(terms[left]), value_of(terms[right])) for left, right in pairs}
        yield from ((fact["subject"], fact["object"]) in found for fact in gold["facts"])
    else:
        spans = [(list(reading.mentions[left].span), list(reading.mentions[right].span)) for left, right in pairs]
        for fact in gold["facts"]:
            if not any(is_pronoun(gold["text"][slice(*fact[role])]) for role in ("subject", "object")):
                yield any(covers(left, fact["subject"]) and covers(right, fact["object"]) for left, right in spans)


def knowledge_of(task: Path) -> Knowledge:
    quads = (quad for name in ("ontology", "names", "facts") for quad in parse(path=task / f"{name}.ttl", lenient=True))
    triples = ((str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads)
    return Knowledge.build(triples, read_documents([task / "train.jsonl"]), "en")


def main() -> None:
    counts: Counter[str] = Counter()
    for task in sorted(path.parent for path in Path(sys.argv[1]).rglob("gold.jsonl")):
        knowledge = knowledge_of(task)
        gold = read_jsonl(task / "gold.jsonl")
        with tempfile.TemporaryDirectory() as cache:
            extractor = ExtractionPipeline(knowledge, Path(cache), base="urn:new/")
            for record, reading in zip(
                gold, extractor.read(Document(each["id"], each["text"]) for each in gold), strict=True
            ):
                verdicts = list(proposed(record, reading, knowledge))
                counts.update(gold=len(verdicts), proposed=sum(verdicts))
                counts.update(words=len(record["text"].split()), occurrences=len(reading.occurrences))
    shares = {
        "proposed": counts["proposed"] / counts["gold"],
        "occurrences_per_word": counts["occurrences"] / counts["words"],
    }
    print(json.dumps({"gold": counts["gold"]} | {name: round(value, 3) for name, value in shares.items()}))


if __name__ == "__main__":
    main()
