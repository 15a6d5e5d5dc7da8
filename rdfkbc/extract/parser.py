"""Runs spaCy over segments of text and keeps its results as plain columns. No other module imports spaCy."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from sys import intern

import numpy as np
import spacy
from spacy.tokens import Doc

from rdfkbc.errors import KbcError
from rdfkbc.extract.reading import Sentence
from rdfkbc.extract.text import unwrap, unwrapped_offsets

_BATCH = 64
_COLUMNS = ["ORTH", "LEMMA", "POS", "TAG", "DEP", "IDX", "LENGTH", "HEAD", "SENT_START"]
_ENDINGS = (".", "?", "!", '"', "”", ")")


class Parser:
    def __init__(self, folder: Path) -> None:
        try:
            self._nlp = spacy.load(folder)
        except (OSError, ValueError, ImportError) as error:
            raise KbcError(f"{folder}: spaCy cannot load this pipeline: {error}. Name another with --model.") from error
        if not any("token.dep" in self._nlp.get_pipe_meta(name).assigns for name in self._nlp.pipe_names):
            raise KbcError(f"{folder}: this pipeline has no dependency parser. Name one that has with --model.")

    def parse(self, segments: Sequence[tuple[str, int]]) -> list[list[Sentence]]:
        """The sentences of each segment, given as its blanked-out text and its offset in the document."""
        docs = self._nlp.pipe((self._tokenize(unwrap(text)) for text, _ in segments), batch_size=_BATCH)
        return [list(_sentences(doc, text, start)) for doc, (text, start) in zip(docs, segments, strict=True)]

    def _tokenize(self, text: str) -> Doc:
        """Left to itself the parser ends sentences in the middle of titles and lists."""
        doc = self._nlp.make_doc(text)
        starts = np.full(len(doc), -1, dtype=np.int64)
        for index, offset in enumerate(doc.to_array("IDX").tolist()):
            if text[offset - 2 : offset - 1] in _ENDINGS and text[offset - 1] == " " and not text[offset].islower():
                is_after_stop = text[offset - 2] in ".?!" or text[offset - 3 : offset - 2] in (".", "?", "!")
                starts[index] = 0 if is_after_stop else -1
        starts[0] = 1
        return doc.from_array(["SENT_START"], starts.astype(np.uint64))


def _sentences(doc: Doc, text: str, start: int) -> Iterator[Sentence]:
    table = doc.to_array(_COLUMNS).T
    strings = doc.vocab.strings
    words, lemmas, pos, tags, deps = ([intern(strings[key]) for key in column] for column in table[:5].tolist())
    places, lengths, heads, opens = table[5:].astype(np.int64).tolist()
    lemmas = [intern((lemma or word).lower()) for lemma, word in zip(lemmas, words, strict=True)]
    offsets = range(start, start + len(text)) if text == unwrap(text) else unwrapped_offsets(text, start)
    entities = [(entity.start, entity.end, intern(entity.label_)) for entity in doc.ents]
    for first, stop in pairwise([0, *(index for index in range(1, len(doc)) if opens[index] == 1), len(doc)]):
        tokens = range(first, stop)
        yield Sentence(
            words=tuple(words[first:stop]),
            starts=tuple(offsets[places[index]] for index in tokens),
            ends=tuple(offsets[places[index] + lengths[index] - 1] + 1 for index in tokens),
            lemmas=tuple(lemmas[first:stop]),
            pos=tuple(pos[first:stop]),
            tags=tuple(tags[first:stop]),
            heads=tuple(index - first + (heads[index] if index + heads[index] in tokens else 0) for index in tokens),
            deps=tuple(deps[first:stop]),
            entities=tuple((a - first, min(b, stop) - first, label) for a, b, label in entities if a in tokens),
        )
