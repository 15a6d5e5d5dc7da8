"""From the models' scores to probabilities.

The entailment model assents to much that is nearly right, and to anything that is worded vaguely enough. So after an
opinion on each statement alone, the statements are compared: with their rivals, and with others of their property.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rdfkbc.knowledge import Knowledge
from rdfkbc.score.arrays import Bools, Column, Floats, Groups, Ints, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.judging.retrieval import Retrieval
from rdfkbc.score.statements import Statements
from rdfkbc.score.weights import weighed

_USUAL_WINS, _USUAL_ASSENT, _ASSENT_PRIOR = 0.6, 0.2, 5
"""What is assumed of a property before any verdict, and how many verdicts the second is worth."""
_ANSWER_SCALE = 4
"""The answerer's scores are so many times surer than it is right."""


class Verdicts(NamedTuple):
    statements: Statements
    """A `union`, with the probabilities."""
    scores: dict[str, Column]
    """What speaks of each statement alone."""
    columns: dict[str, Column]
    """Those and the comparisons, from which the probabilities come."""


class Jury:
    def __init__(self, knowledge: Knowledge, corpus: Corpus, retrieval: Retrieval) -> None:
        self._corpus, self._retrieval, self._cluster = corpus, retrieval, corpus.mentions.cluster
        numbers = {iri: number for number, iri in enumerate(knowledge.properties)}
        self._above = [
            [numbers[other] for other in each.superproperties if other != iri and other in numbers]
            for iri, each in knowledge.properties.items()
        ]
        self._is_common = np.array([each.meanings[0].is_new and each.name.islower() for each in corpus.referents.items])

    def verdicts(self, judged: Statements, by_models: Mapping[str, Floats]) -> Verdicts:
        table = self._corpus.occurrences
        scores: dict[str, Column] = {
            **by_models,
            "open": self._retrieval.is_open[judged.property],
            "common subject": self._is_common[table.subject[judged.occurrence]],
            "common object": self._is_common[table.object[judged.occurrence]],
        }
        odds = weighed("opinion", scores)
        columns = self._compare(judged, odds, scores)
        return Verdicts(judged.with_probability(sigmoid(weighed("verdict", columns))), scores, columns)

    def _compare(self, judged: Statements, odds: Floats, scores: dict[str, Column]) -> dict[str, Column]:
        corpus, rows, property_ = self._corpus, judged.occurrence, judged.property
        left, right = self._cluster[corpus.occurrences.left[rows]], self._cluster[corpus.occurrences.right[rows]]
        is_entailed = scores["entailment"] > 0
        is_rival = ~self._is_implied(judged, right, is_entailed)
        lag = (odds - Groups(right).max(np.where(is_rival, odds, -np.inf))).clip(max=0)
        belief, wins, is_original = sigmoid(odds + lag / 2), lag == 0, corpus.is_original[rows]
        same_property, same_fact = Groups(property_), Groups(property_, *corpus.meanings(rows))
        likeness, lead = self._likeness(judged, belief), is_original * (wins - 0.5)

        def unusual(is_common: Bools) -> Floats:
            """A common noun is seldom a fact's side, unless the property is one of ingredients or genres."""
            return is_common * (1 - same_property.sum(belief * is_common) / (same_property.sum(belief) + 1))

        return scores | {
            "common subject": unusual(scores["common subject"]),
            "common object": unusual(scores["common object"]) * sigmoid(-scores["answer"] / _ANSWER_SCALE),
            "lag": lag,
            "property wins": (same_property.sum(belief * wins) + _USUAL_WINS) / (same_property.sum(belief) + 1),
            "property assent": (same_property.sum(is_entailed) + _USUAL_ASSENT * _ASSENT_PRIOR)
            / (same_property.size() + _ASSENT_PRIOR),
            "fact wins": (same_fact.sum(lead) - lead) / same_fact.sum(is_original).clip(1),
            "rival objects": np.log1p(Groups(left, property_).sum(belief) - belief),
            "likeness lag": (likeness - Groups(left, right).max(np.where(is_entailed, likeness, -np.inf))).clip(max=0),
        }

    def _is_implied(self, judged: Statements, objects: Ints, is_entailed: Bools) -> Bools:
        """Whether a subproperty is entailed too: "relative" is no rival of "parent"."""
        implied = [
            mix(objects[rows[is_entailed[rows]]], above)
            for number, rows in judged.by_property()
            for above in self._above[number]
        ]
        return np.isin(mix(objects, judged.property), np.concatenate([np.zeros(0, np.int64), *implied]))

    def _likeness(self, judged: Statements, belief: Floats) -> Floats:
        """How much more the object's name resembles the property's other likely objects than those of any property."""
        objects = self._corpus.occurrences.object[judged.occurrence]
        same = Groups(judged.property, self._corpus.referents.meaning[objects])
        weight, property_ = (same.max(belief) ** 2)[same.firsts], judged.property[same.firsts]
        names = self._retrieval.name_vectors(objects[same.firsts])
        members = csr_array((weight, (property_, np.arange(len(weight)))), (len(self._above), len(weight)))
        usual = weight @ names / max(weight.sum(), 1e-9)
        others = (members @ names)[property_] - weight[:, None] * names + usual
        centroids = others / (members.sum(axis=1)[property_] - weight + 1)[:, None]
        return np.asarray(((centroids - usual) * names).sum(axis=1).round(3)[same.index])
