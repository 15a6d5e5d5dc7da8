"""Runs a spaCy pipeline over segments of text and keeps its results as plain columns."""

import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.attrs import ORTH  # type: ignore[import-not-found]
from spacy.language import Language
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.tokens import Doc
from threadpoolctl import ThreadpoolController

from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.parsing.lemmas import PIPES, Analysis, WordRules
from rdfkbc.extract.parsing.network import WORD, Entity, Grammar, Recogniser
from rdfkbc.extract.parsing.products import Arithmetic
from rdfkbc.extract.text import LONG_LIST, unwrap, unwrapped_offsets

_BATCH = 64
_POSSIBLE_END = re.compile(r"[.?!][\"')]? (?=\S)")
# One token each in the treebank that the English pipelines learned from, though their tokenizer splits them.
_PREFIXED = re.compile(r"(?i:co|ex|re|vice)-[^\W\d_]+$")
_GRAMMATICAL = {"tok2vec", "tagger", "morphologizer", "parser", "trainable_lemmatizer", *PIPES}
_CLITIC = "(?<=[a-z])'ll$|(?<=[a-z]{3})'d$"
_PENN = {
    **{"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "IN": "ADP", "CD": "NUM"},
    **{"PRP": "PRON", "WP": "PRON", "DT": "DET", "CC": "CCONJ", "TO": "PART", "POS": "PART"},
}
"""Parts of speech by how a tag begins, for a pipeline that has a tagger and nothing that maps its tags."""
_CONTEXT = 2
"""The words on each side of a capital that the entity recogniser is shown."""
_JOINTS = (",", ";", "and", "or")
_REMEMBERED_WORDS = 300_000


class Parser:
    """Takes out of the pipeline the components that it can run faster itself, and leaves the others to spaCy."""

    def __init__(self, folder: Path) -> None:
        self._nlp = nlp = _load(folder)
        self._threads = ThreadpoolController()
        self._lock = threading.Lock()  # the threads of a Dask worker share one parser, and what it remembers
        self._recogniser, self._word_rules = None, None
        # Any other component may set entities or read them, whatever it declares.
        others = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory not in _GRAMMATICAL]
        if others == ["ner"] and not {"PERSON", "PER"}.isdisjoint(nlp.pipe_labels["ner"]) and Recogniser.fits(nlp):
            self._recogniser = Recogniser(nlp)
            nlp.disable_pipe("ner")
        if WordRules.fits(nlp):
            self._word_rules = WordRules(nlp)
            nlp.select_pipes(disable=PIPES)
        self._grammar = Grammar(nlp) if self._word_rules and Grammar.fits(nlp) else None

    def parse(self, segments: Sequence[tuple[str, int]]) -> list[list[Sentence]]:
        """The sentences of each segment, given as its blanked-out text and its offset in the document."""
        with self._lock, self._threads.limit(limits=1):
            batches = (segments[first : first + _BATCH] for first in range(0, len(segments), _BATCH))
            return [sentences for batch in batches for sentences in self._parse_batch(batch)]

    def _parse_batch(self, batch: Sequence[tuple[str, int]]) -> Iterator[list[Sentence]]:
        lines = [unwrap(text) for text, _ in batch]
        docs = list(map(self._nlp.make_doc, lines))
        places = list(map(_places, docs))
        may_open = [_may_open(line, place[:, 0]) for line, place in zip(lines, places, strict=True)]
        if self._grammar and self._word_rules:
            tokens, heads = self._analyse(docs, may_open, self._grammar, self._word_rules)
        else:
            docs = list(self._nlp.pipe(map(_with_sentence_starts, docs, may_open), batch_size=_BATCH))
            places = list(map(_places, docs))  # a component may have merged tokens
            tokens, heads = self._annotations(docs)
        bounds = list(pairwise([0, *accumulate(map(len, places))]))
        if self._recogniser:
            entities = self._entities([tokens[first:stop] for first, stop in bounds], self._recogniser)
        else:
            entities = [[(each.start, each.end, each.label_) for each in doc.ents] for doc in docs]
        for (first, stop), place, names, (text, start) in zip(bounds, places, entities, batch, strict=True):
            own_heads = [head - first for head in heads[first:stop]]
            yield list(
                _sentences(
                    tokens[first:stop],
                    own_heads,
                    _alike_in_lists(names, tokens[first:stop]),
                    *_offsets(place, text, start),
                )
            )

    def _analyse(
        self, docs: list[Doc], may_open: list[NDArray[np.bool_]], grammar: Grammar, rules: WordRules
    ) -> tuple[list[Analysis], list[int]]:
        segments = [list(map(tuple, doc.to_array(WORD).tolist())) for doc in docs]
        tags, deps, heads = grammar.analyse(segments, np.concatenate(may_open))
        strings = self._nlp.vocab.strings
        words = [strings[word[0]] for segment in segments for word in segment]
        return rules.analyse(list(zip(words, tags, deps, strict=True))), heads

    def _annotations(self, docs: list[Doc]) -> tuple[list[Analysis], list[int]]:
        heads: list[int] = []
        for doc in docs:
            heads += [len(heads) + token.head.i for token in doc]
        tokens = [token for doc in docs for token in doc]
        tagged = [(intern(token.text), intern(token.tag_), intern(token.dep_)) for token in tokens]
        if self._word_rules:
            return self._word_rules.analyse(tagged), heads
        return [
            (
                word,
                intern((token.lemma_ or word).lower()),
                intern(token.pos_ or _PENN.get(tag[:3]) or _PENN.get(tag[:2], "X")),
                tag,
                dep,
            )
            for token, (word, tag, dep) in zip(tokens, tagged, strict=True)
        ], heads

    def _entities(self, segments: list[list[Analysis]], recogniser: Recogniser) -> list[list[Entity]]:
        """The recogniser costs as much as the parser, and most words are far from any name."""
        shown = list(map(_near_names, segments))
        found = recogniser.recognise(
            [[tokens[index][0] for index in kept] for tokens, kept in zip(segments, shown, strict=True)]
        )
        return [
            [(kept[a], kept[b - 1] + 1, label) for a, b, label in names if kept[b - 1] - kept[a] == b - 1 - a]
            for names, kept in zip(found, shown, strict=True)
        ]


def _load(folder: Path) -> Language:
    try:
        nlp = spacy.load(folder, exclude=["senter"])
    except (OSError, ValueError, ImportError) as error:
        raise KbcError(f"{folder}: spaCy cannot load this pipeline: {error}. Name another with --model.") from error
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise KbcError(f"{folder}: this pipeline has no dependency parser. Name one that has with --model.")
    arithmetic = Arithmetic()
    for model in filter(None, (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)):
        for layer in model.walk():
            layer.ops = arithmetic
    if isinstance(tokenizer := nlp.tokenizer, Tokenizer):
        rules, tokenizer.rules = tokenizer.rules or {}, {}  # each change would load them again
        if nlp.lang == "en" and tokenizer.token_match is None:
            tokenizer.token_match = _PREFIXED.match
            # spaCy splits these from pronouns only, which would hide the "will" in "Ann'll join".
            if suffixes := getattr(tokenizer.suffix_search, "__self__", None):
                tokenizer.suffix_search = re.compile(f"{suffixes.pattern}|{_CLITIC}").search
        for text in [text for text in rules if text.endswith("n't")]:
            rules[text.upper()] = [token | {ORTH: token[ORTH].upper()} for token in rules[text]]
        # "(;" and "8)" are brackets here, not faces.
        tokenizer.rules = {text: tokens for text, tokens in rules.items() if "(" not in text and ")" not in text}
        tokenizer.max_cache_size = _REMEMBERED_WORDS
    return nlp


def _places(doc: Doc) -> NDArray[np.intp]:
    return doc.to_array(["IDX", "LENGTH"]).astype(np.intp)


def _with_sentence_starts(doc: Doc, may_open: NDArray[np.bool_]) -> Doc:
    starts: Any = may_open - 1
    starts[0] = 1
    return doc.from_array(["SENT_START"], starts.astype(np.uint64))


def _may_open(line: str, places: NDArray[np.intp]) -> NDArray[np.bool_]:
    """A sentence may end only at a stop. Left to itself the parser ends them inside titles and lists."""
    if after_stops := {end.end() for end in _POSSIBLE_END.finditer(line) if not line[end.end()].islower()}:
        return np.array([place in after_stops for place in places.tolist()])
    return np.zeros(len(places), bool)


def _near_names(tokens: list[Analysis]) -> list[int]:
    """The tokens near capitals and proper nouns."""
    marked = [index for index, (word, _, pos, _, _) in enumerate(tokens) if pos == "PROPN" or word != word.lower()]
    if marked[:1] == [0] and tokens[0][2] not in ("PROPN", "NOUN", "ADJ", "VERB", "X"):
        del marked[0]
    near: list[int] = []
    for index in marked:
        near += range(max(index - _CONTEXT, near[-1] + 1 if near else 0), min(index + _CONTEXT + 1, len(tokens)))
    return near


def _alike_in_lists(entities: list[Entity], tokens: list[Analysis]) -> list[Entity]:
    """Within a long list the recogniser has no context to go by, so a clear majority of its labels holds for all."""
    if len(entities) < LONG_LIST:
        return entities
    runs = [[entities[0]]]
    for before, entity in pairwise(entities):
        between = [word for word, *_ in tokens[before[1] : entity[0]]]
        if all(word in _JOINTS or word.istitle() for word in between):
            runs[-1].append(entity)
        else:
            runs.append([entity])
    alike = []
    for run in runs:
        [(label, count)] = Counter(label for _, _, label in run).most_common(1)
        is_clear = len(run) >= LONG_LIST and 3 * count >= 2 * len(run)
        alike += [(*name, label) for name in _items(run, tokens)] if is_clear else run
    return alike


def _items(run: list[Entity], tokens: list[Analysis]) -> Iterator[tuple[int, int]]:
    """The recogniser may miss an item of a list, or join two. One word after a comma, as in "Acme, Inc.", is none."""
    start, end = run[0][0], run[-1][1]
    marks = [index for index in range(start, end) if tokens[index][0] in _JOINTS]
    named = {index for first, stop, _ in run for index in range(first, stop)}
    joints = [a for a, b in pairwise([*marks, end]) if a not in named or (tokens[a][0] == "," and b - a > 2)]
    return ((a + 1, b) for a, b in pairwise([start - 1, *joints, end]) if a + 1 < b)


def _offsets(places: NDArray[np.intp], text: str, start: int) -> tuple[list[int], list[int]]:
    """Where the tokens start and end in the document, given their places and lengths in the unwrapped text."""
    starts, ends = places[:, 0], places[:, 0] + places[:, 1]
    if text == unwrap(text):
        return (starts + start).tolist(), (ends + start).tolist()
    offsets = np.array(unwrapped_offsets(text, start))
    return offsets[starts].tolist(), (offsets[ends - 1] + 1).tolist()


def _sentences(
    tokens: list[Analysis], heads: list[int], entities: list[Entity], starts: list[int], ends: list[int]
) -> Iterator[Sentence]:
    for first, stop in pairwise([*_openings(heads), len(heads)]):
        words, lemmas, pos, tags, deps = zip(*tokens[first:stop], strict=True)
        yield Sentence(
            words=words,
            starts=tuple(starts[first:stop]),
            ends=tuple(ends[first:stop]),
            lemmas=lemmas,
            pos=pos,
            tags=tags,
            heads=tuple([head - first for head in heads[first:stop]]),
            deps=deps,
            entities=tuple((a - first, min(b, stop) - first, label) for a, b, label in entities if first <= a < stop),
        )


def _openings(heads: list[int]) -> list[int]:
    """A sentence opens where no arc passes from before to after."""
    if sum(head == index for index, head in enumerate(heads)) == 1:
        return [0]
    passed = {place for arc in enumerate(heads) for place in range(min(arc) + 1, max(arc) + 1)}
    return [index for index in range(len(heads)) if index not in passed]
