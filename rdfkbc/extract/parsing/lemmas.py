"""English gets its lemmas and parts of speech from spaCy's rules about one word, which need run only once for it."""

import re
from collections.abc import Iterable
from sys import intern
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

Tagged = tuple[str, str, str]
"""A token's word, tag and dependency label."""
Analysis = tuple[str, str, str, str, str]
"""A token's word, lemma, part of speech, tag and dependency label."""

PIPES = ["attribute_ruler", "lemmatizer"]

_RULED: list[int | str] = ["LEMMA", "POS", "MORPH"]
_ANY_WORD = "xyzzy"
_JOINTLY = re.compile("^[Cc]o-(?=.)")  # "co-founded" is a kind of "founded"
_MOST_REMEMBERED = 300_000


class WordRules:
    def __init__(self, nlp: Language) -> None:
        self._vocabulary = nlp.vocab
        pipes: list[Any] = list(map(nlp.get_pipe, PIPES))
        self._ruler, self._lemmatizer = pipes
        index = self._lemmatizer.lookups.get_table("lemma_index", {})
        for part, words in list(index.items()):
            index[part] = frozenset(words)  # spaCy searches lists
        self._named = set(re.findall(r"\w+", str(self._ruler.patterns)))
        self._ruled: dict[Tagged, list[int]] = {}
        self._analyses: dict[Tagged, Analysis] = {}

    @staticmethod
    def fits(nlp: Language) -> bool:
        if nlp.lang != "en" or nlp.pipe_names[-2:] != PIPES or "morphologizer" in nlp.pipe_names:
            return False
        ruler: Any = nlp.get_pipe(PIPES[0])
        asked = {key for rule in ruler.patterns for pattern in rule["patterns"] for token in pattern for key in token}
        return asked <= {"LOWER", "TAG", "DEP", "IS_SPACE"} and nlp.get_pipe_meta(PIPES[1]).factory == "lemmatizer"

    def analyse(self, tokens: list[Tagged]) -> list[Analysis]:
        if len(self._analyses) > _MOST_REMEMBERED:
            self._analyses, self._ruled = {}, {}
            self._lemmatizer.cache.clear()
        if new := list(set(tokens).difference(self._analyses)):
            words = [_JOINTLY.sub("", word) if "-" in word else word for word, _, _ in new]
            ruled = self._rule([(self._stand_in(word), *token[1:]) for word, token in zip(words, new, strict=True)])
            doc = self._lemmatizer(Doc(self._vocabulary, words).from_array(_RULED, ruled))
            for (word, tag, dep), token in zip(new, doc, strict=True):
                lemma = (token.lemma_ or word).lower()
                self._analyses[word, tag, dep] = intern(word), intern(lemma), intern(token.pos_), tag, dep
        return list(map(self._analyses.__getitem__, tokens))

    def _stand_in(self, word: str) -> str:
        """The ruler treats alike all the words that it does not name."""
        return _ANY_WORD if word.isalnum() and word.lower() not in self._named else word

    def _rule(self, tokens: list[Tagged]) -> Any:
        if new := list(set(tokens).difference(self._ruled)):
            words, tags, deps = (_with_stops(column) for column in zip(*new, strict=True))
            doc = self._ruler(Doc(self._vocabulary, words, tags=tags, deps=deps))
            self._ruled.update(zip(new, doc.to_array(_RULED)[::2].tolist(), strict=True))
        return np.array([self._ruled[token] for token in tokens], np.uint64)


def _with_stops(column: Iterable[str]) -> list[str]:
    """So that no rule sees two words."""
    return [each for value in column for each in (value, ".")]
