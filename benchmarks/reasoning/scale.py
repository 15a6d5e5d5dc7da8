"""Time `rdfkbc reason`, store to store, beside what Oxigraph alone needs to read its input and write its output.

usage: python -m benchmarks.reasoning.scale 30000 300000 [--rivals]
"""

import argparse
import random
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph as ox

from benchmarks.measure import RDFKBC, measure
from rdfkbc.store import snapshot
from rdfkbc.store.layout import Part
from rdfkbc.store.parts import read_part
from rdfkbc.tables import scratch_tables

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


def oxigraph_alone(store: Path, loaded: Path) -> tuple[float, float]:
    """Seconds and CPU seconds to scan the loaded store, and to bulk load the results into it."""
    with snapshot.read(store) as current, scratch_tables() as tables:
        quads = read_part(current.generation, Part.RESULTS)
        results = tables.write_lines(f"SELECT concat_ws(' ', s, p, o, g, '.') FROM ({quads})")
        started, cpu = time.monotonic(), time.process_time()
        database = ox.Store(loaded)
        database.dump(tables.scratch / "input.nq")
        database.bulk_load(path=results, format=ox.RdfFormat.N_QUADS, lenient=True)
        database.flush()
        return time.monotonic() - started, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+", metavar="CANDIDATES")
    parser.add_argument(
        "--rivals", action="store_true", help="all are values of one functional property of one subject"
    )
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with TemporaryDirectory() as scratch:
            ontology, table, store, loaded = (Path(scratch, name) for name in ("o.ttl", "c.csv", "kb", "loaded"))
            ontology.write_text(ONTOLOGY)
            rng = random.Random(size)
            with table.open("w") as rows:
                rows.write("subject,predicate,object,confidence\n")
                for triple in (rivals if arguments.rivals else noisy_graph)(size, rng):
                    iris = ",".join(f"http://example.org/{name}" for name in triple)
                    rows.write(f"{iris},{rng.uniform(0.3, 0.99):.2f}\n")
            load = measure(RDFKBC, "load", ontology, table, "--store", store)
            with snapshot.read(store) as current:
                shutil.copytree(current.generation / snapshot.DATABASE, loaded)
            reason = measure(RDFKBC, "reason", "--store", store)
            seconds, cpu = oxigraph_alone(store, loaded)
            print(f"{size:,} candidates. load: {load}. reason: {reason}.")
            print(
                f"  Oxigraph alone: {seconds:.1f} s, {cpu:.1f} CPU s. Ratio {reason.seconds / seconds:.2f}", flush=True
            )


if __name__ == "__main__":
    main()
