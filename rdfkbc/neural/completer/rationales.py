"""The words that an answer rests on."""

import re

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.conmask import mcrw, mwrw
from rdfkbc.neural.completer.contexts import Contexts
from rdfkbc.neural.completer.retriever import READ_WORDS
from rdfkbc.neural.completer.words import WORD, Ints

_SHOWN_WORDS = 3
_CLAUSE_END = re.compile(r"[,;:.(]")


class Rationales:
    """Where either text names the other entity, that phrase. Else the asked entity's words that point to the answer."""

    def __init__(self, catalogue: Catalogue, contexts: tuple[Contexts, Contexts], role: int) -> None:
        self._catalogue, self._contexts, words = catalogue, contexts, catalogue.words
        self._name = catalogue.indicators(role // 2)
        self._rarity = torch.from_numpy(catalogue.overlap.rarity * np.where(words.is_long, 1, 0.25)).float()
        ids, starts = torch.from_numpy(words.ids), torch.from_numpy(words.starts)
        sums = embedding_bag(ids, catalogue.word_vectors, starts, mode="sum", per_sample_weights=self._rarity[ids])
        self._averages = normalize(sums)

    def of(self, asked: int, answers: Ints) -> list[tuple[str, ...]]:
        rationales, mentions, one = (
            self._pointing(asked, answers),
            self._catalogue.mentions,
            np.full(len(answers), asked),
        )
        # The asked entity's own text comes last, and so prevails.
        for contexts, texts, named in ((self._contexts[1], answers, one), (self._contexts[0], one, answers)):
            pairs, best = contexts.best(texts, named)
            places = contexts.phrase_starts(best), mentions.starts[best], mentions.ends[best]
            for pair, first, start, end in zip(pairs, *places, strict=True):
                rationales[pair] = (_phrase(str(self._catalogue.texts[texts[pair]]), first, start, end),)
        return rationales

    def _pointing(self, asked: int, answers: Ints) -> list[tuple[str, ...]]:
        """A word counts by its mask, its rarity and its likeness to the answer's text."""
        written = WORD.findall(str(self._catalogue.texts[asked]))[:READ_WORDS]
        if not written:
            return [()] * len(answers)
        ids = self._catalogue.words.at(np.array([asked]), np.arange(len(written)))[0]
        vectors = self._catalogue.word_vectors[ids]
        is_first = torch.from_numpy(np.isin(np.arange(len(ids)), np.unique(ids, return_index=True)[1]))
        weights = (1 + mcrw(mwrw(vectors, self._name))) * self._rarity[ids] * is_first
        best = (self._averages[answers] @ vectors.T * weights).topk(min(_SHOWN_WORDS, len(ids)))
        places = best.indices.masked_fill(best.values <= best.values[:, :1] / 2, len(ids)).sort().values
        rows = list(map(tuple, places.tolist()))
        spelled = {row: tuple(written[place] for place in row if place < len(ids)) for row in set(rows)}
        return list(map(spelled.__getitem__, rows))


def _phrase(text: str, first: int, start: int, end: int) -> str:
    """From the first word that marks a name to its end, and with two words before it as far as its clause has them."""
    words = list(WORD.finditer(text))
    while first > max(start - 2, 0) and not _CLAUSE_END.search(text, words[first - 1].end(), words[first].start()):
        first -= 1
    return text[words[first].start() : words[end - 1].end()]
