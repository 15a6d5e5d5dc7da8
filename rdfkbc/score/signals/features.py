"""The classifier's sparse features, hashed into a fixed number of columns.

A feature belongs to a mention, a pattern, a sentence or a pair of mentions. The first three kinds are shared by many
occurrences, so they are computed and scored once, in blocks.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rdfkbc.evidence.reading import Source
from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Codes, Column, Ints, code, ints, join, mix, ranges
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Traits

BITS = 22
_WINDOW = 4
_LONGEST_GAP = 12
_LONGEST_SENTENCE = 60
_STEPS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22, 35])


class Block(NamedTuple):
    matrix: Any
    """A sparse row of features for each distinct item."""
    item: Ints
    """Each occurrence's row."""


class _Rows:
    """Collects the features of a block's items."""

    def __init__(self, kind: str, count: int) -> None:
        self._kind, self._every = kind, np.arange(count)
        self._rows: list[Ints] = []
        self._columns: list[Ints] = []

    def add(self, name: str, *values: Column, rows: Ints | None = None) -> None:
        """One feature for every item, or one for each entry of `rows`."""
        self._rows.append(self._every if rows is None else rows)
        self._columns.append(mix(code(f"{self._kind} {name}"), *values) >> (64 - BITS) & (2**BITS - 1))

    def matrix(self) -> Any:
        rows, columns = (np.concatenate(parts, dtype=np.int32) for parts in (self._rows, self._columns))
        return csr_array((np.ones(len(rows), bool), (rows, columns)), (len(self._every), 2**BITS)).astype(np.float32)


class Narrowing:
    """Gives `matrix[:, columns]`, without SciPy's passes over all of the millions of them."""

    def __init__(self, columns: Ints) -> None:
        self.columns = columns

    @cached_property
    def _places(self) -> Column:
        places = np.zeros(2**BITS, np.int32)
        places[self.columns] = np.arange(1, len(self.columns) + 1)
        return places

    def __call__(self, matrix: Any) -> Any:
        moved = self._places[matrix.indices]
        kept = np.flatnonzero(moved)
        starts = np.searchsorted(kept, matrix.indptr).astype(np.int32)
        return csr_array((matrix.data[kept], moved[kept] - 1, starts), (matrix.shape[0], len(self.columns)))


def _step(values: Column) -> Ints:
    return np.searchsorted(_STEPS, values, side="right")


class Features:
    def __init__(self, corpus: Corpus, sources: Ints, traits: Traits, expressions: Iterable[tuple[Term, str]]) -> None:
        """`sources` and `traits` are those of `Entities`."""
        self._corpus, self._sources, self._traits = corpus, sources, traits
        self._expressions = [(code(term), re.compile(expression)) for term, expression in expressions]
        tokens, mentions = corpus.tokens, corpus.mentions
        places = np.arange(len(tokens.word))

        self._kind = np.where(mentions.label != code(""), mentions.label, corpus.referents.label[mentions.referent])
        self._kind = np.where(self._kind != code(""), self._kind, tokens.pos[mentions.head])

        # The text with names reduced to one token each, which is how wordings recur.
        named = np.flatnonzero(mentions.label != code(""))
        owners, inside = ranges(mentions.first[named], mentions.stop[named])
        self._plain = np.where(tokens.is_pos("PROPN", "NUM"), tokens.pos, tokens.lemma)
        self._plain[inside] = mentions.label[named][owners]
        is_name = self._plain != tokens.lemma
        counts = ~(is_name & (self._plain == np.roll(self._plain, 1))) & ~tokens.is_pos("DET", "ADJ", "ADV")
        self._running_wording = np.concatenate([[0], np.cumsum(np.where(counts, mix(self._plain, 0), 0))])
        self._running_names = np.cumsum(np.append(False, is_name & counts), dtype=np.int32)
        self._running_verbs = np.cumsum(np.append(False, tokens.is_pos("VERB", "AUX")), dtype=np.int32)

        def latest(chosen: Column) -> Column:
            """For each token, the last chosen one before it."""
            return np.concatenate([[-1], np.maximum.accumulate(np.where(chosen, places, -1))], dtype=np.int32)

        self._last_cue = latest(~is_name & ~tokens.is_pos("PUNCT", "CCONJ", "DET", "ADJ"))
        self._last_verb = latest(tokens.is_pos("VERB"))
        self._last_noun = latest(tokens.is_pos("NOUN") & ~is_name)
        self._by_head = np.argsort(tokens.head, kind="stable")
        self._children = np.searchsorted(tokens.head[self._by_head], np.arange(len(places) + 1))

        size = mentions.stop - mentions.first
        longest = np.zeros(len(places), np.int64)
        owners, inside = ranges(mentions.first, mentions.stop)
        is_plain_name = (mentions.source & (Source.ENTITY | Source.TITLE | Source.VALUE).value) > 0
        np.maximum.at(longest, inside, (size * is_plain_name)[owners])
        self._nesting = np.sign(longest[mentions.head] - size) + 3 * (longest[mentions.head] > 0)
        self._by_thing = np.argsort(corpus.things.number, kind="stable")

    def blocks(self, occurrences: Ints) -> Iterator[Block]:
        table = self._corpus.occurrences
        for kind, column in (("subject", table.left), ("object", table.right)):
            mentions, item = np.unique(column[occurrences], return_inverse=True)
            yield Block(self._of_mentions(kind, mentions), item)
            things, item = np.unique(self._corpus.things.number[column[occurrences]], return_inverse=True)
            yield Block(self._of_things(kind, things), item)
        for describe, column in ((self._of_patterns, table.pattern), (self._of_sentences, table.sentence)):
            items, item = np.unique(column[occurrences], return_inverse=True)
            yield Block(describe(items), item)
        yield Block(self._of_pairs(occurrences), np.arange(len(occurrences)))

    def matrix(self, occurrences: Ints) -> Any:
        return sum(block.matrix[block.item] for block in self.blocks(occurrences))

    def _at(self, column: Column, places: Ints, sentence: Ints) -> Ints:
        """The column's values, or 0 outside the sentence."""
        sentences = self._corpus.sentences
        is_inside = (sentences.first[sentence] <= places) & (places < sentences.stop[sentence])
        return np.where(is_inside, column.take(places, mode="clip"), 0)

    def _of_mentions(self, side: str, chosen: Ints) -> Any:
        tokens, mentions, sentences = self._corpus.tokens, self._corpus.mentions, self._corpus.sentences
        first, stop, head = mentions.first[chosen], mentions.stop[chosen], mentions.head[chosen]
        sentence, kind, referent = mentions.sentence[chosen], self._kind[chosen], mentions.referent[chosen]
        source = self._sources[chosen]
        out = _Rows(side, len(chosen))

        def at(column: Column, places: Ints) -> Ints:
            return self._at(column, places, sentence)

        out.add("kind", kind)
        out.add("source", source & ~(Source.NAME | Source.VARIANT).value)
        out.add("named", source & (Source.NAME | Source.VARIANT).value)
        out.add("nesting", self._nesting[chosen])
        out.add("size", _step(stop - first))
        out.add("position", _step(first - sentences.first[sentence]))
        out.add("sentence", _step(sentences.position[sentence].clip(0, 6)))
        out.add("frequency", _step(self._corpus.things.frequency[chosen]))
        out.add("head", tokens.lemma[head])
        out.add("pos", tokens.pos[head])
        out.add("suffix", tokens.suffix[head])
        for name, edge, beyond in (("first", first, first - 1), ("last", stop - 1, stop)):
            out.add(name, tokens.word[edge])
            out.add(f"{name} pos", tokens.pos[edge])
            out.add(f"{name} shapes", tokens.shape[edge], at(tokens.shape, beyond))
            out.add(f"{name} neighbour", at(tokens.word, beyond))
            out.add(f"{name} neighbour pos", at(tokens.pos, beyond))
            out.add(f"{name} neighbour and kind", at(self._plain, beyond), kind)
            out.add(f"{name} neighbours", at(self._plain, beyond), at(self._plain, 2 * beyond - edge))
        owners, inside = ranges(first, stop)
        out.add("word", tokens.word[inside], rows=owners)
        out.add("shape", tokens.shape[inside], rows=owners)
        owners, before = ranges(np.maximum(first - _WINDOW, sentences.first[sentence]), first)
        out.add("before", tokens.lemma[before], rows=owners)
        owners, after = ranges(stop, np.minimum(stop + _WINDOW, sentences.stop[sentence]))
        out.add("after", tokens.lemma[after], rows=owners)

        cue = self._last_cue[first]
        out.add("cue", at(tokens.lemma, cue))
        out.add("cues", at(tokens.lemma, cue), at(tokens.lemma, self._last_cue[np.maximum(cue, 0)]))
        out.add("verb", at(tokens.lemma, self._last_verb[first]))
        out.add("verb and cue", at(tokens.lemma, self._last_verb[first]), at(tokens.lemma, cue))
        out.add("noun", at(tokens.lemma, self._last_noun[first]))
        governor = tokens.head[head]
        out.add("role", tokens.dep[head])
        out.add("governor", tokens.dep[head], self._plain[governor])
        out.add("governors", self._plain[governor], self._plain[tokens.head[governor]])
        owners, places = ranges(self._children[head], self._children[head + 1])
        out.add("child", tokens.dep[self._by_head[places]], self._plain[self._by_head[places]], rows=owners)

        owners, traits = self._traits.of(referent)
        out.add("trait", traits, rows=owners)
        for suggestion, expression in self._expressions:
            texts = (
                self._corpus.readings[mentions.document[each]].document.text[slice(*mentions.items[each].span)]
                for each in chosen
            )
            owners = np.flatnonzero([expression.search(text) is not None for text in texts])
            out.add("expression", np.full(len(owners), suggestion), rows=owners)
        return out.matrix()

    def _of_things(self, side: str, chosen: Ints) -> Any:
        """How the whole document speaks of what a mention means."""
        tokens, mentions, sentences = self._corpus.tokens, self._corpus.mentions, self._corpus.sentences
        owners, places = join(chosen, self._corpus.things.number[self._by_thing])
        each = self._by_thing[places]
        first, stop, head, sentence = (
            mentions.first[each],
            mentions.stop[each],
            mentions.head[each],
            mentions.sentence[each],
        )
        out = _Rows(f"{side} anywhere", len(chosen))
        out.add("sentence", np.minimum(sentences.position[sentence], 2), rows=owners)
        out.add("from end", np.minimum(sentences.remaining[sentence], 2), rows=owners)
        out.add("cue", self._at(tokens.lemma, self._last_cue[first], sentence), rows=owners)
        out.add("verb", self._at(tokens.lemma, self._last_verb[first], sentence), rows=owners)
        out.add("governor", tokens.dep[head], self._plain[tokens.head[head]], rows=owners)
        for step in range(2):
            out.add("before", self._at(tokens.lemma, first - 1 - step, sentence), rows=owners)
            out.add("after", self._at(tokens.lemma, stop + step, sentence), rows=owners)
        return out.matrix() * 0.3

    def _of_patterns(self, chosen: Ints) -> Any:
        paths = [self._corpus.occurrences.patterns[pattern].split() for pattern in chosen.tolist()]
        sizes = ints(map(len, paths))
        owners = np.repeat(np.arange(len(paths)), sizes)
        steps = (codes := Codes()).of(chain.from_iterable(paths))
        is_edge = np.isin(steps, [number for step, number in codes.items() if step[0] in "<>"])
        place = np.arange(len(steps)) - (np.cumsum(sizes) - sizes)[owners]
        out = _Rows("pattern", len(paths))
        out.add("length", np.minimum(sizes, 20))
        for name, kept in (("whole", is_edge | True), ("edges", is_edge), ("words", ~is_edge)):
            total = np.zeros(len(paths), np.int64)
            np.add.at(total, owners[kept], mix(steps, place)[kept])
            out.add(name, total)
        out.add("step", steps, rows=owners)
        for name, shifts in (("two", (1,)), ("three", (1, 2)), ("skip", (2,))):
            starts = np.flatnonzero(place + shifts[-1] < sizes[owners])
            out.add(name, steps[starts], *(steps[starts + shift] for shift in shifts), rows=owners[starts])
        return out.matrix()

    def _of_sentences(self, chosen: Ints) -> Any:
        tokens, first = self._corpus.tokens, self._corpus.sentences.first[chosen]
        owners, inside = ranges(first, np.minimum(self._corpus.sentences.stop[chosen], first + _LONGEST_SENTENCE))
        is_content = np.isin(tokens.pos[inside], [code("VERB"), code("NOUN")])
        out = _Rows("sentence", len(chosen))
        out.add("word", tokens.lemma[inside[is_content]], rows=owners[is_content])
        return out.matrix() * 0.5

    def _of_pairs(self, chosen: Ints) -> Any:
        tokens, mentions, table = self._corpus.tokens, self._corpus.mentions, self._corpus.occurrences
        left, right = table.left[chosen], table.right[chosen]
        order = 2 * self._corpus.crosses_sentences(chosen) + (mentions.first[left] < mentions.first[right])
        start = np.minimum(mentions.stop[left], mentions.stop[right])
        stop = np.maximum(np.maximum(mentions.first[left], mentions.first[right]), start)
        earliest = self._corpus.things.earliest
        kinds = mix(self._kind[left], self._kind[right])
        out = _Rows("pair", len(chosen))
        out.add("order", order)
        out.add("kinds", kinds)
        out.add("opening the document", earliest[left] == 0, earliest[right] == 0, order >= 2)
        out.add("kinds in order", kinds, order)
        out.add("distance", _step(stop - start), order)
        out.add("names between", _step(self._running_names[stop] - self._running_names[start]), order)
        out.add("verbs between", _step(self._running_verbs[stop] - self._running_verbs[start]), order)
        out.add("roles", tokens.dep[mentions.head[left]], tokens.dep[mentions.head[right]], order)
        wording = self._running_wording[stop] - self._running_wording[start]
        out.add("wording", wording, order)
        out.add("wording and kinds", wording, order, kinds)
        out.add("opening", self._plain.take(start, mode="clip"), order)
        out.add("closing", self._plain[stop - 1], order)
        out.add("opening and closing", self._plain.take(start, mode="clip"), self._plain[stop - 1], order)
        owners, between = ranges(start, np.where((stop - start <= _LONGEST_GAP) & (order < 2), stop, start))
        out.add("between", self._plain[between], order[owners], rows=owners)
        out.add("two between", self._plain[between], self._plain[between + 1], order[owners], rows=owners)
        return out.matrix()
