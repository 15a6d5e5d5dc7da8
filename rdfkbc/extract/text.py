"""From a document's text to the segments that are parsed, so that layout makes no difference."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rdfkbc.documents.document import LIST_ITEM, Span

_LONGEST_SEGMENT = 1500
_WIDEST_WRAP = 160

# Odd spaces, control characters, halves of surrogate pairs, footnote marks such as [12], and stray tags.
_BLANK = re.compile(
    r"[^\S \n]|[\x00-\x08\x0e-\x1f\u200b\ufeff\ud800-\udfff]|(?<=[^\s\d(\[-])(?:\[\d{1,3}\])++(?![\w-])"
    r"|</?[a-z]+(?: [^<>\n]{0,200})?>"
)
_LONE_RETURN = re.compile(r"\r(?!\n)|(?<! )\f|[\u2028\u2029]")
_PARAGRAPH = re.compile(r"[^\n]*\S[^\n]*+(?:\n *+\S[^\n]*+)*+|[^\n]+")
# Only the certain ends. After a short or dotted word, which may be an abbreviation, the parser decides.
_SENTENCE_END = re.compile(
    r"\.(?:(?<=[^\W\d_]{5}.)|(?<=\b[a-z]{4}.)|(?<=\d{3}.)|(?<=[)\]\"”%].))[\"”)]?\s+(?=[\"“(]?([^\W\d_]))"
    r"|。\s*(?=\S)|•\s*(?=\S)"
)
_GAP = re.compile(r"(?<=\w-)(?P<hyphenated> *\n\s*)|\s+")


def blank_out(text: str) -> str:
    """The text at the same offsets, with plain spaces and newlines for all that is not to be read."""
    return _BLANK.sub(lambda match: " " * len(match[0]), _LONE_RETURN.sub("\n", text))


def unwrap(text: str) -> str:
    """Blanked-out text on one line with single spaces."""
    if "\n" not in text and "  " not in text:
        return text
    return _GAP.sub(lambda gap: "" if gap["hyphenated"] else " ", text)


def unwrapped_offsets(text: str, start: int) -> list[int]:
    """For each character of `unwrap(text)`, where it stands in the document in which `text` begins at `start`."""
    offsets: list[int] = []
    position = start
    for gap in _GAP.finditer(text):
        offsets += range(position, start + gap.start() + (not gap["hyphenated"]))
        position = start + gap.end()
    return offsets + list(range(position, start + len(text)))


def segments(text: str) -> Iterator[Span]:
    """Stretches of blanked-out text that no sentence crosses. Most are one sentence."""
    for paragraph in _PARAGRAPH.finditer(text):
        for start, end in pairwise([paragraph.start(), *_line_breaks(paragraph), paragraph.end()]):
            ends = _SENTENCE_END.finditer(text, start, end)
            cuts = [match.end() for match in ends if not (match[1] or "").islower()]
            for first, last in pairwise([start, *cuts, end]):
                yield from _bounded(text, first, last)


def _line_breaks(paragraph: re.Match[str]) -> Iterator[int]:
    """The newlines that an author meant, as after a heading, and not those that wrap a full line."""
    lines = paragraph[0].split("\n")
    width = max(len(line.rstrip()) for line in lines)
    position = paragraph.start()
    for line, following in pairwise(lines):
        position += len(line) + 1
        last, first = line.rsplit(None, 1)[-1], following.split(None, 1)[0]
        is_full = width <= _WIDEST_WRAP and len(line.rstrip()) + 1 + len(first) > 0.75 * width
        runs_on = first[0].islower() or last[-1] in ",-" or (len(last) <= 3 and last.isalpha() and last.islower())
        if line.startswith("#") or (LIST_ITEM.match(following.lstrip()) and not runs_on) or not (is_full or runs_on):
            yield position


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    """Trims a segment, and cuts an endless one, because the work on a sentence grows faster than its length."""
    while start < end:
        stop = min(end, start + _LONGEST_SEGMENT)
        if stop < end:
            cuts = (text.rfind(mark, start + _LONGEST_SEGMENT // 2, stop) + 1 for mark in (". ", "; ", ", ", " ", "\n"))
            stop = next(filter(None, cuts), stop)
        piece = text[start:stop]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(stripped)
        start = stop
