"""Spends the budget in two rounds: on a sample whose verdicts teach the classifier, and then on the doubtful facts."""

from collections.abc import Callable

import numpy as np

from rdfkbc.score.arrays import Floats, Groups, logit, lottery, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.judging.judge import Judge
from rdfkbc.score.judging.retrieval import Retrieval
from rdfkbc.score.statements import Statements

_TEACHING_SHARE = 0.5
_SAMPLED = 4
"""Occurrences in the sample, for each judgement of the budget. With many more, only the easy ones would be judged."""
_HOPELESS, _MOST_DOUBTFUL = -4.5, -1.2
"""Log-odds: from which a statement is worth a judgement, and at which it is worth one most."""
_REPEATED = 0.5
_PART = 8
"""Sentences that are sampled together."""

Belief = Callable[[Statements, Floats], Floats]
"""The log-odds of statements by all that is known so far, given those of the retrieval."""


class Teacher:
    def __init__(self, corpus: Corpus, retrieval: Retrieval, judge: Judge, budget: float, seed: int) -> None:
        self._corpus, self._retrieval, self._judge, self._budget = corpus, retrieval, judge, budget
        table = corpus.occurrences
        parts = mix(corpus.fingerprint[table.document], corpus.sentences.position[table.sentence] // _PART)
        self._is_sampled = lottery(parts, seed) * len(table) < _SAMPLED * budget
        self.retrieved = retrieval.likeliest(np.flatnonzero(self._is_sampled), _HOPELESS)

    def judge_sample(self, proposed: Statements, belief: Belief) -> None:
        """The likeliest first, but the classifier learns more from a new wording or property than from a common one."""
        queue = self._weighed(proposed[self._is_sampled[proposed.occurrence]], belief)
        priority = logit(queue.probability)
        for alike in ((queue.property, self._corpus.occurrences.pattern[queue.occurrence]), (queue.property,)):
            priority = priority - _REPEATED * np.log1p(Groups(*alike).rank(priority))
        order = np.argsort(-priority, kind="stable")
        self._judge.judge(queue[order], _TEACHING_SHARE * self._budget, "Judging statements (1 of 2)")

    def judge_doubtful(self, proposed: Statements, belief: Belief) -> None:
        queue = self._weighed(proposed, belief)
        order = np.argsort(abs(logit(queue.probability) - _MOST_DOUBTFUL), kind="stable")
        self._judge.judge(queue[order], self._budget, "Judging statements (2 of 2)")

    def _weighed(self, proposed: Statements, belief: Belief) -> Statements:
        statements = Statements.union(self.retrieved, proposed)
        odds = belief(statements, self._retrieval.log_odds(statements)).round(2)
        return statements.with_probability(sigmoid(odds))[odds > _HOPELESS]
