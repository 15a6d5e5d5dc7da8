"""The tagger: a KBLSTM with a CRF, which finds mentions of entities and events and gives them their classes."""

from pathlib import Path

from rdfkbc.extract.predictions import Predict
from rdfkbc.neural.material import Material, Trained
from rdfkbc.neural.tagger.concepts import ConceptGraph, Gazetteer
from rdfkbc.neural.tagger.dataset import Dataset
from rdfkbc.neural.tagger.embeddings import concept_vectors
from rdfkbc.neural.tagger.learning import learn
from rdfkbc.neural.tagger.model import Tagger
from rdfkbc.neural.tagger.network import WIDTH, Inputs
from rdfkbc.neural.tagger.vectors import DEFAULT_ENCODER, WordVectors
from rdfkbc.neural.training import seeded


def train(material: Material) -> Trained:
    progress = material.progress
    progress("Gathering labelled sentences")
    dataset = Dataset.of(material.documents, material.knowledge)
    name = material.encoder or DEFAULT_ENCODER
    vectors = WordVectors(str(Path(name).resolve()) if Path(name).is_dir() else name, progress)
    progress("Gathering concepts")
    graph = ConceptGraph.build(material.knowledge, material.concepts)
    gazetteer = Gazetteer(graph.names)
    inputs = [Inputs.of(each, gazetteer) for each in vectors.encode([each.text for each in dataset.items], progress)]
    with seeded(material.seed):
        network, score = learn(dataset, inputs, concept_vectors(graph, WIDTH, progress), progress)
    Tagger(vectors, gazetteer, network, dataset.classes).save(material.file)
    seen = [document for document in material.documents if document.id in dataset.documents]
    return Trained(_summary(dataset, graph, score), seen)


def predictor(file: Path) -> Predict:
    return Tagger.load(file).predict


def _summary(dataset: Dataset, graph: ConceptGraph, score: float | None) -> str:
    mentions = sum(len(each.chunks) for each in dataset.items)
    source = "mentions of known names" if dataset.is_distant else "labelled mentions"
    return (
        f"Learned {len(dataset.classes)} classes from {mentions:,} {source} in {len(dataset.items):,} sentences,"
        f" with {len(graph.concepts):,} concepts for {len(graph.names):,} names."
        + ("" if score is None else f" F1 on held-out sentences: {score:.2f}.")
    )
