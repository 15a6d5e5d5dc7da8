"""Spends the budget in rounds: on common wordings, on a sample that teaches the classifier, and on doubtful facts."""

from collections.abc import Callable

import numpy as np

from rdfkbc.score.arrays import Floats, Groups, logit, lottery, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.judging.imputation import Imputation
from rdfkbc.score.judging.judge import Judge
from rdfkbc.score.judging.retrieval import Retrieval
from rdfkbc.score.judging.wordings import Wordings
from rdfkbc.score.statements import Statements

_EXPLORED, _TAUGHT = 0.2, 0.5
"""The shares of the budget that are spent by the end of the first round, and of the second."""
_SAMPLED = 4
"""Occurrences in the sample, for each judgement of the budget. With many more, only the easy ones would be judged."""
_PER_OCCURRENCE = 6
_HOPELESS, _MOST_DOUBTFUL = -4.5, -1.2
"""Log-odds: from which a statement is worth a judgement, and at which it is worth one most."""
_TRIALS = 4
"""The most occurrences on which a wording is tried."""
_BELIEVED, _REPEATED = 0.2, 0.5
_PART = 8
"""Sentences that are sampled together."""

Belief = Callable[[Statements, Floats], Floats]
"""The log-odds of statements by all that is known so far, given those of the expected verdicts."""


class Teacher:
    def __init__(self, corpus: Corpus, retrieval: Retrieval, judge: Judge, budget: float, seed: int) -> None:
        self._corpus, self._retrieval, self._judge, self._budget = corpus, retrieval, judge, budget
        table, self._wordings = corpus.occurrences, Wordings(corpus)
        parts = mix(corpus.fingerprint[table.document], corpus.sentences.position[table.sentence] // _PART)
        self._is_sampled = lottery(parts, seed) * len(table) < _SAMPLED * budget
        self._tickets = lottery(corpus.story, seed)
        found = retrieval.above(np.flatnonzero(self._is_sampled), _HOPELESS)
        self.retrieved = found[Groups(found.occurrence).rank(found.probability) < _PER_OCCURRENCE]

    def explore(self) -> None:
        """Tries all properties on common wordings. A verdict is worth as much as the occurrences that it speaks for."""
        corpus, wordings = self._corpus, self._wordings
        rank = Groups(wordings.number).rank(self._tickets + (corpus.is_original & corpus.occurrences.asserted))
        worth = np.log(wordings.frequency / (1 + rank) ** 2)
        rows = np.flatnonzero((rank < _TRIALS) & (worth > 1))
        queue = self._retrieval.above(rows, _HOPELESS + 1 - worth[rows])
        order = np.argsort(-logit(queue.probability) - worth[queue.occurrence], kind="stable")
        self._judge.judge(queue[order], _EXPLORED * self._budget, "Judging statements (1 of 3)")
        self._widen()

    def judge_sample(self, proposed: Statements, belief: Belief) -> None:
        """The likeliest first, but the classifier learns more from a new wording or property than from a common one."""
        queue = self._weighed(proposed, self._expected, belief)
        queue = queue[self._is_sampled[queue.occurrence]]
        priority = logit(queue.probability)
        for alike in ((queue.property, self._corpus.occurrences.pattern[queue.occurrence]), (queue.property,)):
            priority = priority - _REPEATED * np.log1p(Groups(*alike).rank(priority))
        order = np.argsort(-priority, kind="stable")
        self._judge.judge(queue[order], _TAUGHT * self._budget, "Judging statements (2 of 3)")
        self._widen()

    def judge_doubtful(self, proposed: Statements, imputation: Imputation, belief: Belief) -> None:
        queue = self._weighed(proposed, imputation.log_odds, belief)
        order = np.argsort(abs(logit(queue.probability) - _MOST_DOUBTFUL), kind="stable")
        self._judge.judge(queue[order], self._budget, "Judging statements (3 of 3)")

    def _widen(self) -> None:
        """Retrieves what is worded like a statement that the judge believes."""
        judged = self._judge.verdicts().statements
        alike = self._wordings.like(judged[judged.probability > _BELIEVED])
        self.retrieved = Statements.union(self.retrieved, self._retrieval.admitted(alike))

    def _expected(self, statements: Statements) -> Floats:
        """The retrieval's log-odds, corrected by the verdicts on the same wording."""
        judged = self._judge.verdicts().statements
        expected = judged.with_probability(sigmoid(self._retrieval.log_odds(judged)))
        return self._retrieval.log_odds(statements) + self._wordings.shift(statements, expected, judged)

    def _weighed(self, proposed: Statements, expected: Callable[[Statements], Floats], belief: Belief) -> Statements:
        statements = Statements.union(self.retrieved, proposed)
        odds = belief(statements, expected(statements)).round(2)
        return statements.with_probability(sigmoid(odds))[odds > _HOPELESS]
