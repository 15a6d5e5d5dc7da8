"""Vectors for short phrases, from a small pretrained sentence encoder that is fetched on first need."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from rdfkbc.errors import KbcError
from rdfkbc.pretrained.hub import HubModel
from rdfkbc.pretrained.runtime import batches_of_one_length, start_session
from rdfkbc.pretrained.vector_cache import VectorCache
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import digest

Floats = NDArray[np.float64]
Encode = Callable[[Sequence[str]], Floats]
"""Gives each text a unit vector."""

MODEL = HubModel("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "sentence encoder", 90)
_FOLDER_VARIABLE = "RDFKBC_ENCODER"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_MOST_TOKENS = 48
_MOST_TEXTS = 12_000


class Encoder:
    """Keeps each vector in the cache folder, under a hash of the model and the text."""

    def __init__(self, cache: Path | None, progress: Progress) -> None:
        self._files = [_locate(name, progress) for name in _FILES]
        with self._files[1].open("rb") as network:
            self._version = hashlib.file_digest(network, "sha256").hexdigest()
        self._progress = progress
        self._cache = VectorCache(cache / "vectors.sqlite") if cache else None
        self._known: dict[str, bytes] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text."""
        wanted = {digest(self._version, text): text for text in texts if text not in self._known}
        if wanted and self._cache:
            self._known.update((wanted.pop(key), vector) for key, vector in self._cache.get(wanted).items())
        if wanted:
            self._known.update(self._encode(list(wanted.values())))
            if self._cache:
                self._cache.put({key: self._known[text] for key, text in wanted.items()})
        return np.array([np.frombuffer(self._known[text], np.float16) for text in texts], float)

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        try:
            tokenizer = Tokenizer.from_file(str(self._files[0]))
            session = start_session(str(self._files[1]))
        except Exception as error:  # neither library's errors share a base class
            folder = self._files[0].parent
            raise KbcError(f"{folder}: cannot read the sentence encoder: {error}. Fetch it again.") from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer, session

    def _encode(self, texts: list[str]) -> Iterator[tuple[str, bytes]]:
        tokenizer, session = self._model
        tokens = [[*ids[:-1][:_MOST_TOKENS], ids[-1]] for text in texts for ids in [tokenizer.encode(text).ids]]
        done = 0
        for rows, ids in batches_of_one_length(tokens):
            self._progress("Comparing the text with the ontology's words", done, len(texts))
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0]
            vectors = normalize(states.astype(float).mean(axis=1)).astype(np.float16)
            yield from ((texts[row], vector.tobytes()) for row, vector in zip(rows, vectors, strict=True))
            done += len(rows)


def indexed(texts: Iterable[str], encode: Encode, most: int = _MOST_TEXTS) -> tuple[NDArray[np.int64], Floats]:
    """Each text's row in a table of vectors. Row 0 is the empty text, which resembles nothing.

    It also stands for the rarest texts of a large corpus, which would take most of the time and give few facts.
    """
    texts = list(texts)
    counts = Counter(filter(None, texts))
    commonest = sorted(counts, key=lambda text: (-counts[text], text.count(" "), digest(text)))[:most]
    rows = {text: row for row, text in enumerate(["", *commonest])}
    numbers = np.fromiter((rows.get(text, 0) for text in texts), np.int64)
    vectors = encode(list(rows))
    vectors[0] = 0
    return numbers, vectors


def closest(labels: Floats, most: int, *groups: Floats) -> list[int]:
    """The rows of the labels that best match one vector of each group, the best first."""
    similarity = np.sum([(labels @ group.T).max(axis=1) for group in groups], axis=0).round(3)
    return list(map(int, np.argsort(-similarity, kind="stable")[:most]))


def spelling_vectors(texts: Sequence[str]) -> Floats:
    """What stands in for the encoder where it is missing: texts are close if they share runs of letters."""
    hashing = HashingVectorizer(analyzer="char_wb", ngram_range=(4, 4), n_features=512)
    return np.asarray(hashing.transform(texts).toarray())


def _locate(name: str, progress: Progress) -> Path:
    """In the user's folder, else in the hub's cache, else fetched into that."""
    if folder := os.environ.get(_FOLDER_VARIABLE):
        if not Path(folder, name).is_file():
            raise KbcError(f"{_FOLDER_VARIABLE} names {folder}, which does not hold {name}.")
        return Path(folder, name)
    return MODEL.file(name, f"set {_FOLDER_VARIABLE} to a folder that holds its {' and '.join(_FILES)}", progress)
