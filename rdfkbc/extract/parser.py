"""Runs spaCy over segments of text and keeps its results as plain columns. No other module imports spaCy."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

from rdfkbc.errors import KbcError
from rdfkbc.extract.reading import Sentence
from rdfkbc.extract.text import unwrap, unwrapped_offsets

_BATCH = 192
_POSSIBLE_END = re.compile(r"[.?!][\"”)]? (?=\S)")
# One token each in the treebank that the English pipelines learned from, though their tokenizer splits them.
_PREFIXED = re.compile(r"(?i:co|ex|re|vice)-[^\W\d_]+$")
_CONTEXT = 2
"""The words on each side of a capital that the entity recogniser is shown."""

_SMALL_PRODUCT = 1_000_000
_MOST_REMEMBERED = 300_000

Entity = tuple[int, int, str]
Analysis = tuple[str, str, str, str, str]
"""A token's word, lemma, part of speech, tag and dependency label."""


class _Arithmetic(NumpyOps):  # type: ignore[misc]
    """Multiplies matrices with NumPy's BLAS, which is over twice as fast as the one that spaCy brings."""

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        x, y = x.T if trans1 else x, y.T if trans2 else y
        rows = len(x)
        # A small product takes a route that rounds differently, and a parse must not depend on its batch.
        if (missing := _SMALL_PRODUCT // max(y.size, 1) + 16 - rows) > 0:
            x = np.pad(x, ((0, missing), (0, 0)))
        if out is None:
            return (x @ y)[:rows]
        out[:] = (x @ y)[:rows]
        return out


class Parser:
    def __init__(self, folder: Path) -> None:
        try:
            self._nlp = nlp = spacy.load(folder)
        except (OSError, ValueError, ImportError) as error:
            raise KbcError(f"{folder}: spaCy cannot load this pipeline: {error}. Name another with --model.") from error
        if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
            raise KbcError(f"{folder}: this pipeline has no dependency parser. Name one that has with --model.")
        _adjust_tokenizer(nlp.tokenizer, nlp.lang)
        arithmetic = _Arithmetic()
        for model in filter(None, (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)):
            for layer in model.walk():
                layer.ops = arithmetic
        self._threads = ThreadpoolController()
        self._recogniser = self._detach_recogniser()
        self._word_rules = self._detach_word_rules()
        self._analyses: dict[tuple[int, ...], Analysis] = {}

    def parse(self, segments: Sequence[tuple[str, int]]) -> list[list[Sentence]]:
        """The sentences of each segment, given as its blanked-out text and its offset in the document."""
        with self._threads.limit(limits=1):
            batches = (segments[first : first + _BATCH] for first in range(0, len(segments), _BATCH))
            return [sentences for batch in batches for sentences in self._parse_batch(batch)]

    def _parse_batch(self, batch: Sequence[tuple[str, int]]) -> Iterator[list[Sentence]]:
        docs = list(self._nlp.pipe([self._tokenize(unwrap(text)) for text, _ in batch], batch_size=_BATCH))
        analyses = self._analyse(docs)
        for doc, tokens, entities, segment in zip(docs, analyses, self._entities(docs, analyses), batch, strict=True):
            yield list(_sentences(doc, tokens, entities, *segment))

    def _detach_recogniser(self) -> Any:
        """Takes a recogniser of proper names out of the pipeline, if it works alone, to show it less text."""
        nlp = self._nlp
        finders = [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
        listeners = [name for _, pipe in nlp.pipeline for name in getattr(pipe, "listening_components", ())]
        if finders != ["ner"] or "ner" in listeners or {"PERSON", "PER"}.isdisjoint(nlp.pipe_labels["ner"]):
            return None
        nlp.disable_pipe("ner")
        return nlp.get_pipe("ner")

    def _detach_word_rules(self) -> list[Any]:
        """English gets its lemmas and parts of speech from rules about one word, which need run only once for it."""
        nlp, names = self._nlp, ["attribute_ruler", "lemmatizer"]
        if nlp.lang != "en" or nlp.pipe_names[-2:] != names or "morphologizer" in nlp.pipe_names:
            return []
        nlp.select_pipes(disable=names)
        return [nlp.get_pipe(name) for name in names]

    def _tokenize(self, text: str) -> Doc:
        """Lets a sentence end only at a stop. Left to itself the parser ends them inside titles and lists."""
        doc = self._nlp.make_doc(text)
        starts: Any = np.full(len(doc), -1)
        if places := [end.end() for end in _POSSIBLE_END.finditer(text) if not text[end.end()].islower()]:
            starts[np.isin(doc.to_array("IDX"), places)] = 0
        starts[0] = 1
        return doc.from_array(["SENT_START"], starts.astype(np.uint64))

    def _analyse(self, docs: list[Doc]) -> list[list[Analysis]]:
        if len(self._analyses) > _MOST_REMEMBERED:
            self._analyses = {}
        known = self._analyses
        keys = [list(map(tuple, doc.to_array(["ORTH", "LEMMA", "POS", "TAG", "DEP"]).tolist())) for doc in docs]
        new = list({key for each in keys for key in each if key not in known})
        strings = self._nlp.vocab.strings
        rows = [[strings[part] for part in key] for key in new]
        if self._word_rules and rows:
            # A stop stands between the words, so that no rule sees two. "Co-founded" is a kind of "founded".
            words, tags, deps = ([part for row in rows for part in (row[column], ".")] for column in (0, 3, 4))
            doc = Doc(self._nlp.vocab, [re.sub("^[Cc]o-(?=.)", "", word) for word in words], tags=tags, deps=deps)
            for rules in self._word_rules:
                doc = rules(doc)
            for row, token in zip(rows, list(doc)[::2], strict=True):
                row[1:3] = token.lemma_, token.pos_
        for key, (word, lemma, pos, tag, dep) in zip(new, rows, strict=True):
            known[key] = intern(word), intern((lemma or word).lower()), intern(pos), intern(tag), intern(dep)
        return [[known[key] for key in each] for each in keys]

    def _entities(self, docs: list[Doc], analyses: list[list[Analysis]]) -> Iterator[list[Entity]]:
        """The recogniser costs as much as all the rest, and most words are far from any name."""
        if self._recogniser is None:
            yield from ([(entity.start, entity.end, entity.label_) for entity in doc.ents] for doc in docs)
            return
        excerpts = list(map(_excerpt, docs, analyses))
        recognised = self._recogniser.pipe([excerpt for excerpt, _ in excerpts], batch_size=_BATCH)
        for excerpt, (_, kept) in zip(recognised, excerpts, strict=True):
            unbroken = (each for each in excerpt.ents if kept[each.end - 1] - kept[each.start] == len(each) - 1)
            yield [(kept[each.start], kept[each.end - 1] + 1, intern(each.label_)) for each in unbroken]


def _adjust_tokenizer(tokenizer: Any, language: str | None) -> None:
    if language == "en" and getattr(tokenizer, "token_match", True) is None:
        tokenizer.token_match = _PREFIXED.match
    if rules := getattr(tokenizer, "rules", None):  # "(;" and "8)" are brackets here, not faces
        tokenizer.rules = {text: tokens for text, tokens in rules.items() if "(" not in text and ")" not in text}


def _excerpt(doc: Doc, tokens: list[Analysis]) -> tuple[Doc, list[int]]:
    """The words near capitals and proper nouns, and their places in the whole."""
    marked = [index for index, (word, _, pos, _, _) in enumerate(tokens) if pos == "PROPN" or word != word.lower()]
    if marked[:1] == [0] and tokens[0][2] not in ("PROPN", "NOUN", "ADJ", "VERB", "X"):
        del marked[0]
    near = {index + shift for index in marked for shift in range(-_CONTEXT, _CONTEXT + 1)}
    kept = sorted(near.intersection(range(len(tokens))))
    return Doc(doc.vocab, words=[tokens[index][0] for index in kept]), kept


def _sentences(doc: Doc, tokens: list[Analysis], entities: list[Entity], text: str, start: int) -> Iterator[Sentence]:
    places, lengths, heads, opens = doc.to_array(["IDX", "LENGTH", "HEAD", "SENT_START"]).astype(np.int64).T.tolist()
    offsets = range(start, start + len(text)) if text == unwrap(text) else unwrapped_offsets(text, start)
    for first, stop in pairwise([0, *(index for index in range(1, len(doc)) if opens[index] == 1), len(doc)]):
        indices = range(first, stop)
        words, lemmas, pos, tags, deps = zip(*tokens[first:stop], strict=True)
        yield Sentence(
            words=words,
            starts=tuple([offsets[places[index]] for index in indices]),
            ends=tuple([offsets[places[index] + lengths[index] - 1] + 1 for index in indices]),
            lemmas=lemmas,
            pos=pos,
            tags=tags,
            heads=tuple([index - first + heads[index] * (index + heads[index] in indices) for index in indices]),
            deps=deps,
            entities=tuple((a - first, min(b, stop) - first, label) for a, b, label in entities if a in indices),
        )
