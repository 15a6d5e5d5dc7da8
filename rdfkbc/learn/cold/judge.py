"""Scores each occurrence by how close its cue comes to what the ontology says about each property."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from rdfkbc.knowledge import Knowledge
from rdfkbc.learn.arrays import Bools, Floats, Groups, Ints, code, ints, sigmoid
from rdfkbc.learn.cold.cues import Cue, Cues
from rdfkbc.learn.cold.descriptions import label_cues, names_of
from rdfkbc.learn.cold.encoder import Encode
from rdfkbc.learn.cold.sorts import Sorts
from rdfkbc.learn.corpus import Corpus
from rdfkbc.learn.rivals import clusters
from rdfkbc.learn.statements import Statements
from rdfkbc.rdf.terms import Term

_WORST_MISFIT = 3.9
_SLOPE, _SUREST, _HOPELESS = 10.0, 3.0, -6.0
"""Log-odds for each unit of cosine similarity, and their limits."""

_EVEN_ODDS = 0.4
"""The similarity at which a cue is as likely as not to express a property that has no example phrases."""

_BARE = 0.3
"""The most that a cue without a content word can reach: "X of Y" joins anything."""

_OTHER_ENDING = 0.15
_PREPOSITIONS = [
    "of",
    "in",
    "to",
    "for",
    "from",
    "with",
    "by",
    "as",
    "since",
    "until",
    "after",
    "before",
    "against",
    "into",
]

_DETOUR, _SECOND_WORD, _BEHIND_RIVAL = 0.4, 0.5, 1.0


class Judge:
    def __init__(self, knowledge: Knowledge, corpus: Corpus, sorts: Sorts, cues: Cues, encode: Encode) -> None:
        self._knowledge, self._corpus, self._sorts, self._cues, self._encode = knowledge, corpus, sorts, cues, encode
        everything = np.arange(len(corpus.occurrences))
        is_possible = np.zeros(len(everything), bool)
        for number in range(len(knowledge.properties)):
            is_possible |= sorts.misfit(number, everything) < _WORST_MISFIT
        found = {row: cue for row in everything[is_possible].tolist() if (cue := cues.of(*corpus.locate(row)))}
        self._rows = ints(found)
        self._forwards, self._detours, self._words = np.array([cue[1:] for cue in found.values()], int).reshape(-1, 3).T
        self._text, self._vectors = self._encoded([cue.text for cue in found.values()])
        self._endings = np.zeros(len(self._vectors), np.int64)
        self._endings[self._text] = _endings(found.values())
        self._noun, self._noun_vectors = self._encoded([cues.object_noun(*corpus.locate(row)) for row in found])

    def statements(self, examples: Mapping[Term, Sequence[Cue]], caution: Floats) -> Statements:
        """For every property, since each is a rival of the others for the same two mentions."""
        found = []
        for number, iri in enumerate(self._knowledge.properties):
            shown = examples.get(iri, ())
            misfit = self._sorts.misfit(number, self._rows)
            closeness = self._closeness(number, iri, shown, misfit < 0.5)
            score = np.minimum(_SLOPE * (closeness - _EVEN_ODDS) - caution[number], _SUREST)
            score -= misfit + _DETOUR * self._detours + _SECOND_WORD * (self._words > 1)
            kept = score > _HOPELESS
            merit = _SLOPE * closeness - misfit
            found.append((self._rows[kept], np.full(kept.sum(), number), score[kept], merit[kept]))
        rows, numbers, score, merit = map(np.concatenate, zip(*found, strict=True))
        table, cluster = self._corpus.occurrences, clusters(self._corpus)
        left, right = cluster[table.left[rows]], cluster[table.right[rows]]
        score -= _BEHIND_RIVAL * (Groups(np.minimum(left, right), np.maximum(left, right)).max(merit) - merit)
        return Statements.union(Statements(rows, numbers, sigmoid(score.round(2))))

    def _encoded(self, texts: list[str]) -> tuple[Ints, Floats]:
        """Each text's row in a table of vectors. An empty text resembles nothing."""
        rows: dict[str, int] = {"": 0}
        numbers = ints(rows.setdefault(text, len(rows)) for text in texts)
        vectors = self._encode(list(rows))
        vectors[0] = 0
        return numbers, vectors

    def _closeness(self, number: int, iri: Term, shown: Sequence[Cue], fits: Bools) -> Floats:
        is_symmetric = self._knowledge.properties[iri].symmetric
        described = [*label_cues(iri, self._knowledge, self._cues.vocabulary), *shown]
        vectors, forwards = self._encode([cue.text for cue in described]), np.array([cue.forwards for cue in described])
        similarity = self._vectors @ vectors.T
        if shown:
            similarity -= _OTHER_ENDING * (self._endings[:, None] != _endings(described))
            closeness = self._nearest(similarity, forwards, is_directed=not is_symmetric)
            is_bare = (self._words == 0) & all(cue.words for cue in shown)
            return np.where(is_bare, np.minimum(closeness, _BARE), closeness)
        is_directed = self._sorts.is_reversible(number) and not is_symmetric
        closeness = self._nearest(similarity, forwards, is_directed=is_directed)

        # Without example phrases, the corpus's three closest common cues stand in: "died in" for "date of death".
        usable = np.flatnonzero(fits & (self._words == 1) & (closeness > 0.45))
        same = Groups(self._text[usable], self._forwards[usable])
        usable = usable[same.is_first() & (same.size() >= 3)]
        best = usable[np.argsort(-closeness[usable], kind="stable")[:3]]
        similarity = (1.3 * self._vectors @ self._vectors[self._text[best]].T - 0.3) * closeness[best] ** 0.7
        closeness = np.maximum(closeness, self._nearest(similarity, self._forwards[best], is_directed=is_directed))
        # An object can say what it is: a "University" for "educated at".
        terms = iri, *sorted(self._knowledge.properties[iri].ranges)
        names = self._encode([name for term in terms for name in names_of(term, self._knowledge)])
        hint = np.maximum((self._noun_vectors @ names.T).max(axis=1).round(4) - 0.35, 0)[self._noun] / 2
        return np.asarray(np.where(self._words > 0, closeness, np.minimum(closeness, _BARE)) + hint)

    def _nearest(self, similarity: Floats, forwards: Ints, *, is_directed: bool) -> Floats:
        """Of each cue to the nearest description. "Father of" is near "son of", so the direction must agree."""
        ahead, behind = (similarity[:, forwards == way].max(axis=1, initial=0).round(4)[self._text] for way in (1, 0))
        along, against = np.where(self._forwards, (ahead, behind), (behind, ahead))
        return np.asarray(along - np.maximum(against - along, 0) if is_directed else np.maximum(along, against))


def _endings(cues: Iterable[Cue]) -> Ints:
    """A code for each closing preposition. The encoder makes little of them, but "school for" is not "school in"."""
    words = (cue.text.rpartition(" ")[2] for cue in cues)
    return ints(code("in" if word in ("at", "on") else word if word in _PREPOSITIONS else "") for word in words)
