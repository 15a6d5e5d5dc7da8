"""The OWL semantics on real ontologies: python -m benchmarks.owl.run DATA [w3c] [family] [dbpedia]

DATA holds owl2-test-cases.rdf.gz, family/tsars.ged.ttl.owl and dbpedia.ttl.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import owlrl
import rdflib

from benchmarks.measure import RDFKBC, measure
from benchmarks.owl import w3c
from rdfkbc import KnowledgeBase

CANDIDATES = 10_000


def w3c_cases(data: Path, scratch: Path) -> None:
    outcomes = list(w3c.outcomes(data / "owl2-test-cases.rdf.gz"))
    for kind in w3c.KINDS:
        counts = Counter(outcome.passed for outcome in outcomes if outcome.kind == kind)
        refuted = sum(outcome.kind == kind and outcome.detail == w3c.REFUTED for outcome in outcomes)
        print(
            f"{kind}: {counts[True]} of {counts[True] + counts[False]} pass, {refuted} {w3c.REFUTED};"
            f" {counts[None]} more are in functional syntax only"
        )
    for outcome in outcomes:
        if outcome.passed is False:
            print(f"  {outcome.case}, {outcome.kind}: {outcome.detail}")


def family(data: Path, scratch: Path) -> None:
    """What is concluded about the people, beside owlrl's closure."""
    file, kb = data / "family" / "tsars.ged.ttl.owl", KnowledgeBase(scratch / "family")
    kb.load(file)
    print(f"reason: {measure(RDFKBC, 'reason', '--store', kb.store)}")
    graph = rdflib.Graph().parse(file, format="xml")
    started = time.process_time()
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    print(f"owlrl: {time.process_time() - started:.1f} CPU s")

    facts = """SELECT ?s ?p ?o { ?s ?p ?o FILTER (STRSTARTS(STR(?s), "%s") && STRSTARTS(STR(?o), "%s")
               && (STRSTARTS(STR(?p), "%s") || ?p = <%s>)) }"""
    query = facts % (*["http://www.example.com/genealogy.owl#"] * 3, rdflib.RDF.type)
    with kb.query_results(query) as results:
        ours = {tuple(term.value for term in row) for row in results}  # type: ignore[union-attr]
    theirs = {tuple(map(str, row)) for row in graph.query(query)}  # type: ignore[arg-type]
    print(f"facts: {len(ours & theirs):,} in both, {len(ours - theirs)} only ours, {len(theirs - ours)} only owlrl's")
    print(kb.check().text(0))


def dbpedia(data: Path, scratch: Path) -> None:
    """Random candidates, which often clash, under the whole ontology; HermiT judges what is accepted."""
    kb = KnowledgeBase(scratch / "dbpedia")
    print(f"load: {measure(RDFKBC, 'load', data / 'dbpedia.ttl', '--store', kb.store)}")
    print(f"check without HermiT: {measure(RDFKBC, 'check', '--time-limit', 0, '--store', kb.store)}")
    graph, rng = rdflib.Graph().parse(data / "dbpedia.ttl"), random.Random(0)
    properties = sorted(map(str, graph.subjects(rdflib.RDF.type, rdflib.OWL.ObjectProperty)))
    things = [f"urn:thing:{number}" for number in range(CANDIDATES // 2)]
    rows = (
        f"{rng.choice(things)}\t{rng.choice(properties)}\t{rng.choice(things)}\t{rng.uniform(0.55, 0.99):.2f}\n"
        for _ in range(CANDIDATES)
    )
    (scratch / "candidates.tsv").write_text("subject\tpredicate\tobject\tconfidence\n" + "".join(rows))
    kb.load(scratch / "candidates.tsv")
    print(f"reason: {measure(RDFKBC, 'reason', '--store', kb.store)}")
    print(kb.status().counts)
    print(kb.check(time_limit=300).text(0))


def main() -> None:
    parts = {"w3c": w3c_cases, "family": family, "dbpedia": dbpedia}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        print(f"== {name}", flush=True)
        with TemporaryDirectory() as scratch:
            parts[name](arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
