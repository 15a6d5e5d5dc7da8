"""The text that a pretrained model gets to read about some mentions."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Mention, Reading, Sentence, Source

WHOLE = (40, 40)
"""Tokens before and after. Most sentences fit, so that all pairs of a subject share one passage."""


class Passage(NamedTuple):
    text: str
    spans: list[Span]
    """Of the mentions."""
    starts: list[tuple[int, int]]
    """Where each stretch that is taken over unchanged starts, here and in the document."""

    def name(self, side: int) -> str:
        return " ".join(self.text[slice(*self.spans[side])].split())

    def in_document(self, span: Span) -> Span | None:
        """None if it touches a mention, whose words may not be the document's."""
        if any(start < span[1] and span[0] < end for start, end in self.spans):
            return None
        here, there = max(start for start in self.starts if start[0] <= span[0])
        return span[0] - here + there, span[1] - here + there


def passage_of(reading: Reading, mentions: Sequence[Mention], window: tuple[int, int]) -> Passage:
    """So many tokens around the mentions, within their sentences. One that points back gives way to its name."""
    source, text, spans, starts = reading.document.text, "", {}, []
    for number, group in groupby(sorted(mentions), lambda mention: mention.sentence):
        sentence, inside = reading.sentences[number], list(group)
        place = sentence.starts[max(inside[0].first - window[0], 0)]
        for mention in inside:
            starts.append((len(text), place))
            text += source[place : mention.span[0]]
            is_pronoun = sentence.pos[mention.head] == "PRON" and mention.stop == mention.first + 1
            points_back = is_pronoun or Source.ANAPHOR in mention.source
            name = reading.referents[mention.referent].name if points_back else source[slice(*mention.span)]
            spans[mention] = len(text), len(text) + len(name)
            text += name + "'s" * (sentence.tags[mention.head] == "PRP$")
            place = mention.span[1]
        starts.append((len(text), place))
        text += source[place : sentence.ends[min(inside[-1].stop + window[1], len(sentence.ends)) - 1]] + " "
    return Passage(_on_one_line(text[:-1]), [spans[each] for each in mentions], starts)


def sentence_passage(reading: Reading, sentence: Sentence) -> Passage:
    return Passage(_on_one_line(reading.document.text[slice(*sentence.span)]), [], [(0, sentence.starts[0])])


def _on_one_line(text: str) -> str:
    """One space for each character, so that the offsets hold."""
    return re.sub(r"\s", " ", text)
