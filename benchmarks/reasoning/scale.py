"""Time `load` and `reason` on candidates, and then what reads their provenance.

usage: python -m benchmarks.reasoning.scale 30000 300000 [--rivals] [--no-query] [--command OTHER/bin/rdfkbc]
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import RDFKBC, measure

QUERY = "SELECT * { GRAPH <https://example.org/kb/graph/provenance> { ?statement kbc:confidence ?confidence } } LIMIT 1"
ONTOLOGY = """
@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Person owl:disjointWith :Place .
:spouse a owl:SymmetricProperty, owl:FunctionalProperty ; rdfs:domain :Person ; rdfs:range :Person .
:birthPlace a owl:FunctionalProperty ; rdfs:domain :Person ; rdfs:range :Place .
:knows a owl:SymmetricProperty ; rdfs:domain :Person ; rdfs:range :Person .
"""


def noisy_graph(size: int, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """Three candidates a person; one in twenty has an object of the wrong class."""
    people, places = size // 3, size // 30
    for _ in range(size):
        predicate = rng.choice(("spouse", "birthPlace", "knows"))
        is_place = (predicate == "birthPlace") != (rng.random() < 0.05)
        value = f"place{rng.randrange(places)}" if is_place else f"person{rng.randrange(people)}"
        yield f"person{rng.randrange(people)}", predicate, value


def rivals(size: int, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    return (("person0", "birthPlace", f"place{number}") for number in range(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+", metavar="CANDIDATES")
    parser.add_argument(
        "--rivals", action="store_true", help="all are values of one functional property of one subject"
    )
    parser.add_argument("--no-query", action="store_true", help="leave out SPARQL, which has to index the provenance")
    parser.add_argument("--command", default=RDFKBC, help="another installation, to compare with")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with TemporaryDirectory() as scratch:
            ontology, table, store = (Path(scratch, name) for name in ("o.ttl", "c.csv", "kb"))
            ontology.write_text(ONTOLOGY)
            rng = random.Random(size)
            with table.open("w") as rows:
                rows.write("subject,predicate,object,confidence\n")
                for triple in (rivals if arguments.rivals else noisy_graph)(size, rng):
                    iris = ",".join(f"http://example.org/{name}" for name in triple)
                    rows.write(f"{iris},{rng.uniform(0.3, 0.99):.2f}\n")
            steps: dict[str, Sequence[str | Path]] = {
                "load": [ontology, table],
                "reason": [],
                "explain": iris.split(","),
            }
            for step, operands in [*steps.items(), *[("query", [QUERY])] * (0 if arguments.no_query else 2)]:
                usage = measure(arguments.command, step, *operands, "--store", store)
                disk = sum({each.stat().st_ino: each.stat().st_size for each in store.rglob("*")}.values())
                print(f"{size:,} candidates, {step}: {usage}; {disk / 2**20:,.0f} MB on disk", flush=True)


if __name__ == "__main__":
    main()
