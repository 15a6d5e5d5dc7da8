"""A cheap first guess at which properties each occurrence may state, to choose what the judge gets to see."""

from collections.abc import Sequence

import numpy as np

from rdfkbc.evidence.reading import Source
from rdfkbc.extract.language.templates import CONTENT_POS, Templates, names_of, words_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.pretrained.encoder import Encode, indexed
from rdfkbc.rdf.terms import is_literal, split_camel_case
from rdfkbc.score.arrays import Bools, Column, Floats, Ints, ints, logit, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements
from rdfkbc.score.weights import weighed
from rdfkbc.score.zero_shot.entity_types import WORST_PENALTY, EntityTypes
from rdfkbc.score.zero_shot.similarity import UNMATCHED

_AROUND = np.array([*range(-5, 0), *range(3), *range(-16, -5), *range(3, 8)])
_NEAR = 8
"""Tokens by their distance from the object's edges, of which so many come first and are near."""
_PATH_WORDS = 6
_MOST_TEXTS = 40_000


class Retrieval:
    def __init__(
        self,
        knowledge: Knowledge,
        corpus: Corpus,
        types: EntityTypes,
        described: Statements,
        templates: Sequence[Templates],
        encode: Encode,
    ) -> None:
        self._corpus, self._types, self._described, self._encode = corpus, types, described, encode
        self.is_open = np.array([types.is_about_things(number) for number in range(len(templates))], bool)
        """By property, whether a side takes more than people, organisations, places and values."""
        self._wordings = [list(map(words_of, each.claims)) for each in templates]
        self._ranges = [
            [split_camel_case(names_of(term, knowledge)[0]).lower() for term in knowledge.classes.named(each.ranges)]
            for each in knowledge.properties.values()
        ]
        encode(sorted({text for texts in (*self._wordings, *self._ranges) for text in texts}))  # in full batches

        tokens, mentions, sentences = corpus.tokens, corpus.mentions, corpus.sentences
        words = (word.lower() for sentence in sentences.items for word in sentence.words)
        content = [word * keep for word, keep in zip(words, tokens.is_pos(*CONTENT_POS).tolist(), strict=True)]
        paths = [[*_path_words(pattern), *[""] * _PATH_WORDS][:_PATH_WORDS] for pattern in corpus.occurrences.patterns]
        numbers, self._word_vectors = indexed(
            [*content, *(word for path in paths for word in path)], encode, _MOST_TEXTS
        )
        self._path = numbers[len(content) :].reshape(-1, _PATH_WORDS)
        places = np.where(_AROUND < 0, mentions.first[:, None], mentions.stop[:, None]) + _AROUND
        is_inside = tokens.sentence.take(places, mode="clip") == mentions.sentence[:, None]
        self._around = (numbers.take(places, mode="clip") * is_inside).astype(np.int32)
        names = ((each.label if is_literal(each.meanings[0].term) else each.name) for each in corpus.referents.items)
        self._name, self._name_vectors = indexed(map(str.lower, names), encode, _MOST_TEXTS)
        self._pair_columns = _pair_columns(corpus)
        """By occurrence: what makes any relation likely."""

    def above(self, rows: Ints, least: Floats | float) -> Statements:
        """The statements of these occurrences whose log-odds exceed `least`, which may be one for each."""
        found, bounds = [], np.broadcast_to(least, len(rows))
        for number in range(len(self._wordings)):
            is_possible = self.is_possible(number, rows)
            odds = self._log_odds(number, possible := rows[is_possible])
            found.append(Statements(possible, np.full(len(odds), number), sigmoid(odds))[odds > bounds[is_possible]])
        return Statements.union(*found)

    def is_possible(self, number: int, rows: Ints) -> Bools:
        """Whether the sides may be of the property's types."""
        return self._types.penalty(number, rows, blind=True) < 2 * WORST_PENALTY

    def admitted(self, statements: Statements) -> Statements:
        return statements[self._types.penalties(statements, blind=True) < 2 * WORST_PENALTY]

    def log_odds(self, statements: Statements) -> Floats:
        found = np.zeros(len(statements))
        for number, rows in statements.by_property():
            found[rows] = self._log_odds(number, statements.occurrence[rows])
        return found

    def name_vectors(self, referents: Ints) -> Floats:
        return np.asarray(self._name_vectors[self._name[referents]], float)

    def columns(self, number: int, rows: Ints) -> dict[str, Column]:
        table, wordings = self._corpus.occurrences, self._wordings[number]
        similarity = (self._word_vectors @ self._encode(wordings).T).max(axis=1)
        objects, place = np.unique(table.right[rows], return_inverse=True)
        around = similarity[self._around[objects]]
        names = self._name_vectors @ self._encode([wordings[0], *self._ranges[number]]).T
        statements = Statements(rows, np.full(len(rows), number), np.zeros(len(rows)))
        return {
            "type penalty": self._types.penalty(number, rows, blind=True).clip(max=2 * WORST_PENALTY),
            "description": logit(self._described.probability_of(statements)).clip(UNMATCHED) - UNMATCHED,
            "words beside": around[:, :_NEAR].max(axis=1)[place],
            "words around": around.max(axis=1)[place],
            "words on path": similarity[self._path[table.pattern[rows]]].max(axis=1),
            "object's name": names.max(axis=1)[self._name[table.object[rows]]],
            **{name: each[rows] for name, each in self._pair_columns.items()},
        }

    def nearest_wording(self, statements: Statements) -> Ints:
        """For each, the number of the property's claim that comes closest to the words between its sides."""
        table, found = self._corpus.occurrences, np.zeros(len(statements), np.int64)
        for number, rows in statements.by_property():
            if len(wordings := self._wordings[number]) > 1:
                chosen = statements.occurrence[rows]
                words = np.hstack([self._path[table.pattern[chosen]], self._around[table.right[chosen], :_NEAR]])
                similarity = (self._word_vectors @ self._encode(wordings[1:]).T)[words]
                closeness = similarity[:, :_PATH_WORDS].max(axis=1) + similarity.max(axis=1)
                found[rows] = 1 + closeness.round(3).argmax(axis=1)
        return found

    def _log_odds(self, number: int, rows: Ints) -> Floats:
        return weighed("retrieval", self.columns(number, rows)).round(3)


def _path_words(pattern: str) -> list[str]:
    return [step.replace("_", " ") for step in pattern.split() if step[0].islower()] * ("..." not in pattern)


def _pair_columns(corpus: Corpus) -> dict[str, Column]:
    table, mentions = corpus.occurrences, corpus.mentions
    crosses = corpus.crosses_sentences(np.arange(len(table)))
    is_phrase = mentions.source == Source.PHRASE.value
    return {
        "path length": ~crosses * np.log1p(ints(len(each.split()) // 2 for each in table.patterns))[table.pattern],
        "across sentences": crosses,
        "sentences apart": np.log1p(abs(mentions.sentence[table.left] - mentions.sentence[table.right])),
        "grammatical subject": corpus.is_subject[table.left],
        "subject first": mentions.first[table.left] < mentions.first[table.right],
        "subject phrase": is_phrase[table.left],
        "object phrase": is_phrase[table.right],
        "pairs in sentence": np.log(np.bincount(table.sentence)[table.sentence]),
    }
