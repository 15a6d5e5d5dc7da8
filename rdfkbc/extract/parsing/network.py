"""Runs the weights of spaCy's standard networks, with spaCy's results in a fraction of its time.

A word's embedding is computed once, nothing is kept for training, and no `Doc` is annotated.
"""

from collections.abc import Sequence
from itertools import accumulate
from sys import intern
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from rdfkbc.extract.parsing._network import Moves, add_layer
from rdfkbc.extract.parsing.products import STEP, Floats, aligned_product, period, product

Entity = tuple[int, int, str]
Word = tuple[int, int, int]
"""All that a token's embedding depends on: the values of `WORD`."""

WORD: list[int | str] = ["ORTH", "NORM", "SPACY"]

_MOST_WORDS = 1 << 17
_EMBEDDING = {"@architectures": "spacy.MultiHashEmbed.v2"}
_LEXICAL = {*WORD, "LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}
_ENCODING = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "window_size": 1}
_TAGGING = {"@architectures": "spacy.Tagger.v2"}
_LISTENING = {"@architectures": "spacy.Tok2VecListener.v1"}
_TRANSITIONS = {
    "@architectures": "spacy.TransitionBasedParser.v2",
    "extra_state_tokens": False,
    "maxout_pieces": 2,
    "use_upper": True,
}


class Grammar:
    """A tagger and a parser that share an encoder."""

    def __init__(self, nlp: Language) -> None:
        tagger: Any = nlp.get_pipe("tagger")
        parser: Any = nlp.get_pipe("parser")
        shared: Any = nlp.get_pipe("tok2vec")
        self._encoder = _Encoder(nlp, shared.model)
        self._tagger = _Linear(tagger.model.get_ref("softmax"))
        self._tags = np.array(list(map(intern, tagger.labels)), dtype=object)
        self._parser = _Transitions(parser, "SDLRB")
        self._deps = np.array([*self._parser.labels, "ROOT"], dtype=object)
        self._is_lifted = np.array(["||" in dep for dep in self._deps])

    @staticmethod
    def fits(nlp: Language) -> bool:
        if nlp.pipe_names != ["tok2vec", "tagger", "parser"]:
            return False
        shared, tagger, parser = (nlp.get_pipe_config(name)["model"] for name in nlp.pipe_names)
        listen = _has(tagger, _TAGGING) and all(_has(each.get("tok2vec", {}), _LISTENING) for each in (tagger, parser))
        return listen and _Encoder.fits(shared) and _Transitions.fits(nlp, "parser")

    def analyse(
        self, segments: Sequence[Sequence[Word]], may_open: NDArray[np.bool_]
    ) -> tuple[list[str], list[str], list[int]]:
        """The tags, labels and heads of all the segments' tokens in a row. Only some tokens may open a sentence."""
        vectors = self._encoder.encode(segments)
        starts = _starts(segments)
        numbers, labels = self._parser.moves.parse(self._parser.features(vectors), starts, may_open)
        heads, deps = numbers.tolist(), self._deps[labels].tolist()
        for token in np.flatnonzero(self._is_lifted[labels]).tolist():
            place = starts.searchsorted(token, "right")
            _lower(token, range(starts[place - 1], starts[place]), heads, deps)
        return self._tags[self._tagger.apply(vectors).argmax(axis=1)].tolist(), deps, heads


class Recogniser:
    """An entity recogniser with an encoder of its own."""

    def __init__(self, nlp: Language) -> None:
        pipe: Any = nlp.get_pipe("ner")
        self._vocabulary = nlp.vocab
        self._encoder = _Encoder(nlp, pipe.model.get_ref("tok2vec").layers[0])
        self._transitions = _Transitions(pipe, "BILUO")

    @staticmethod
    def fits(nlp: Language) -> bool:
        return _Transitions.fits(nlp, "ner") and _Encoder.fits(nlp.get_pipe_config("ner")["model"]["tok2vec"])

    def recognise(self, texts: Sequence[Sequence[str]]) -> list[list[Entity]]:
        """The names in each sequence of words."""
        lexemes = {text: self._vocabulary[text] for text in set().union(*texts)}
        words = {text: (lexeme.orth, lexeme.norm, 1) for text, lexeme in lexemes.items()}
        segments, transitions = [list(map(words.__getitem__, each)) for each in texts], self._transitions
        found = transitions.moves.recognise(transitions.features(self._encoder.encode(segments)), _starts(segments))
        return [[(first, stop, transitions.labels[label]) for first, stop, label in names] for names in found]


class _Encoder:
    """Each layer adds to a token's vector what it makes of that and its two neighbours'."""

    def __init__(self, nlp: Language, model: Any) -> None:
        self._vocabulary, self._embed = nlp.vocab, model.get_ref("embed")
        self._layers = []
        for residual in model.get_ref("encode").layers[0].layers:
            parts = {layer.name: layer for layer in residual.walk()}
            maxout, norm = parts["maxout"], parts["layernorm"]
            weights = maxout.get_param("W").T.reshape(maxout.get_dim("nI"), -1)
            bias = maxout.get_param("b").T
            self._layers.append([each.copy() for each in (weights, bias, norm.get_param("G"), norm.get_param("b"))])
        self._rows: dict[Word, int] = {}
        self._embeddings = np.zeros((_MOST_WORDS, model.get_dim("nO")), np.float32)
        """Row 0 stays zero, and pads the segments."""

    @staticmethod
    def fits(config: dict[str, Any]) -> bool:
        embedding, encoding = config.get("embed", {}), config.get("encode", {})
        is_standard = config["@architectures"] == "spacy.Tok2Vec.v2" and _has(encoding, _ENCODING)
        return is_standard and _has(embedding, _EMBEDDING) and _LEXICAL.issuperset(embedding["attrs"])

    def encode(self, segments: Sequence[Sequence[Word]]) -> Floats:
        self._embed_new({word for segment in segments for word in segment})
        padding = [0] * len(self._layers)  # as far as a token sees
        rows = padding.copy()
        for segment in filter(None, segments):
            rows += [0] * (-len(rows) % period())
            rows += map(self._rows.__getitem__, segment)
            rows += padding
        numbers = np.array([0, *rows, *[0] * (-len(rows) % STEP), 0])
        vectors: Floats = self._embeddings[numbers]
        for weights, bias, gain, shift in self._layers:
            windows = np.concatenate([vectors[:-2], vectors[1:-1], vectors[2:]], axis=1)
            add_layer(vectors[1:-1], aligned_product(windows, weights).reshape(-1, *bias.shape), bias, gain, shift)
        return vectors.compress(numbers > 0, axis=0)

    def _embed_new(self, words: set[Word]) -> None:
        if len(self._rows) + len(words) >= _MOST_WORDS:
            self._rows = {}
        if new := [word for word in words if word not in self._rows]:
            texts, spaces = [self._vocabulary.strings[word[0]] for word in new], [bool(word[2]) for word in new]
            norms: Any = np.array([word[1] for word in new], np.uint64)
            doc = Doc(self._vocabulary, texts, spaces).from_array(["NORM"], norms)
            first = len(self._rows) + 1
            self._embeddings[first : first + len(new)] = self._embed.predict([doc])[0]
            self._rows.update(zip(new, range(first, first + len(new)), strict=True))


class _Linear:
    def __init__(self, layer: Any) -> None:
        self.weights: Floats = layer.get_param("W").T.copy()
        self.bias: Floats = layer.get_param("b").copy()

    def apply(self, vectors: Floats) -> Floats:
        return product(vectors, self.weights) + self.bias


class _Transitions:
    """The moves of a parser or a recogniser. `kinds` are the letters that their names begin with."""

    def __init__(self, pipe: Any, kinds: str) -> None:
        model = pipe.model
        lower, upper = model.get_ref("lower"), _Linear(model.get_ref("upper"))
        self._projection = _Linear(model.get_ref("tok2vec").layers[-1])
        self._weights: Floats = lower.get_param("W").transpose(3, 0, 2, 1).copy()
        names = [pipe.moves.get_class_name(move).partition("-") for move in range(pipe.moves.n_moves)]
        self.labels = sorted({intern(label) for _, _, label in names})
        never = [move for move, name in enumerate(names) if name == ("U", "-", "")]
        upper.bias[[*model.attrs["unseen_classes"], *never]] = -np.inf
        self.moves = Moves(
            lower.get_param("pad")[0].transpose(0, 2, 1).reshape(lower.get_dim("nF"), -1).copy(),
            lower.get_param("b").T.flatten(),
            upper.weights,
            upper.bias,
            np.array([kinds.index(kind) for kind, _, _ in names], np.intc),
            np.array([self.labels.index(label) for _, _, label in names], np.intc),
        )

    @staticmethod
    def fits(nlp: Language, name: str) -> bool:
        config = nlp.get_pipe_config(name)
        is_greedy = config["factory"] == name and not config.get("learn_tokens")
        return is_greedy and _has(config["model"], _TRANSITIONS | {"state_type": name})

    def features(self, vectors: Floats) -> Floats:
        inputs, slots, pieces, width = self._weights.shape
        flat = product(self._projection.apply(vectors), self._weights.reshape(inputs, -1))
        return flat.reshape(len(vectors), slots, pieces * width)


def _has(config: dict[str, Any], wanted: dict[str, Any]) -> bool:
    return all(config.get(key) == value for key, value in wanted.items())


def _starts(segments: Sequence[Sequence[Word]]) -> NDArray[np.intp]:
    return np.array([0, *accumulate(map(len, segments))], np.intp)


def _lower(token: int, segment: range, heads: list[int], deps: list[str]) -> None:
    """Arcs that would cross were lifted for training: `a||b` is an `a` of the nearest `b` below its head."""
    dep, _, wanted = deps[token].partition("||")
    below = [heads[token]]
    for head in below:
        below += (child for child in segment if heads[child] == head and child not in (head, token))
    heads[token] = next((each for each in below[1:] if deps[each] == wanted), heads[token])
    deps[token] = intern(dep)
