"""From a document's text to the segments that are parsed, so that layout and typography make no difference."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from rdfkbc.documents.document import LIST_ITEM, Span
from rdfkbc.documents.pipe_tables import passages
from rdfkbc.documents.typography import SUPERSCRIPT_DIGITS, is_one_word

LONG_LIST = 7
"""Names in a row. Fewer are parsed well, and may be an address or a name with its titles."""

_LONGEST_SEGMENT = 1500
_WIDEST_WRAP = 160

_PLAIN = {
    **dict.fromkeys(map(ord, "\u2018\u2019\u201a\u201b\u2032\u2039\u203a\u02bc\u00b4`\uff07\x91\x92"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb\uff02\x93\x94"), '"'),
    **dict.fromkeys(map(ord, "\u2010\u2011\ufe63\uff0d"), "-"),
    **{ord(wide): unicodedata.normalize("NFKC", wide) for wide in map(chr, range(0xFF10, 0xFF5B)) if wide.isalnum()},
}
"""Apostrophes, quotation marks, hyphens and full-width letters, as a typewriter has them."""
_FANCY = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
# Raised digits are a footnote mark in brackets, or after a word, a year or punctuation. They are a power after a unit
# or a short number.
_FOOTNOTE = re.compile(
    rf"[{SUPERSCRIPT_DIGITS}](?:(?<=[^\W\d{SUPERSCRIPT_DIGITS}]{{3}}.)|(?<=\d{{3}}.)|(?<=[.,;:!?)\"'].))"
    rf"(?:[,⁻]?[{SUPERSCRIPT_DIGITS}])*|\[[{SUPERSCRIPT_DIGITS}]+\]"
)
# Odd spaces, colour codes, control characters, halves of surrogate pairs, footnote marks such as [12], and stray tags.
_BLANK = re.compile(
    r"[^\S \n]|\x1b\[[\d;]*m|(?<!\w)[\xad\u2060]+|[\x00-\x08\x0e-\x1f\u200b\ufeff\ud800-\udfff]"
    r"|(?<=[^\s\d(\[-])(?:\[\d{1,3}\])++(?![\w-])|</?[a-z]+(?: [^<>\n]{0,200})?>"
)
# Markup in a plain text, as scrapers and chat exports leave it: what is struck out, and the stars of emphasis.
_MARKUP = re.compile(
    r"<(del|s|strike)(?: [^<>\n]{0,200})?>(?:(?!<\1).){0,5000}?</\1>|~~[^\s~][^~\n]*+~~"
    r"|\*(?<![^\s(\"'].)\*{0,2}(?=\w)|\*(?<=[\w.,:!?)\"'].)\*{0,2}(?![\w*])"
)
_LONE_RETURN = re.compile(r"\r(?!\n)|(?<! )\f|[\u2028\u2029]")
_PARAGRAPH = re.compile(r"[^\n]*\S[^\n]*+(?:\n *+\S[^\n]*+)*+|[^\n]+")
# Only the certain ends. After a short or dotted word, which may be an abbreviation, the parser decides.
_SENTENCE_END = re.compile(
    r"\.(?:(?<=[^\W\d_]{5}.)|(?<=\b[a-z]{4}.)|(?<=\d{3}.)|(?<=[)\]\"%].))[\"')]?\s+(?=[\"'(]?([^\W\d_]))"
    r"|。\s*(?=\S)|•\s*(?=\S)"
)
# "LEEDS, England (AP) -", "(CNN) --". The parser would take the place or the agency for a part of the subject.
_DATELINE = re.compile(
    r"(?=[A-Z(])(?:[A-Z][A-Z.' ]{3,30}(?:, [A-Z][\w. ]{1,20}){0,3})?(?:\s*(?:--\s*)?\([A-Z][\w /]{1,20}\))?"
    r"(?:\s*(?:--|\N{EM DASH})\s*|\s+[-\N{EN DASH}]\s+)(?=[\"A-Z])"
)
_ESCAPED_APOSTROPHE = "&(?:#0?39|#8217|#x27|#x2019|apos|rsquo);|â€™"  # as scrapers leave it
_SET = re.compile(
    r"\b(?P<left>\w+)- *\n\s*(?=(?P<right>\w*))|(?P<soft>\xad(?: *\n\s*)?|\u2060|\\(?=\|))"
    r"|(?P<ligature>[\ufb00-\ufb06])|\s+"
    rf"|(?P<apostrophe>{_ESCAPED_APOSTROPHE})"
)
_MAY_BE_SET = re.compile(r"[\n\xad\u2060\ufb00-\ufb06&€\\]|  ")


def blank_out(text: str) -> str:
    """The text at the same offsets, in plain typography, with spaces and newlines for all that is not to be read."""
    text = _FANCY.sub(lambda match: _PLAIN[ord(match[0])], _LONE_RETURN.sub("\n", text))
    return _BLANK.sub(_spaces, _FOOTNOTE.sub(_spaces, _MARKUP.sub(_spaces, text)))


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def unwrap(text: str) -> str:
    """Blanked-out text on one line with single spaces, whole words and no ligatures."""
    return _SET.sub(_unset, text) if _MAY_BE_SET.search(text) else text


def _unset(match: re.Match[str]) -> str:
    if left := match["left"]:
        return unwrap(left) + ("" if is_one_word(unwrap(left), unwrap(match["right"])) else "-")
    if match["ligature"]:
        return unicodedata.normalize("NFKC", match[0])
    return "" if match["soft"] else "'" if match["apostrophe"] else " "


def unwrapped_offsets(text: str, start: int) -> list[int]:
    """For each character of `unwrap(text)`, where it stands in the document in which `text` begins at `start`."""
    offsets: list[int] = []
    position = start
    for match in _SET.finditer(text):
        offsets += range(position, first := start + match.start())
        if left := match["left"]:
            offsets += unwrapped_offsets(left, first) + [first + len(left)] * _unset(match).endswith("-")
        else:
            offsets += [first] * len(_unset(match))
        position = start + match.end()
    return offsets + list(range(position, start + len(text)))


def segments(text: str) -> Iterator[Span]:
    """Stretches of blanked-out text that no sentence crosses. Most are one sentence."""
    for paragraph in (each for passage in passages(text) for each in _PARAGRAPH.finditer(text, *passage)):
        for start, end in pairwise([paragraph.start(), *_line_breaks(paragraph), paragraph.end()]):
            ends = _SENTENCE_END.finditer(text, start, end)
            cuts = [match.end() for match in ends if not (match[1] or "").islower()]
            datelines = [match.end() for cut in (start, *cuts) if (match := _DATELINE.match(text, cut, end))]
            for first, last in pairwise(sorted([start, *cuts, *datelines, end])):
                yield from _bounded(text, first, last)


def is_cut(span: Span, last_word: str) -> bool:
    """Whether a sentence is a piece of one that `segments` cut for its length, and so goes on in the next."""
    return span[1] - span[0] >= _LONGEST_SEGMENT // 2 and (last_word in ",;" or last_word.isalnum())


def _line_breaks(paragraph: re.Match[str]) -> Iterator[int]:
    """The newlines that an author meant, as after a heading, and not those that wrap a full line."""
    lines = paragraph[0].split("\n")
    width = max(len(line.rstrip()) for line in lines)
    position = paragraph.start()
    for line, following in pairwise(lines):
        position += len(line) + 1
        last, first = line.rsplit(None, 1)[-1], following.split(None, 1)[0]
        is_full = width <= _WIDEST_WRAP and len(line.rstrip()) + 1 + len(first) > 0.75 * width
        runs_on = first[0].islower() or last[-1] in ",-\xad" or (len(last) <= 3 and last.isalpha() and last.islower())
        if line.startswith("#") or (LIST_ITEM.match(following.lstrip()) and not runs_on) or not (is_full or runs_on):
            yield position


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    """Trims a segment, and cuts an endless one, because the work on a sentence grows faster than its length."""
    while start < end:
        stop = end
        if end - start > _LONGEST_SEGMENT:
            stop = min(start + _LONGEST_SEGMENT, end - _LONGEST_SEGMENT // 4)  # a few words alone are misread
            cuts = (text.rfind(mark, start + _LONGEST_SEGMENT // 2, stop) + 1 for mark in (". ", "; ", ", ", " ", "\n"))
            stop = next(filter(None, cuts), stop)
        piece = text[start:stop]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(stripped)
        start = stop
