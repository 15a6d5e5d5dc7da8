"""Mangled annotations give documents that can be stored, or a message. `RDFKBC_FUZZ` sets the number of rounds."""

import json
import os
import random
import re

import pytest
from pyoxigraph import RdfFormat, parse

from rdfkbc import KbcError
from rdfkbc.documents import read_documents
from rdfkbc.documents.records import from_record, labels_of
from rdfkbc.store.documents import document_triples

ROW = {
    "id": "a",
    "title": "Ada",
    "text": "Ada Quill was born in Tarn.",
    "mentions": [{"span": [0, 9], "class": "urn:Person", "entity": "urn:ada"}],
    "facts": [
        {"subject": [0, 9], "predicate": "urn:born", "object": {"value": "1950", "datatype": "urn:year"}},
        {"subject": "urn:ada", "predicate": "urn:in", "object": [22, 26]},
    ],
    "complete": [{"span": [0, 27], "for": ["urn:in"]}],
}
SAMPLES = {
    "jsonl": f"{json.dumps(ROW)}\n{json.dumps(ROW | {'id': 2})}\n",
    "json": json.dumps({"rows": [ROW]}),
    "pubtator": "1|t|Zorex and rash.\n1|a|It itched.\n1\t0\t5\tZorex\tDrug\tMESH:D000001\n1\tCID\tD1\tD2\n\n2|t|A.\n",
    "conll": "-DOCSTART- O O\n\n# id = 1\nAda NNP B-PER\nQuill NNP I-PER\nleft VBD O\n\nTarn NNP S-LOC\n. . O\n",
    "csv": 'word,tag\nAda,B-PER\n",",O\nTarn,U-LOC\n\nleft,O\n',
}
ODD = [
    *"\t\n\r |,;\"'[]{}:#-_<>\\%²٣\N{LINE SEPARATOR}\x1f\N{GRINNING FACE}",
    *("", "null", "true", "-1", "1.5", "1e999", "NaN", "[]", "{}", '""', "\\ud800", "\\u0000", "B-", "O", "9" * 5000),
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString",
]


def mangled(text, generator):
    pieces = re.findall(r'"[^"\n]*"|\w+|.' if generator.random() < 0.5 else r"\w+|.", text, re.DOTALL)
    for _ in range(generator.randint(1, 4)):
        place, odd = generator.randrange(len(pieces) + 1), generator.choice(ODD)
        new = generator.choice([odd, odd, f'"{odd}"', generator.choice(pieces or ODD)])
        pieces[place : place + generator.choice([0, 1, 1, 1, 6])] = [new]
    return "".join(pieces)


@pytest.mark.parametrize("kind", SAMPLES)
def test_mangled_annotations(write, kind):
    generator, problems, kept = random.Random(0), [], 0
    for _ in range(int(os.environ.get("RDFKBC_FUZZ", 200))):
        path = write(f"mangled.{kind}", mangled(SAMPLES[kind], generator).encode())
        for document in read_documents([path], problems.append):
            kept += 1
            assert all(0 <= each.span[0] < each.span[1] <= len(document.text) for each in document.mentions)
            stored = from_record({"id": "a", "text": document.text, **json.loads(json.dumps(labels_of(document)))})
            assert labels_of(stored) == labels_of(document)
            triples = "".join(f"{s} {p} {o} .\n" for s, p, o in document_triples(document))
            assert list(parse(triples, RdfFormat.N_TRIPLES))
    assert kept and problems
    assert all(isinstance(each, KbcError) and path.name in str(each) and len(str(each)) < 1000 for each in problems)
