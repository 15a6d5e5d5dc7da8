"""What the pretrained encoder knows: a vector for each word, and two for each entity's text. It is never fine-tuned."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from rdfkbc.neural.encoder import Encoder, Pieces, in_fixed_shapes, padded
from rdfkbc.neural.training import DEVICE
from rdfkbc.pretrained.vector_cache import VectorCache
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import digest

Floats = NDArray[np.float32]

WORD_WIDTH = 128
_ENCODED_CHARACTERS = 320
_CHUNK = 8192


class Text(NamedTuple):
    name: str
    description: str

    def __str__(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name


class Language:
    def __init__(self, tensors: Mapping[str, Tensor], settings: Mapping[str, Any], cache: Path) -> None:
        self.tensors, self.settings, self._cache = tensors, settings, VectorCache(cache / "descriptions.sqlite")
        self.width: int = settings["width"]

    @classmethod
    def pretrained(cls, name: str, cache: Path, progress: Progress) -> "Language":
        encoder = Encoder.pretrained(name, progress)
        table = encoder.network.get_input_embeddings().weight.detach().double()
        table = table - table.mean(0)
        axes = torch.linalg.eigh(table.T @ table).eigenvectors.flip(1)[:, :WORD_WIDTH]
        pieces = torch.nn.functional.pad(table @ axes, (0, WORD_WIDTH - axes.shape[1]))
        weights = {
            name: each.half() if each.is_floating_point() else each for name, each in encoder.state_dict().items()
        }
        content = hashlib.sha256(encoder.description()["tokenizer"].encode())
        for each in weights.values():
            content.update(each.numpy().tobytes())
        settings = {"encoder": encoder.description(), "digest": content.hexdigest(), "width": encoder.width}
        return cls(weights | {"pieces": pieces.half()}, settings, cache)

    def word_vectors(self, words: Sequence[str]) -> Tensor:
        """Of unit length: the mean of each word's pieces in the encoder's input layer, along its principal axes."""
        tokenizer = Tokenizer.from_str(self.settings["encoder"]["tokenizer"])
        pieces = [each.ids for each in tokenizer.encode_batch_fast(list(words), add_special_tokens=False)]
        ids = torch.tensor([piece for each in pieces for piece in each], dtype=torch.long)
        starts = torch.tensor([0, *map(len, pieces)]).cumsum(0)[:-1]
        return normalize(embedding_bag(ids, self.tensors["pieces"].float(), starts))

    def text_vectors(self, texts: Sequence[Text], progress: Progress) -> Floats:
        """For each text the mean state of all its pieces, then that of its name's, both of unit length."""
        keys = [digest(self.settings["digest"], ascii(tuple(text))) for text in texts]
        found = self._cache.get(keys)
        missing = sorted({key: text for key, text in zip(keys, texts, strict=True) if key not in found}.items())
        for start in range(0, len(missing), _CHUNK):
            progress("Encoding names and descriptions", start, len(missing))
            chunk = dict(missing[start : start + _CHUNK])
            encoded = dict(zip(chunk, self._encode(list(chunk.values())), strict=True))
            self._cache.put(encoded)
            found |= encoded
        vectors = np.frombuffer(b"".join(map(found.__getitem__, keys)), "<f2")
        return vectors.reshape(len(texts), 2, self.width).astype(np.float32)

    @cached_property
    def _encoder(self) -> Encoder:
        """Only built when a text is new, since that takes seconds."""
        encoder = Encoder.described(self.settings["encoder"])
        encoder.load_state_dict({name: each for name, each in self.tensors.items() if name != "pieces"})
        encoder.freeze()
        return encoder

    def _encode(self, texts: list[Text]) -> list[bytes]:
        encoder = self._encoder
        pieces = encoder.pieces([str(text)[:_ENCODED_CHARACTERS] for text in texts])

        def run(batch: list[tuple[Text, Pieces]], shape: tuple[int, int]) -> list[bytes]:
            ids, real = padded([each for _, each in batch], shape)
            in_name = torch.zeros_like(real)
            for row, (text, each) in enumerate(batch):
                in_name[row, : len(each.ids)] = torch.tensor(
                    [start < end <= len(text.name) for start, end in each.spans]
                )
            states = encoder(ids.to(DEVICE), real.to(DEVICE))[-1].float().cpu()
            means = normalize(torch.stack([real, in_name], 1).float() @ states, dim=2)
            return [each.tobytes() for each in means.numpy().astype("<f2")]

        return in_fixed_shapes(list(zip(texts, pieces, strict=True)), [len(each.ids) for each in pieces], run)
