import numpy as np

from rdfkbc.documents import Document
from rdfkbc.evidence.reading import Meaning, Mention, Occurrence, Reading, Referent, Sentence, Source
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.signals.context import precedent
from rdfkbc.score.statements import Statements


def reading(name, text, *things):
    sentence = Sentence(("a", "b"), (0, 2), (1, 3), ("a", "b"), ("X", "X"), ("X", "X"), (0, 0), ("ROOT", "dep"), ())
    mentions = tuple(Mention((2 * at, 2 * at + 1), 0, at, at + 1, at, "", Source.NAME, at) for at in range(2))
    referents = tuple(Referent(f"<{name}:{thing}>", thing, "", (Meaning(f"<x:{thing}>", 1.0),)) for thing in things)
    return Reading(Document(name, text), (sentence,), mentions, referents, (Occurrence(0, 1, "X Y"),))


def test_a_label_informs_the_same_fact_in_other_texts_but_never_its_own():
    corpus = Corpus(
        [
            reading("1 true", "a b.", "zorbin", "rash"),
            reading("2 its copy", "a b.", "zorbin", "rash"),
            reading("3 false", "a b!", "zorbin", "fever"),
            reading("4 unlabelled", "a b?", "zorbin", "rash"),
            reading("5 unlabelled", "a b;", "zorbin", "fever"),
            reading("6 unlabelled", "a b:", "quellin", "rash"),
        ]
    )
    best = Statements.of((row, 0, 0.5) for row in range(6))
    truth, is_sure = np.array([1.0, 0, 0, 0, 0, 0]), np.array([1, 0, 1, 0, 0, 0], bool)
    assert precedent(corpus, best, truth, is_sure).tolist() == [0, 0, 0, 0.4, -0.4, 0]
