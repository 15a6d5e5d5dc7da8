"""The reader: a fine-tuned encoder that finds a passage's mentions and scores all their pairs in one pass."""

from pathlib import Path
from typing import Any

from rdfkbc.errors import KbcError
from rdfkbc.extract.predictions import Predict
from rdfkbc.neural.encoder import DEFAULT_ENCODER, Encoder
from rdfkbc.neural.material import Material, Trained
from rdfkbc.neural.model_file import read_model, write_model
from rdfkbc.neural.reader.fitting import fine_tune
from rdfkbc.neural.reader.network import Network
from rdfkbc.neural.reader.prediction import Model
from rdfkbc.neural.training import seeded


def train(material: Material) -> Trained:
    from rdfkbc.neural.reader.dataset import Dataset  # it needs scikit-learn, which `extract` should not wait for

    progress = material.progress
    dataset = Dataset(material.knowledge, material.read(list(material.documents)), material.seed, progress)
    by_document = dataset.examples()
    examples = [example for each in by_document.values() for example in each]
    if not dataset.properties or all(example.is_held_out for example in examples):
        raise KbcError(
            "The reader has nothing to learn from: no property has three labelled or known facts in the documents."
            " Extract labelled documents, or load seed facts that the documents state."
        )
    with seeded(material.seed):
        encoder = Encoder.pretrained(name := material.encoder or DEFAULT_ENCODER, progress)
        network = Network(encoder, len(dataset.properties), len(dataset.classes))
        f1 = fine_tune(network, examples, progress)
    settings: dict[str, Any] = {
        "encoder": encoder.description(),
        "properties": dataset.properties,
        "classes": dataset.classes,
    }
    settings["width"] = dataset.width
    write_model(material.file, network.half().state_dict(), settings)
    read = f"{len(examples):,} {'passages' if dataset.width else 'sentences'}"
    summary = f"{Path(name).name} on {read}, for {len(dataset.properties):,} of the properties"
    seen = [document for document in material.documents if document.id in by_document]
    return Trained(f"{summary}; {'too few to score it' if f1 is None else f'F1 {f1:.2f} on those held out'}.", seen)


def predictor(file: Path) -> Predict:
    tensors, settings = read_model(file)
    properties, classes = settings["properties"], settings["classes"]
    network = Network(Encoder.described(settings["encoder"]), len(properties), len(classes))
    network.load_state_dict(tensors)
    network.freeze()
    return Model(network, properties, classes, settings.get("width", 0))
