"""Scores each occurrence by how close its cue comes to what the ontology says about each property."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from rdfkbc.knowledge import Knowledge, Property
from rdfkbc.learn.arrays import Bools, Floats, Groups, Ints, code, ints, sigmoid
from rdfkbc.learn.cold.cues import Cue, Cues
from rdfkbc.learn.cold.descriptions import label_cues, names_of, readable
from rdfkbc.learn.cold.encoder import Encode, indexed
from rdfkbc.learn.cold.sorts import Sorts
from rdfkbc.learn.corpus import Corpus
from rdfkbc.learn.rivals import clusters
from rdfkbc.learn.statements import Statements
from rdfkbc.rdf.terms import Term

# Cosine similarities.
_EVEN_ODDS = 0.4
_BARE = 0.3
"""The most that a cue without a content word can reach: "X of Y" joins anything."""
_OTHER_ENDING = 0.15

# Log-odds.
_SLOPE = 10.0
"""For each unit of similarity."""
_SUREST, _HOPELESS = 3.0, -6.0
_DETOUR, _SECOND_WORD = 0.4, 0.5

_PREPOSITIONS = ("of", "in", "to", "for", "from", "with", "by", "as", "since", "until", "after", "before", "against")
_NO_CUE = Cue("", forwards=True, words=0)


class Judge:
    def __init__(self, knowledge: Knowledge, corpus: Corpus, sorts: Sorts, cues: Cues, encode: Encode) -> None:
        self._knowledge, self._corpus, self._sorts, self._encode = knowledge, corpus, sorts, encode
        self._vocabulary = cues.vocabulary
        self._rows = np.flatnonzero(sorts.is_possible)
        places = list(map(corpus.locate, self._rows.tolist()))
        found = [cues.of(*place) or _NO_CUE for place in places]
        self._has_cue = np.array([cue is not _NO_CUE for cue in found], bool)
        self._forwards, self._detours, self._words = np.array([cue[1:] for cue in found], int).reshape(-1, 3).T
        self._text, self._vectors = indexed((cue.text for cue in found), encode)
        self._endings = np.zeros(len(self._vectors), np.int64)
        self._endings[self._text] = _endings(found)
        self._noun, self._noun_vectors = indexed((cues.object_noun(*place) for place in places), encode)

    def statements(self, examples: Mapping[Term, Sequence[Cue]], caution: Floats) -> Statements:
        """Of taught properties too, since each loses as much as it lags behind the best for the same two mentions."""
        found = []
        properties = list(self._knowledge.properties.values())
        for number in readable(self._knowledge):
            property_ = properties[number]
            misfit = self._sorts.misfit(number, self._rows)
            if shown := examples.get(property_.iri):
                closeness = self._to_examples(property_, shown)
            else:
                closeness = self._to_labels(property_, misfit < 0.5) + self._hint(property_)
            score = np.minimum(_SLOPE * (closeness - _EVEN_ODDS) - caution[number], _SUREST)
            score -= misfit + _DETOUR * self._detours + _SECOND_WORD * (self._words > 1)
            # What has no cue is left to the classifier, unless its object speaks for it.
            kept = (score > _HOPELESS) & (self._has_cue | (score > -1))
            merit = _SLOPE * closeness - misfit
            found.append((self._rows[kept], np.full(kept.sum(), number), score[kept], merit[kept]))
        rows, numbers, score, merit = map(np.concatenate, zip(*found, strict=True))
        table, cluster = self._corpus.occurrences, clusters(self._corpus)
        left, right = cluster[table.left[rows]], cluster[table.right[rows]]
        score -= Groups(np.minimum(left, right), np.maximum(left, right)).max(merit) - merit
        return Statements.union(Statements(rows, numbers, sigmoid(score.round(2))))

    def _to_examples(self, property_: Property, shown: Sequence[Cue]) -> Floats:
        described = [*label_cues(property_.iri, self._knowledge, self._vocabulary), *shown]
        similarity = self._similarity(described) - _OTHER_ENDING * (self._endings[:, None] != _endings(described))
        closeness = self._nearest(similarity, ints(cue.forwards for cue in described), not property_.symmetric)
        return self._capped(closeness) if all(cue.words for cue in shown) else closeness

    def _to_labels(self, property_: Property, fits: Bools) -> Floats:
        described = list(label_cues(property_.iri, self._knowledge, self._vocabulary))
        is_directed = self._sorts.is_reversible(property_) and not property_.symmetric
        closeness = self._nearest(self._similarity(described), ints(cue.forwards for cue in described), is_directed)

        # The corpus's three closest common cues stand in for example phrases: "death in" leads on to "died in".
        usable = np.flatnonzero(fits & (self._words == 1) & (closeness > 0.45))
        same = Groups(self._text[usable], self._forwards[usable])
        usable = usable[same.is_first() & (same.size() >= 3)]
        best = usable[np.argsort(-closeness[usable], kind="stable")[:3]]
        similarity = (1.3 * (self._vectors @ self._vectors[self._text[best]].T) - 0.3) * closeness[best] ** 0.7
        return self._capped(np.maximum(closeness, self._nearest(similarity, self._forwards[best], is_directed)))

    def _hint(self, property_: Property) -> Floats:
        """What an object adds by saying what it is. A "League" tells more than a "University": the recogniser
        has already told organisations from the rest.
        """
        terms = property_.iri, *sorted(property_.ranges)
        names = self._encode([name for term in terms for name in names_of(term, self._knowledge)])
        likeness = np.maximum((self._noun_vectors @ names.T).max(axis=1).round(4) - 0.35, 0)[self._noun]
        is_told = self._sorts.sorts_in(property_.ranges) or property_.kind in ("date", "number")
        return np.asarray(likeness * (0.5 if is_told else 1.25))

    def _similarity(self, described: Sequence[Cue]) -> Floats:
        """A row for each different cue of the corpus."""
        return self._vectors @ self._encode([cue.text for cue in described]).T

    def _nearest(self, similarity: Floats, forwards: Ints, is_directed: bool) -> Floats:
        """By occurrence, its nearest description. "Father of" is near "son of", so the direction must agree."""
        ahead, behind = (similarity[:, forwards == way].max(axis=1, initial=0).round(4)[self._text] for way in (1, 0))
        along, against = np.where(self._forwards, (ahead, behind), (behind, ahead))
        return np.asarray(along - np.maximum(against - along, 0) if is_directed else np.maximum(along, against))

    def _capped(self, closeness: Floats) -> Floats:
        return np.where(self._words > 0, closeness, np.minimum(closeness, _BARE))


def _endings(cues: Iterable[Cue]) -> Ints:
    """A code for each closing preposition. The encoder makes little of them, but "school for" is not "school in"."""
    words = (cue.text.rpartition(" ")[2] for cue in cues)
    return ints(code("in" if word in ("at", "on") else word if word in _PREPOSITIONS else "") for word in words)
