"""Puts statements to the pretrained models, and counts what that costs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rdfkbc.extract.language.countries import COUNTRIES, DEMONYMS
from rdfkbc.extract.language.passages import WHOLE, Passage, passage_of
from rdfkbc.extract.language.templates import Templates, filled, in_number
from rdfkbc.link.names import core_key, name_key
from rdfkbc.pretrained.answering import COST, Answerer
from rdfkbc.pretrained.entailment import Entailment
from rdfkbc.pretrained.recognition import SORTS, Recogniser
from rdfkbc.progress import Progress
from rdfkbc.score.arrays import Floats, Ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements
from rdfkbc.score.zero_shot.entity_types import EntityTypes
from rdfkbc.workers import WorkerPool

DEAREST = COST + 3
"""A statement takes a question, two claims and the recogniser."""
_WINDOW = (10, 6)
"""Tokens before and after a pair. It saves a fifth of the time, and loses next to nothing."""
_LEAST_FIT, _UNLISTED_COUNTRY = 0.03, 0.1


class Judging(NamedTuple):
    """What a run may spend on the models."""

    budget: float
    templates: Sequence[Templates]
    pool: WorkerPool


class Inquiry:
    def __init__(
        self, corpus: Corpus, types: EntityTypes, judging: Judging, cache: Path | None, progress: Progress
    ) -> None:
        self._corpus, self._types, self._templates = corpus, types, judging.templates
        options = cache, judging.pool, progress
        self._entailment, self._answerer, self._recogniser = (
            Entailment(*options),
            Answerer(*options),
            Recogniser(*options),
        )
        self._asked: set[object] = set()
        self.spent = 0.0
        """On distinct inputs, cached or not, so that the cache has no say in the results."""
        self.show: Callable[[float], None] = lambda _: None
        """Is told what is spent, as that grows."""

    def answer(self, statements: Statements) -> Floats:
        """How well each object answers the property's question about its subject."""
        passages = self._passages(statements, WHOLE)
        pairs = [
            (filled(self._templates[number].question, passage.name(0)), passage.text)
            for number, passage in zip(statements.property, passages, strict=True)
        ]
        distinct = list(dict.fromkeys(pairs))
        answers = dict(zip(distinct, self._answerer.answers(distinct, self._paying(distinct, COST)), strict=True))
        return np.array([answers[pair].score(each.spans[1]) for pair, each in zip(pairs, passages, strict=True)])

    def entailment(self, statements: Statements, wordings: Ints) -> Floats:
        """The log-odds that each passage entails one of its property's claims, by number."""
        objects, pairs = self._corpus.occurrences.right[statements.occurrence], []
        passages = self._passages(statements, _WINDOW)
        for number, wording, passage, object_ in zip(statements.property, wordings, passages, objects, strict=True):
            value = passage.name(1)
            if self._corpus.mentions.items[object_].label == "NORP":  # the country of a Finnish painter is Finland
                value = DEMONYMS.get(name_key(value), [value])[0]
            claim = in_number(self._templates[number].claims[wording], passage.text)
            pairs.append((passage.text, filled(claim, passage.name(0), value)))
        return self._entailment.log_odds(pairs, self._paying(pairs, 1))

    def type_fit(self, statements: Statements) -> Floats:
        """The log probability that both sides are of the sorts that the property wants. Entailment overlooks that."""
        table, rows, spans, wanted = self._corpus.occurrences, [], [], []
        for row, passage in enumerate(self._passages(statements, WHOLE)):
            for side, mentions in enumerate((table.left, table.right)):
                mention = mentions[statements.occurrence[row]]
                if sorts := self._types.sorts_to_check(statements.property[row], side, mention):
                    is_demonym = "place" in sorts and self._corpus.mentions.items[mention].label == "NORP"
                    rows.append(row)
                    spans.append((passage.text, passage.spans[side]))
                    wanted.append([sort in sorts or (is_demonym and sort == "other") for sort in SORTS])
        chances = self._recogniser.probabilities(spans, self._paying(list({text for text, _ in spans}), 1))
        fit = np.log((chances * np.reshape(wanted, chances.shape)).sum(axis=1).clip(_LEAST_FIT))
        return (np.bincount(np.array(rows, int), fit, len(statements)) + self._country_fit(statements)).round(2)

    def _country_fit(self, statements: Statements) -> Floats:
        """To the recogniser, Ohio and Peru are both just places."""
        fit, referents = np.zeros(len(statements)), self._corpus.referents.items
        for number, rows in statements.by_property():
            if self._types.wants_country(number):
                objects = self._corpus.occurrences.object[statements.occurrence[rows]]
                keys = (core_key(referents[each].name) for each in objects)
                fit[rows] = np.log([1 if key in COUNTRIES or key in DEMONYMS else _UNLISTED_COUNTRY for key in keys])
        return fit

    def _paying(self, inputs: Sequence[object], cost: float) -> Callable[[int], None]:
        before, due = self.spent, cost * len(set(inputs) - self._asked)
        self.spent += due
        self._asked.update(inputs)
        return lambda done: self.show(before + due * done / len(inputs))

    def _passages(self, statements: Statements, window: tuple[int, int]) -> list[Passage]:
        places = map(self._corpus.locate, statements.occurrence.tolist())
        return [
            passage_of(text, [text.mentions[each.left], text.mentions[each.right]], window) for text, each in places
        ]
