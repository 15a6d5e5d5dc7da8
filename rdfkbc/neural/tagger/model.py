"""A trained tagger, and its file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from rdfkbc.documents.document import FoundMention
from rdfkbc.errors import KbcError
from rdfkbc.extract.predictions import Predictions
from rdfkbc.neural.encoder import in_fixed_shapes
from rdfkbc.neural.model_file import read_model, write_model
from rdfkbc.neural.tagger.concepts import CANDIDATES, Gazetteer
from rdfkbc.neural.tagger.network import Inputs, Network
from rdfkbc.neural.tagger.vectors import Encoded, WordVectors
from rdfkbc.neural.training import DEVICE, seeded
from rdfkbc.rdf.terms import Term

_CHUNK = 2000


@dataclass(frozen=True)
class Tagger:
    vectors: WordVectors
    gazetteer: Gazetteer
    network: Network
    classes: list[Term]

    def predict(self, texts: Sequence[str]) -> list[Predictions]:
        chunks = (texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK))
        return [found for chunk in chunks for found in self.tag(self.vectors.encode(chunk))]

    def tag(self, sentences: Sequence[Encoded]) -> list[Predictions]:
        return in_fixed_shapes(sentences, [max(1, len(each.words)) for each in sentences], self._tag_batch)

    def _tag_batch(self, sentences: list[Encoded], shape: tuple[int, int]) -> list[Predictions]:
        scores, _ = self.network([Inputs.of(each, self.gazetteer) for each in sentences], shape=shape)
        return [
            Predictions(
                [
                    FoundMention((words[first][0], words[stop - 1][1]), round(chance, 4), self.classes[class_])
                    for (first, stop, class_), chance in self.network.chunks(row[: len(words)]).items()
                ]
            )
            for (_, words, _), row in zip(sentences, scores.cpu(), strict=False)
        ]

    def save(self, file: Path) -> None:
        """The encoder is not trained, so the file only names it."""
        names = self.gazetteer.names
        padded = [(*concepts, *(0,) * (CANDIDATES - len(concepts))) for concepts in names.values()]
        tables = {
            "names": torch.from_numpy(np.frombuffer("\n".join(names).encode(), np.uint8).copy()),
            "candidates": torch.tensor(padded, dtype=torch.int16),
        }
        settings = {"encoder": self.vectors.name, "checksum": self.vectors.checksum, "classes": self.classes}
        write_model(file, self.network.state_dict() | tables, settings)

    @classmethod
    def load(cls, file: Path) -> "Tagger":
        tensors, settings = read_model(file)
        vectors = WordVectors(settings["encoder"])
        if not math.isclose(vectors.checksum, settings["checksum"], rel_tol=1e-9):
            raise KbcError(
                f"{vectors.name}: this encoder has changed since the tagger was trained with it. "
                "Put it back, or run `rdfkbc train tagger` again."
            )
        keys = tensors.pop("names").numpy().tobytes().decode().split("\n")
        names = dict(zip(keys, tensors.pop("candidates").tolist(), strict=False))
        with seeded(0):
            network = Network(vectors.width, len(settings["classes"]), tensors["kblstm.concepts"])
        network.load_state_dict(tensors)
        return cls(vectors, Gazetteer(names), network.to(DEVICE).eval(), settings["classes"])
