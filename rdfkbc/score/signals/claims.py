"""What other extractors say of each statement: the trained reader, plug-ins and loaded claims."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rdfkbc.documents.findings import PROPOSER, TABLES
from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Column, Floats, Ints, join, logit, mix
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements
from rdfkbc.store.manifest import ModelKind

_READER = ModelKind.READER.namespace.opening
_UNSCORED = 0.70001
"""The probability of a claim that comes with none. No given confidence has so many digits."""

_SILENCE = 0.004
"""The probability of a statement that the reader did not find worth listing."""

_TRUST = 0.55
"""An extractor's share in the log-odds, before examples move it."""

_BESIDE_A_VERDICT = 0.7
"""What is left of it where the judge has read the passage."""

_NO_OPINION = -2.0
"""The other signals miss too many true statements to hold lower log-odds against a claim."""


_FREER = 3.0
"""Scales the column of an extractor's own bias, so that the combiner's prior holds it less tightly than the others."""


class Opinions(NamedTuple):
    total: Floats
    """What all extractors together add to the log-odds."""
    remainder: Floats
    """The share that is left to the other signals."""
    columns: Floats
    """Two for each extractor, by which the combiner corrects its share and its bias."""


class Claims:
    def __init__(self, corpus: Corpus, properties: list[Term], *, held_out: bool = False) -> None:
        """The reader knows its training text by heart, so `held_out` leaves it only the rest."""
        self._corpus, self._held_out = corpus, held_out
        numbers, rows = {term: number for number, term in enumerate(properties)}, defaultdict(list)
        for reading, offset in zip(corpus.readings, corpus.occurrences.offsets.tolist(), strict=False):
            for occurrence, property_, extractor, confidence in reading.claims:
                if property_ in numbers:
                    rows[extractor].append(
                        (offset + occurrence, numbers[property_], _UNSCORED if confidence is None else confidence)
                    )
        self.proposed = Statements.union(Statements.of(rows.pop(PROPOSER, ())))
        """The span proposer's, which have no say but in what is judged."""
        self._by_extractor = {extractor: Statements.union(Statements.of(rows[extractor])) for extractor in sorted(rows)}
        for extractor, claimed in self._by_extractor.items():
            if held_out and extractor.startswith(_READER):
                self._by_extractor[extractor] = claimed[corpus.is_unseen[claimed.occurrence]]
        self.all = Statements.union(*self._by_extractor.values())
        self.imported = Statements.union(
            *(each for name, each in self._by_extractor.items() if not name.startswith(_READER))
        )
        self.in_prose = Statements.union(
            *(each for name, each in self._by_extractor.items() if not name.startswith((_READER, TABLES)))
        )
        """Those that can be judged, and can teach a wording."""

    def opinions(
        self, statements: Statements, log_odds: Floats, supervised: Floats, is_judged: Column | bool = False
    ) -> Opinions:
        """Each extractor moves the log-odds towards its own, and less far from a verdict.

        Only the reader's silence is an opinion too, as far as the property had examples to learn from.
        """
        corpus, rows = self._corpus, statements.occurrence
        current, remainder, columns = log_odds, np.ones(len(rows)), [np.zeros((len(rows), 0))]
        for extractor, claimed in self._by_extractor.items():
            opinion = self._overlapping(statements, claimed)
            say, floor = (opinion > 0) * 1.0, np.where((opinion > 0) & np.logical_not(is_judged), _NO_OPINION, -np.inf)
            if extractor.startswith(_READER):
                is_read = np.isin(statements.property, claimed.property)
                is_read &= corpus.is_unseen[rows] | (not self._held_out)
                reach = np.where(corpus.crosses_sentences(rows), self._reach(claimed), 1)
                say = np.maximum(say, is_read * reach * supervised[statements.property] ** 2)
                floor += np.where(corpus.occurrences.claimed_only[rows], logit(opinion), -np.inf)
            else:
                say *= np.where(is_judged, _BESIDE_A_VERDICT, 1)
            floored = np.maximum(current, floor)
            gap = say * (logit(opinion.clip(_SILENCE, 1 - _SILENCE)) - floored)
            gap = np.where(opinion == _UNSCORED, gap.clip(0), gap)  # a plain yes lowers nothing
            # Where several mentions read the same words, the extractor's own bounds win.
            current = floored + _TRUST * gap + 0.01 * statements.among(claimed)
            remainder = remainder * (1 - _TRUST * say)
            columns += [gap, _FREER * say]
        return Opinions(current - log_odds, remainder, np.column_stack(columns))

    def _reach(self, claimed: Statements) -> float:
        """From 0 to 1, how far the reader looks across sentences: by the share of such pairs among its claims."""
        crosses = self._corpus.crosses_sentences(np.arange(len(self._corpus.occurrences)))
        return float(min(1, crosses[claimed.occurrence].sum() / max(crosses.mean() * len(claimed), 1)))

    def _overlapping(self, statements: Statements, claimed: Statements) -> Floats:
        """For each statement, the best probability among the claims of its property whose mentions overlap its own."""
        table, mentions, cluster = self._corpus.occurrences, self._corpus.mentions, self._corpus.mentions.cluster

        def keys(each: Statements) -> Ints:
            return mix(each.property, cluster[table.left[each.occurrence]], cluster[table.right[each.occurrence]])

        claimed = claimed[np.argsort(keys(claimed))]
        ours, theirs = join(keys(statements), keys(claimed))
        overlap = np.ones(len(ours), bool)
        for side in (table.left, table.right):
            overlap &= mentions.overlap(side[statements.occurrence[ours]], side[claimed.occurrence[theirs]])
        best = np.zeros(len(statements))
        np.maximum.at(best, ours[overlap], claimed.probability[theirs[overlap]].clip(_SILENCE))
        return best
