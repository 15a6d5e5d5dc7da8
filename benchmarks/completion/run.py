"""Measure the completer, the published ConMask and two baselines.

    python benchmarks/completion/run.py DATA/wn18rr-ind STORE

The set is loaded as RDF, and `rdfkbc train completer` trains it unless the store has a completer. In place of a
folder, a number stands for so many invented people.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from data import read_benchmark
from invented import invented
from numpy.typing import NDArray
from protocol import Protocol, Scorer
from published import published

from rdfkbc import KnowledgeBase
from rdfkbc.neural.completer import Completer
from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.words import Ints
from rdfkbc.pipeline.completion import open_completer
from rdfkbc.progress import silent
from rdfkbc.rdf.terms import iri
from rdfkbc.sources.stored_knowledge import loaded_knowledge
from rdfkbc.store import snapshot

Rows = Iterator[NDArray[np.floating]]

TOP = 1000
"""The completer is asked for so many answers, and all the others tie for the last place."""


def most_frequent(known: Known) -> Scorer:
    return lambda role, asked, possible: [known.of(role).sum(0)[possible]] * len(asked)


def word_overlap(catalogue: Catalogue) -> Scorer:
    """The share of the answer's name that is in the asked entity's text."""
    texts, names = (catalogue.words.incidence(names_only=only) for only in (False, True))
    sizes, by_word = np.maximum(names.sum(1), 1), names.T.tocsr()

    def scorer(role: int, asked: Ints, possible: Ints) -> Rows:
        for entity in asked:
            yield ((texts[[entity]] @ by_word).toarray()[0] / sizes)[possible] * (possible != entity)

    return scorer


def as_the_command_does(completer: Completer) -> Scorer:
    catalogue = completer.catalogue

    def scorer(role: int, asked: Ints, possible: Ints) -> Rows:
        entities, heads = [catalogue.entities[each] for each in asked], role % 2 == 1
        found = completer.predictions(entities, catalogue.properties[role // 2], heads=heads, top=TOP)
        for _, group in groupby(found, lambda each: each.object if heads else each.subject):
            listed = {catalogue.numbers[iri(each.subject if heads else each.object)]: each.score for each in group}
            scores = np.full(catalogue.size, -1.0)
            scores[list(listed)] = list(listed.values())
            yield scores[possible]

    return scorer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("store", type=Path)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--sample", type=int, help="measure only so many ranks, drawn at random")
    parser.add_argument("--published", action="store_true", help="also train and measure the published model")
    options = parser.parse_args()
    benchmark = invented(int(options.data)) if options.data.isdigit() else read_benchmark(Path(options.data))
    kb = KnowledgeBase(options.store)
    if not any(options.store.glob("*/completer.safetensors")):
        with TemporaryDirectory() as folder:
            Path(folder, "set.nt").write_text("".join(f"{' '.join(each)} .\n" for each in benchmark.loaded), "utf-8")
            kb.load(Path(folder, "set.nt"))
        started = time.process_time()
        print(*(model.summary for model in kb.train("completer").models.values()))
        print(f"trained in {time.process_time() - started:.0f} CPU s", flush=True)
    with snapshot.read(kb.store) as current:
        completer = open_completer(current, loaded_knowledge(current), silent)
    protocol = Protocol(benchmark, completer.catalogue, options.split, options.sample)
    print(f"most frequent answer  {protocol.measure(most_frequent(protocol.known))}")
    print(f"word overlap          {protocol.measure(word_overlap(completer.catalogue))}", flush=True)
    if options.published:
        print(f"published ConMask     {protocol.measure(published(completer.catalogue, protocol.known))}", flush=True)
    result = protocol.measure(as_the_command_does(completer))
    print(f"completer             {result}")
    for label, chosen in (("above", result.firsts[:, 0] > 0.5), ("below", result.firsts[:, 0] <= 0.5)):
        if chosen.any():
            score, true = result.firsts[chosen].mean(0)
            print(f"first answers {label} 0.5: {chosen.sum():,}, mean score {score:.2f}, true {true:.2f}")


if __name__ == "__main__":
    main()
