"""The files and stores of one size of input."""

import json
import random
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import RDFKBC, measure
from rdfkbc import KnowledgeBase
from rdfkbc.files import read_text
from rdfkbc.rdf.terms import value_of
from rdfkbc.store import snapshot
from rdfkbc.store.layout import ResultGraph

_SMALL_SHARE = 100
_ENTITIES, _OCCURRENCES = 100_000, 43_000
"""Of the large input's generated seed and MaxSAT problem."""


@dataclass(frozen=True)
class Input:
    folder: Path

    @property
    def is_small(self) -> bool:
        return self.folder.name == "small"

    @property
    def store(self) -> Path:
        return self.folder / "kb"

    @property
    def database(self) -> Path:
        """The one that has the provenance, which this query makes."""
        KnowledgeBase(self.store).query("ASK { GRAPH ?g {} }")
        return max(self.store.glob("*/oxigraph-with-provenance"))

    @property
    def demo(self) -> "Input":
        return Input(self.folder.with_name("demo"))

    def graph(self, name: ResultGraph) -> str:
        with snapshot.read(self.store) as current:
            return value_of(current.names.graph(name))

    def export_facts(self) -> None:
        measure(RDFKBC, "export", "--output", self.folder / "facts.jsonl", "--store", self.store)

    def facts(self, count: int) -> list[dict[str, str]]:
        """Drawn at random, as `export` spells them."""
        with (self.folder / "facts.jsonl").open(encoding="utf-8") as lines:
            return list(map(json.loads, random.Random(0).choices(list(lines), k=count)))


def prepare(documents: Path, folder: Path) -> None:
    rows, demo = read_text(documents).strip().split("\n"), Input(folder / "demo")
    _write(folder / "small", rows[: len(rows) // _SMALL_SHARE], _SMALL_SHARE)
    _write(folder / "large", rows, 1)
    measure(RDFKBC, "demo", "--store", demo.store)
    demo.export_facts()


def labels(fact: dict[str, str]) -> list[str]:
    return [fact[f"{role}_label"] for role in ("subject", "predicate", "object")]


def triples_of(fact: dict[str, str]) -> str:
    return f"SELECT ?p ?o {{ <{fact['subject']}> ?p ?o }}"


def _write(folder: Path, rows: list[str], share: int) -> None:
    folder.mkdir(parents=True)
    cut = len(rows) - max(len(rows) // 100, 1)
    for name, part in (("documents", rows[:cut]), ("more", rows[cut:])):
        (folder / f"{name}.jsonl").write_text("\n".join(part), "utf-8")
        words = sum(len(json.loads(row)["text"].split()) for row in part)
        print(f"{folder.name}, {name}: {len(part):,} of {words:,} words")

    generator, entities = random.Random(0), _ENTITIES // share
    with (folder / "seed.nt").open("w") as seed:
        for number in range(entities):
            name = "".join(generator.choice("bdklmnrst") + generator.choice("aeiou") for _ in range(5)).title()
            seed.write(f'<urn:thing:{number}> <http://www.w3.org/2000/01/rdf-schema#label> "{name}" .\n')
            for link in range(4):
                seed.write(f"<urn:thing:{number}> <urn:link:{link}> <urn:thing:{generator.randrange(entities)}> .\n")
    generate = sys.executable, "-m", "benchmarks.solver.make_wcnf", folder / "problem.wcnf"
    measure(*generate, "--occurrences", _OCCURRENCES // share, "--seed", 7)
