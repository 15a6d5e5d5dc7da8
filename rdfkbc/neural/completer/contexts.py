"""How well the words around a mention mark it as an answer.

ConMask's mask knows only the property's name. Beside it stands a count: how often, in the texts of entities whose
answers are known, a mention with this word at this distance was one of them.
"""

import numpy as np
import torch
from scipy.sparse import csr_array

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.conmask import WINDOW, mcrw, mwrw
from rdfkbc.neural.completer.language import Floats
from rdfkbc.neural.completer.words import NO_WORD, Ints, entries

_AFTER = 2
_FADING = 0.75 ** np.arange(WINDOW, dtype=np.float32)[::-1]
_PRIOR_MENTIONS = 2


class Contexts:
    """Of the mentions in the texts of a role's asked entities."""

    NAMES = (
        *("named", "whole", "in_name", "length", "namesakes", "place", "mask", "near_mask"),
        *("third_before", "second_before", "just_before", "just_after", "second_after", "near", "best", "usually"),
    )

    def __init__(self, catalogue: Catalogue, role: int, known: csr_array) -> None:
        self._catalogue, self._mentions = catalogue, catalogue.mentions
        self._name = catalogue.indicators(role // 2)
        seen = self._mentions.within(np.flatnonzero(np.diff(known.indptr)))
        hits = entries(known, self._mentions.texts[seen], self._mentions.named[seen])
        self._usually = (hits.sum() + 0.5) / (len(seen) + 2)
        self._cues, places = np.unique(self._keys(self._around(seen)), return_inverse=True)
        counts = np.bincount(places.ravel(), np.repeat(hits, WINDOW + _AFTER)), np.bincount(places.ravel())
        rates = (counts[0] + _PRIOR_MENTIONS * self._usually) / (counts[1] + _PRIOR_MENTIONS)
        self._lifts = np.append(_log_odds(rates) - _log_odds(self._usually), 0).astype(np.float32)

    def between(self, texts: Ints, named: Ints) -> list[Floats]:
        """Each of `NAMES` for the best mention of each entity in the text beside it, or zero if there is none."""
        texts, named = np.broadcast_arrays(texts, named)
        pairs, best = self.best(texts.ravel(), named.ravel())
        found = np.zeros((len(self.NAMES), texts.size), np.float32)
        found[:, pairs] = self._features(best)
        return list(found.reshape(-1, *texts.shape))

    def best(self, texts: Ints, named: Ints) -> tuple[Ints, Ints]:
        """The pairs that have a mention, and the best one of each."""
        pairs, mentions = self._mentions.of(texts, named)
        masks, lifts = self._weights(mentions)
        order = np.lexsort((-(masks * _FADING).max(1) - lifts[:, :WINDOW] @ _FADING, pairs))
        pairs, firsts = np.unique(pairs[order], return_index=True)
        return pairs, mentions[order][firsts]

    def phrase_starts(self, mentions: Ints) -> Ints:
        """The place of the first word before each mention that does much to mark it, else that of the mention."""
        masks, lifts = self._weights(mentions)
        marks = (np.maximum(lifts[:, :WINDOW], 0) + 4 * np.maximum(masks - 0.3, 0)) * _FADING
        marks[self._around(mentions)[:, :WINDOW] == NO_WORD] = 0
        strong = (marks > 0.7 * marks.max(1, keepdims=True)) & (marks > 0.1)
        return np.asarray(self._mentions.starts[mentions] - np.where(strong.any(1), WINDOW - strong.argmax(1), 0))

    def _features(self, mentions: Ints) -> Floats:
        all_, (masks, lifts) = self._mentions, self._weights(mentions)
        starts, ends = all_.starts[mentions], all_.ends[mentions]
        return np.array(
            [
                np.ones(len(mentions)),
                all_.is_whole[mentions],
                starts < self._catalogue.words.name_lengths[all_.texts[mentions]],
                np.log(ends - starts),
                np.log(all_.namesakes[mentions]) / 2,
                np.log1p(starts) / 3,
                mcrw(torch.from_numpy(masks))[:, -1].numpy(),
                (masks * _FADING).max(1),
                *lifts[:, WINDOW - 3 :].T / 2,
                lifts[:, :WINDOW] @ _FADING / 6,
                lifts.max(1) / 2,
                np.full(len(mentions), _log_odds(self._usually) / 3),
            ],
            np.float32,
        )

    def _weights(self, mentions: Ints) -> tuple[Floats, Floats]:
        """The mask of each word before a mention, and the counted lift of each word before and after it."""
        around = self._around(mentions)
        words, places = np.unique(around[:, :WINDOW], return_inverse=True)
        masks = mwrw(self._catalogue.word_vectors[words], self._name).clamp(min=0).numpy()[places]
        keys = self._keys(around)
        found = np.searchsorted(self._cues, keys)
        return masks, np.where(np.append(self._cues, -1)[found] == keys, self._lifts[found], 0)

    def _around(self, mentions: Ints) -> Ints:
        before = self._mentions.starts[mentions, None] + np.arange(-WINDOW, 0)
        after = self._mentions.ends[mentions, None] + np.arange(_AFTER)
        return self._catalogue.words.at(self._mentions.texts[mentions], np.hstack([before, after]))

    def _keys(self, around: Ints) -> Ints:
        return around * (WINDOW + _AFTER) + np.arange(WINDOW + _AFTER)


def _log_odds(chance: Floats) -> Floats:
    return np.asarray(np.log(chance / (1 - chance)))
