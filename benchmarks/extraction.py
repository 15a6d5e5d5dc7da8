"""Time reading against bare spaCy, in CPU time on one core, with the starter ontology and some invented names.

usage: python benchmarks/extraction.py DOCUMENTS [--every N] [--names N]
"""

import argparse
import json
import random
import resource
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path

import spacy
from pyoxigraph import RdfFormat, parse

from rdfkbc.documents import Document, read_documents
from rdfkbc.extract import Extractor
from rdfkbc.extract.models import default_model, locate_model
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import silent
from rdfkbc.rdf.terms import Triple, literal
from rdfkbc.rdf.vocabulary import RDFS


def triples(names: int) -> Iterator[Triple]:
    for quad in parse(files("rdfkbc.ontologies").joinpath("starter.ttl").read_bytes(), RdfFormat.TURTLE):
        yield str(quad.subject), str(quad.predicate), str(quad.object)
    generator = random.Random(0)
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    words = ["".join(generator.choices(syllables, k=3)).title() for _ in range(names // 5 + 1)]
    for number in range(names):
        yield f"<urn:entity:{number}>", RDFS.label, literal(" ".join(generator.choices(words, k=2 + number % 2)))


def seconds(work: Iterable[object]) -> float:
    started = time.process_time()
    deque(work, maxlen=0)
    return round(time.process_time() - started, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth document")
    parser.add_argument("--names", type=int, default=0)
    arguments = parser.parse_args()

    documents = list(islice(read_documents([arguments.documents]), 0, None, arguments.every))
    result: dict[str, float] = {"words": sum(len(document.text.split()) for document in documents)}
    with tempfile.TemporaryDirectory() as cache:
        extractor = Extractor(Knowledge.build(triples(arguments.names), [], "en"), Path(cache), base="urn:new/")
        result["start_up"] = seconds(extractor.read([Document("first", "Ann met Bob.")]))
        # One call for each few documents keeps the work in this process, where it can be timed.
        portions = (documents[start : start + 20] for start in range(0, len(documents), 20))
        result["read"] = seconds(reading for portion in portions for reading in extractor.read(portion))
        result["read_again"] = seconds(extractor.read(documents))
    result["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    bare = spacy.load(locate_model(default_model("en"), silent))
    result["bare_spacy"] = seconds(bare.pipe((document.text for document in documents), batch_size=16))
    print(json.dumps(result))


if __name__ == "__main__":
    main()
