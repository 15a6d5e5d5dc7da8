"""What many known names cost `extract`: CPU seconds to gather them, and to index them in a worker, and the memory.

usage: python benchmarks/names.py COUNT
"""

import argparse
import json
import random
import resource
import time
from collections.abc import Iterator

from rdfkbc.collector import uncollected
from rdfkbc.extract.language.lexicon import Lexicon
from rdfkbc.extract.language.schema import Schema
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Triple, literal
from rdfkbc.rdf.vocabulary import RDFS


def invented_names(count: int) -> Iterator[Triple]:
    generator = random.Random(0)
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    words = ["".join(generator.choices(syllables, k=3)).title() for _ in range(count // 5 + 1)]
    for number in range(count):
        yield f"<urn:entity:{number}>", RDFS.label, literal(" ".join(generator.choices(words, k=2 + number % 2)))


@uncollected()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int)
    triples = list(invented_names(parser.parse_args().count))
    started = time.process_time()
    knowledge = Knowledge.build(triples, [], "en")
    gathered = time.process_time()
    del triples
    lexicon = Lexicon(knowledge, Schema(knowledge))
    seconds = {"gather": round(gathered - started, 1), "index": round(time.process_time() - gathered, 1)}
    assert lexicon.look_up(next(iter(knowledge.names.values()))[0])
    print(json.dumps(seconds | {"megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}))


if __name__ == "__main__":
    main()
