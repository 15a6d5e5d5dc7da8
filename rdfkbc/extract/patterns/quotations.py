"""Who is still speaking in a sentence that names nobody: within a quotation, or going on about what will happen."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.patterns.scopes import children
from rdfkbc.extract.patterns.speakers import Attribution, Speakers

_QUOTATION = re.compile(
    r"""(?<![^\s(:])(?P<mark>["'])(?=\S)
        (?: (?<=[.!?])\s++(?P=mark)(?=\w)          # a new paragraph opens the quotation again
          | (?!(?P=mark)) .
          | (?<=\w)'(?=\w) | (?<=s)'(?=\ [a-z])    # an apostrophe
          | (?<![.!?\s])[ ]*\n                     # a line that was wrapped
        )*+ (?<=\S)(?P=mark)""",
    re.VERBOSE,
)
_CLAUSE_ENDS = ".,!?"
_FUTURE = frozenset({"will", "would", "'ll", "wo"})


class Quotations:
    """Of one document. `text` is blanked out, and `speakers` are those of a sentence, if it may have any."""

    def __init__(self, text: str, sentences: Sequence[Sentence], speakers: Callable[[int], Speakers | None]) -> None:
        self._text, self._sentences = text, sentences
        self._starts = [sentence.starts[0] for sentence in sentences]
        spans = (match.span() for match in _QUOTATION.finditer(text))
        # Other marks hold titles, and words that the writer would not have chosen.
        self._quotations = [span for span in spans if text[span[1] - 2] in _CLAUSE_ENDS or ". " in text[slice(*span)]]
        self._by_sentence: dict[int, Attribution] = {}
        speaker = ""
        for number in range(len(sentences)):
            if (own := speakers(number)) and (found := own.beside(self._is_quoted)):
                speaker = found.speaker or speaker  # the "she" of "she added" is who spoke last
                self._by_sentence[number] = found._replace(speaker=speaker)
        self._attributions = list(map(self._attribute, self._quotations))
        self._continued = self._continuations() if self._by_sentence else {}

    def of(self, one: Span, other: Span, sentence: int, *, is_reported: bool) -> Attribution | None:
        """Of what a sentence says of two mentions in it. If that `is_reported` there, only a pronoun says by whom."""
        if (number := self._quotation_at(one[0])) is None:
            return (self._by_sentence if is_reported else self._continued).get(sentence)
        return self._attributions[number] if number == self._quotation_at(other[0]) else None

    def _attribute(self, quotation: Span) -> Attribution | None:
        """By the sentence in which it opens or closes. Else, if it stands alone, the last speaker goes on."""
        start, end = quotation
        first, last = self._sentence_at(start + 1), self._sentence_at(end - 2)
        found = self._by_sentence.get(first) or self._by_sentence.get(last)
        if not found and start <= self._starts[first] and self._text[end - 2] != ",":
            found = self._by_sentence.get(first - 1)
        if found:
            self._by_sentence.setdefault(last, found._replace(closes=False))
        return found

    def _continuations(self) -> dict[int, Attribution]:
        """Indirect speech goes on in "The plant will close". After a quotation, that is mostly the writer's word."""
        found: dict[int, Attribution] = {}
        for number, sentence in enumerate(self._sentences):
            before = self._by_sentence.get(number - 1) or found.get(number - 1)
            is_open = before and before.closes and number not in self._by_sentence
            if before and is_open and self._is_same_line(number) and _is_future(sentence):
                found[number] = before
        return found

    def _is_same_line(self, number: int) -> bool:
        return "\n" not in self._text[self._sentences[number - 1].ends[-1] : self._starts[number]]

    def _is_quoted(self, place: int) -> bool:
        return self._quotation_at(place) is not None

    def _quotation_at(self, place: int) -> int | None:
        number = bisect_right(self._quotations, (place, len(self._text))) - 1
        return number if number >= 0 and place < self._quotations[number][1] else None

    def _sentence_at(self, place: int) -> int:
        return max(bisect_right(self._starts, place) - 1, 0)


def _is_future(sentence: Sentence) -> bool:
    root = next(index for index, head in enumerate(sentence.heads) if head == index)
    return any(sentence.words[each].lower() in _FUTURE for each in children(sentence, root))
