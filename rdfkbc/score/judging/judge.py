"""Has pretrained models judge statements, in the order given, until a budget is spent.

The answerer scores all the objects of a subject at once, and so settles their bounds. It is spared where both sides are
people, organisations, places or values. The entailment model reads the best of the statements that overlap, and the
recogniser checks the types of those that it assents to.
"""

import numpy as np

from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.score.arrays import logit, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.judging.inquiry import DEAREST, Inquiry
from rdfkbc.score.judging.retrieval import Retrieval
from rdfkbc.score.judging.verdicts import Jury, Verdicts
from rdfkbc.score.statements import Statements
from rdfkbc.score.suppression import suppress

_SCORES = "retrieval", "answer", "entailment", "type fit"
_LONGEST_STEP = 3000
_ANSWER = 0.2
"""The answerer's weight beside the queue's log-odds, in choosing between bounds."""
_REFUTED, _SURE = -5.0, 2.5
"""Outside these log-odds of entailment, another wording seldom changes the verdict."""


class Judge:
    def __init__(
        self, knowledge: Knowledge, corpus: Corpus, retrieval: Retrieval, inquiry: Inquiry, progress: Progress
    ) -> None:
        self._knowledge, self._corpus, self._retrieval, self._progress = knowledge, corpus, retrieval, progress
        self.inquiry = inquiry
        self.seen = Statements.union()
        """The judged statements, and those that lost to one with other bounds."""
        self.waiting = 0
        """How many statements of the last queue the budget did not reach."""
        self._judged, self._scores = Statements.union(), np.zeros((0, len(_SCORES)))
        self._jury = Jury(knowledge, corpus, retrieval)

    def judge(self, queue: Statements, until: float, step: str) -> None:
        """From the head of the queue, until so much is spent in all. Its probabilities decide between bounds."""
        queue, inquiry = queue[~queue.among(self.seen)], self.inquiry
        before, done, total = inquiry.spent, 0, 0
        inquiry.show = lambda spent: self._progress(step, min(round(spent - before), total), total)
        while (size := min(int((until - inquiry.spent) / DEAREST), _LONGEST_STEP, len(queue) - done)) > 0:
            pace = (inquiry.spent - before) / done if done else DEAREST / 2
            total = round(min(until, inquiry.spent + pace * (len(queue) - done)) - before)
            self._judge(Statements.union(queue[np.arange(done, done + size)]))
            done += size
        self.waiting = len(queue) - done

    def verdicts(self) -> Verdicts:
        order = np.argsort(self._judged.keys())
        return self._jury.verdicts(self._judged[order], dict(zip(_SCORES, self._scores[order].T, strict=True)))

    def _judge(self, statements: Statements) -> None:
        self.seen, inquiry, retrieval = Statements.union(self.seen, statements), self.inquiry, self._retrieval
        answer, is_open = np.zeros(len(statements)), retrieval.is_open[statements.property]
        answer[is_open] = inquiry.answer(statements[is_open])
        merit = sigmoid(logit(statements.probability) + _ANSWER * answer)
        rivals = Statements.union(self._judged.with_probability(2), statements.with_probability(merit))
        is_best = statements.among(suppress(self._knowledge, self._corpus, rivals))
        best = statements[is_best]
        entailment = inquiry.entailment(best, np.zeros(len(best), np.int64))
        # A text may follow an example phrase or the comment, and still not say what the label does.
        wording = retrieval.nearest_wording(best)
        again = (entailment > _REFUTED) & (entailment < _SURE) & (wording > 0)
        entailment[again] = np.maximum(entailment[again], inquiry.entailment(best[again], wording[again]))
        fit = np.zeros(len(best))
        fit[entailment > 0] = inquiry.type_fit(best[entailment > 0])
        scores = np.column_stack([retrieval.log_odds(best), answer[is_best], entailment, fit])
        self._judged, self._scores = Statements.joined(self._judged, best), np.vstack([self._scores, scores])
