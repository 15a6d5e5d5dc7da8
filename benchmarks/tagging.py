"""The tagger's F1 on CrossNER, WNUT-17 and LitBank events: with concepts, with names alone, and without either.

DATA holds crossner/DOMAIN/{train,dev,test}.txt, wnut17/ as published, and litbank/events/ with litbank/SPLIT.ids.
Each model is trained as `rdfkbc train tagger` trains it, on the training split alone. A mention is right if its span
and class are exact. Prints a JSON line for each run, then a table.

The knowledge is WordNet or NELL, or with `--taxonomy` a list of the set's own names, real or invented. That list is
made from the labels of both splits, so it shows what a taxonomy of the text's entities would be worth.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from torch import Tensor

from benchmarks.invented_names import taxonomy, with_invented_names
from rdfkbc import KnowledgeBase
from rdfkbc.documents import Document, read_documents
from rdfkbc.extract.predictions import predict_texts, segments_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.neural.tagger.concepts import ConceptGraph, Gazetteer
from rdfkbc.neural.tagger.dataset import Dataset
from rdfkbc.neural.tagger.embeddings import concept_vectors
from rdfkbc.neural.tagger.learning import learn
from rdfkbc.neural.tagger.model import Tagger
from rdfkbc.neural.tagger.network import WIDTH, Inputs
from rdfkbc.neural.tagger.vectors import DEFAULT_ENCODER, Encoded, WordVectors
from rdfkbc.neural.training import seeded
from rdfkbc.progress import silent
from rdfkbc.sources.concepts import concept_triples
from rdfkbc.store.transaction import write

DOMAINS = ("ai", "literature", "music", "politics", "science")
SETS = (*DOMAINS, "wnut17", "litbank")
MODELS = ("KBLSTM", "names only", "no knowledge", "BiLSTM-CRF")
WNUT = {"train": "wnut17train.conll", "dev": "emerging.dev.conll", "test": "emerging.test.annotated"}
NOTHING = Knowledge.build([], [], "en")


def read_split(data: Path, name: str, split: str) -> list[Document]:
    if name == "litbank":
        ids = (data / name / f"{split}.ids").read_text("utf-8").split()
        return list(read_documents(data / name / "events" / f"{each}.tsv" for each in ids))
    file = data / name / WNUT[split] if name == "wnut17" else data / "crossner" / name / f"{split}.txt"
    return list(read_documents([file]))


def load_concepts(paths: Sequence[Path]) -> ConceptGraph:
    with TemporaryDirectory() as folder:
        kb = KnowledgeBase(Path(folder) / "kb")
        kb.load(paths)
        with write(kb.store, silent, create=False) as transaction:
            return ConceptGraph.build(NOTHING, concept_triples(transaction.tables))


def f1(tagger: Tagger, documents: list[Document], encoded: dict[str, Encoded]) -> float:
    texts = [document.text for document in documents]
    predictions = predict_texts(lambda lines: tagger.tag([encoded[line] for line in lines]), texts)
    found = {(number, each.span, each.class_) for number, one in enumerate(predictions) for each in one.mentions}
    gold = {(number, each.span, each.class_) for number, one in enumerate(documents) for each in one.mentions}
    return 200 * len(found & gold) / (len(found) + len(gold))


def runs(arguments: argparse.Namespace) -> Iterator[tuple[str, str, int, float, float]]:
    """The set, the model, the seed, the F1, and the CPU seconds of training without encoding."""
    vectors, empty = WordVectors(arguments.encoder), ConceptGraph([], {}, [])
    loaded = load_concepts(arguments.load) if arguments.load else None
    embedded: dict[int, Tensor] = {}
    for name in arguments.sets:
        training, tests = (read_split(arguments.data, name, split) for split in ("train", arguments.split))
        if arguments.taxonomy == "invented":
            training, tests = (list(map(with_invented_names, each)) for each in (training, tests))
        graph = loaded or ConceptGraph.build(Knowledge.build(taxonomy(training + tests), [], "en"), [])
        dataset = Dataset.of(training, NOTHING)
        sentences = vectors.encode([each.text for each in dataset.items])
        lines = [segment.text for document in tests for segment in segments_of(document.text)]
        encoded = dict(zip(lines, vectors.encode(lines), strict=True))
        for seed in range(arguments.seeds):
            if not loaded or seed not in embedded:
                with seeded(seed):
                    embedded[seed] = concept_vectors(graph, WIDTH, silent)
            none = concept_vectors(empty, WIDTH, silent)
            knowledge: list[tuple[Mapping[str, Sequence[int]], Tensor | None]] = [
                (graph.names, embedded[seed]),
                (dict.fromkeys(graph.names, ()), none),
                ({}, none),
                ({}, None),
            ]
            for model, (names, concepts) in zip(MODELS, knowledge, strict=True):
                if model in arguments.models:
                    gazetteer = Gazetteer(names)
                    inputs = [Inputs.of(each, gazetteer) for each in sentences]
                    started = time.process_time()
                    with seeded(seed):
                        network, _ = learn(dataset, inputs, concepts, silent)
                    seconds = time.process_time() - started
                    score = f1(Tagger(vectors, gazetteer, network, dataset.classes), tests, encoded)
                    yield name, model, seed, score, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    knowledge = parser.add_mutually_exclusive_group(required=True)
    knowledge.add_argument("--load", type=Path, action="append", help="WordNet or NELL; repeatable")
    knowledge.add_argument("--taxonomy", choices=("real", "invented"))
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, model, seed, score, seconds in runs(parser.parse_args()):
        row = {"set": name, "model": model, "seed": seed, "f1": round(score, 2), "seconds": round(seconds, 1)}
        print(json.dumps(row), flush=True)
        scores[name][model].append(score)
    if scores.keys() >= set(DOMAINS):
        for model in list(scores["ai"]):
            scores["CrossNER mean"][model] = list(map(fmean, zip(*(scores[d][model] for d in DOMAINS), strict=True)))
    for name, by_model in scores.items():
        cells = (f"{fmean(each):.1f}" + (f" ± {stdev(each):.1f}" if each[1:] else "") for each in by_model.values())
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
