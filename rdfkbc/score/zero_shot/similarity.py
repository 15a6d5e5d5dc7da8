"""Scores each occurrence by how close its cue comes to what the ontology says about each property."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, reduce

import numpy as np

from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.templates import names_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.pretrained.encoder import Encode, indexed
from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Bools, Floats, Groups, Ints, code, ints, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements
from rdfkbc.score.zero_shot.cues import Cue, Cues
from rdfkbc.score.zero_shot.descriptions import label_cues, label_penalty, matchable
from rdfkbc.score.zero_shot.entity_types import EntityTypes

# Cosine similarities.
_EVEN_ODDS = 0.4
_BARE = 0.3
"""The most that a cue without a content word can reach: "X of Y" joins anything."""
_OTHER_ENDING = 0.15
_INDIRECT = 0.1
"""What a person loses by standing after a preposition other than "by" and "of"."""
_DEFINING = 0.2
"""What "is an album by" loses: its noun resembles every label of its field."""
_MODIFIER = 0.35
"""What "a 1950 film" or "a French film" reaches, so that the sort of the object decides."""
_VALUE = 0.2
"""What a thing's date or number gains where the property asks for one."""

# Log-odds.
_SLOPE = 10.0
"""For each unit of similarity."""
_SUREST, UNMATCHED = 3.0, -5.0
_PHRASE = 1.3
"""What each example phrase takes off, up to three: the more wordings users list, the less is guessed."""
_ECHO = 1.5
"""What all but the best of a pair's vague properties lose: "directed by" is near "screenwriter" too."""
_DETOUR, _SECOND_WORD = 0.4, 0.5

_PREPOSITIONS = ("of", "in", "to", "for", "from", "with", "by", "as", "since", "until", "after", "before", "against")
_NO_CUE = Cue("", forwards=True, words=0)


class CueSimilarity:
    def __init__(self, knowledge: Knowledge, corpus: Corpus, types: EntityTypes, cues: Cues, encode: Encode) -> None:
        self._knowledge, self._corpus, self._types, self._encode = knowledge, corpus, types, encode
        self._vocabulary, self._properties = cues.vocabulary, list(knowledge.properties.values())
        self._rows = np.flatnonzero(types.is_possible)
        self._cues, self._cue = _cues_of(corpus, self._rows, cues)
        self._has_cue = self._cue > 0
        columns = (np.array(column, np.int16)[self._cue] for column in list(zip(*self._cues, strict=True))[1:])
        self._forwards, self._detours, self._words, self._defines, self._modifies = columns
        self._text, self._vectors = indexed(np.array([cue.text for cue in self._cues], object)[self._cue], encode)
        self._endings = np.zeros(len(self._vectors), np.int64)
        self._endings[self._text] = _endings(self._cues)[self._cue]
        objects, each = np.unique(corpus.occurrences.right[self._rows], return_inverse=True)
        readings, mentions = corpus.readings, corpus.mentions
        nouns = [cues.object_noun(readings[mentions.document[row]], mentions.items[row]) for row in objects.tolist()]
        self._noun, self._noun_vectors = indexed(np.array(nouns, object)[each], encode)

    def statements(self, examples: Mapping[Term, Sequence[Cue]]) -> Statements:
        """By wording alone. Each loses as much as it lags behind the best for the same two mentions."""
        found = []
        for number, closeness, penalty in self._closeness(examples):
            shown = len(examples.get(self._properties[number].iri, ()))
            score = np.minimum(_SLOPE * (closeness - _EVEN_ODDS) - _PHRASE * min(shown, 3), _SUREST)
            score -= 0 if shown else label_penalty(self._knowledge)
            score -= _DETOUR * self._detours + _SECOND_WORD * (self._words > 1)
            # What has no cue is left to the classifier, unless its object speaks for it.
            kept = score - penalty > np.where(self._has_cue, UNMATCHED, -1)
            merit = _SLOPE * closeness - penalty
            found.append((self._rows[kept], np.full(kept.sum(), number), score[kept], merit[kept]))
        if not found:
            return Statements.union()
        rows, numbers, score, merit = map(np.concatenate, zip(*found, strict=True))
        table, cluster = self._corpus.occurrences, self._corpus.mentions.cluster
        left, right = cluster[table.left[rows]], cluster[table.right[rows]]
        lag = Groups(np.minimum(left, right), np.maximum(left, right)).max(merit) - merit
        score -= lag + _ECHO * (lag > 0) * self._types.is_vague[numbers]
        return Statements.union(Statements(rows, numbers, sigmoid(score.round(2)))[score > UNMATCHED])

    def _closeness(self, examples: Mapping[Term, Sequence[Cue]]) -> Iterator[tuple[int, Floats, Floats]]:
        """Each property's number, with each occurrence's closeness to it and its penalty."""

        def at_first_sight() -> Iterator[tuple[int, Floats, Floats]]:
            for number in matchable(self._knowledge):
                shown = examples.get(self._properties[number].iri)
                closeness = self._to_examples(number, shown) if shown else self._to_labels(number)
                yield number, closeness, self._types.penalty(number, self._rows)

        @cache
        def best_merit() -> Floats:
            return reduce(np.maximum, (_SLOPE * closeness - penalty for _, closeness, penalty in at_first_sight()))

        for number, closeness, penalty in at_first_sight():
            if not examples.get(self._properties[number].iri):
                is_own = (penalty < 0.5) & (_SLOPE * closeness - penalty >= best_merit())
                closeness = self._widened(number, closeness, is_own) + self._hint(number)
            yield number, closeness, penalty

    def _to_examples(self, number: int, shown: Sequence[Cue]) -> Floats:
        property_ = self._properties[number]
        described = [*label_cues(property_.iri, self._knowledge, self._vocabulary), *shown]
        similarity = self._similarity(described) - _OTHER_ENDING * (self._endings[:, None] != _endings(described))
        closeness = self._nearest(similarity, ints(cue.forwards for cue in described), not property_.symmetric)
        return self._capped(closeness) if all(cue.words for cue in shown) else closeness

    def _to_labels(self, number: int) -> Floats:
        described = list(label_cues(self._properties[number].iri, self._knowledge, self._vocabulary))
        forwards, (subjects, objects) = ints(cue.forwards for cue in described), self._types.wanted[number]
        if not self._types.is_about_things(number):
            return self._nearest(self._similarity(described), forwards, self._is_directed(number))

        # Words and prepositions are compared apart, or "focused on" would pass for "based on".
        similarity = self._content_vectors @ self._encode([_content(cue.text) for cue in described]).T
        endings, plain = _endings(described), [code(""), code("by")]
        similarity -= _OTHER_ENDING * ((self._endings[:, None] != endings) & ~np.isin(endings, plain))
        if objects == {"person"}:
            similarity -= _INDIRECT * ~np.isin(self._endings, [*plain, code("of")])[:, None]
        closeness = self._nearest(similarity, forwards, self._is_directed(number))
        if subjects <= {"thing"}:
            closeness = closeness - _DEFINING * self._defines
            if objects.isdisjoint(("person", "organisation")):
                closeness = np.maximum(closeness, _MODIFIER * self._modifies)
        return closeness

    def _widened(self, number: int, closeness: Floats, is_own: Bools) -> Floats:
        """The corpus's three closest common cues stand in for example phrases: "death in" leads on to "died in"."""
        usable = np.flatnonzero(is_own & (self._words == 1) & (closeness > 0.45))
        same = Groups(self._text[usable], self._forwards[usable])
        usable = usable[same.is_first() & (same.size() >= 3)]
        best = usable[np.argsort(-closeness[usable], kind="stable")[:3]]
        similarity = (1.3 * (self._vectors @ self._vectors[self._text[best]].T) - 0.3) * closeness[best] ** 0.7
        nearest = self._nearest(similarity, self._forwards[best], self._is_directed(number))
        return self._capped(np.maximum(closeness, nearest))

    def _hint(self, number: int) -> Floats | float:
        """What an object adds by saying what it is. A "League" tells more than a "University": the recogniser
        has already told organisations from the rest.
        """
        property_, objects = self._properties[number], self._types.wanted[number][1]
        terms = property_.iri, *sorted(property_.ranges)
        names = self._encode([name for term in terms for name in names_of(term, self._knowledge)])
        similarity: Floats = np.maximum((self._noun_vectors @ names.T).max(axis=1).round(4) - 0.35, 0)[self._noun]
        if not self._types.is_about_things(number):
            return similarity / 2
        return similarity if objects <= {"thing"} else _VALUE * bool(objects & {"date", "number"})

    def _is_directed(self, number: int) -> bool:
        return self._types.is_reversible(number) and not self._properties[number].symmetric

    @cached_property
    def _content_vectors(self) -> Floats:
        """Like `_vectors`, for the cues without their prepositions."""
        texts = np.full(len(self._vectors), "", object)
        texts[self._text] = np.array([_content(cue.text) for cue in self._cues], object)[self._cue]
        texts[0] = ""
        rows, vectors = indexed(texts, self._encode)
        return vectors[rows]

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


def _cues_of(corpus: Corpus, rows: Ints, cues: Cues) -> tuple[list[Cue], Ints]:
    """The different cues, of which the first stands for none, and the number of each occurrence's."""
    patterns, pattern = np.unique(corpus.occurrences.pattern[rows], return_inverse=True)
    may_have = ints(cues.may_have(corpus.occurrences.patterns[each]) for each in patterns.tolist())
    chosen, found = np.flatnonzero(may_have[pattern]), np.zeros(len(rows), np.int64)
    numbers: dict[Cue | None, int] = {None: 0}
    found[chosen] = [numbers.setdefault(cues.of(*corpus.locate(row)), len(numbers)) for row in rows[chosen].tolist()]
    return [cue or _NO_CUE for cue in numbers], found


def _content(text: str) -> str:
    return " ".join(word for word in text.split() if word not in FUNCTION_WORDS and word not in _PREPOSITIONS)


def _endings(cues: Iterable[Cue]) -> Ints:
    """A code for each closing preposition. The encoder makes little of them, but "school for" is not "school in"."""
    words = (cue.text.rpartition(" ")[2] for cue in cues)
    return ints(code("in" if word in ("at", "on") else word if word in _PREPOSITIONS else "") for word in words)
