"""How much a name resembles the seed's values of a property: "... Party", "University of ...".

This draws on the whole seed, whereas the classifier sees only the few values that the documents repeat.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from rdfkbc.evidence.reading import Referent
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Floats
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements

_SHORTEST_WORD = 4
_UNSEEN_VALUES, _LEAST_SHARE = 5, 0.03


def likeness(knowledge: Knowledge, corpus: Corpus, statements: Statements) -> Floats:
    """Of each statement's object. About 0 for a usual value, and for any name where the values share no words."""
    values: dict[Term, set[Term]] = defaultdict(set)
    for _, predicate, object_ in knowledge.facts:
        if object_ in knowledge.names:
            values[predicate].add(object_)
    iris, scores = list(knowledge.properties), np.zeros(len(statements))
    for number, rows in statements.by_property():
        objects, index = np.unique(corpus.occurrences.object[statements.occurrence[rows]], return_inverse=True)
        referents = (corpus.referents.items[each] for each in objects)
        scores[rows] = _compared(knowledge, values[iris[number]], referents)[index]
    return scores.round(3)


def _compared(knowledge: Knowledge, values: set[Term], referents: Iterable[Referent]) -> Floats:
    """The log of the share of the other values that have a name's commonest word, against a value's mean share."""
    counts = Counter(word for value in values for word in _words(knowledge.names[value][0]))

    def sharers(term: Term, name: str = "") -> int:
        listed = _words(knowledge.names.get(term, ("",))[0])
        return max((counts[word] - (term in values and word in listed) for word in listed | _words(name)), default=0)

    usual = sum(map(sharers, values)) / max(len(values), 1)
    found = np.array([sharers(referent.meanings[0].term, referent.name) for referent in referents])
    least = _LEAST_SHARE * (len(values) + _UNSEEN_VALUES)
    return np.asarray(np.log((found + least) / (usual + least)))


def _words(name: str) -> set[str]:
    return {word.casefold() for word in name.split() if len(word) >= _SHORTEST_WORD}
