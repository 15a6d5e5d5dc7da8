"""A PDF's running text: wrapped lines joined, split words mended, and without the pages' headers and footers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from ctypes import c_double
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from rdfkbc.documents.document import LIST_ITEM, PAGE_END, Document
from rdfkbc.documents.typography import is_one_word, raised
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import read_bytes

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_PAGE_NUMBER = re.compile(r"\A\s*\d{1,4} *\n|\n *\d{1,4}\s*\Z")
# PDFium joins a word that a line end splits, and leaves one of these in place of the hyphen.
_SPLIT_WORD = re.compile(r"\b(\w+)[\x02\ufffe]\s*(\w+)")
# PDFium may part a superscript from its word by a space or a line end.
_MAY_BE_RAISED = re.compile(r"(?<=\S)(\s{0,2})([-\N{MINUS SIGN}\d])")
_GONE = "\uffff"
_RAISED = 0.15
"""How far a superscript stands above the line at least, as a share of the type's size."""
_MARGIN = 0.12
_SCAN, _STAMP = 0.8, 200
"""A page is a scan if an image covers this share of it, and it has no more characters than a stamp or a header."""
_OTHER_SIZE, _GAP, _SHORT = 1.12, 1.35, 0.6
"""Ratios: of two type sizes, of a step down to the usual one, and of a line's length to the usual one."""


class _Line(NamedTuple):
    text: str
    size: float
    first_height: float
    last_height: float
    """Of its first and last letters, as shares of the page. They differ if PDFium has joined two lines."""


def read_pdf(name: str, skip: Skip) -> Document:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(read_bytes(Path(name))) as pdf:
            pages = _without_running_heads([list(_blocks(list(_lines(page)))) for page in pdf])
            scans = [str(number + 1) for number, blocks in enumerate(pages) if _is_scan(pdf[number], blocks)]
    except pypdfium2.PdfiumError as error:
        raise KbcError(f"{name}: {error} Save it again as a whole PDF without a password.") from error
    if not any(pages):
        raise KbcError(f"{name}: has no text, and is probably a scan. Run OCR on it first, for example with ocrmypdf.")
    if scans:
        which = f"page{'s' * (len(scans) > 1)} {', '.join(scans)}"
        skip(KbcError(f"{name}, {which}: only an image, probably a scan. Run `ocrmypdf --redo-ocr` on the file."))
    text = "".join(_text_of(page, following) + PAGE_END for page, following in pairwise([*pages, []]))
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mended(split: re.Match[str]) -> str:
        hyphenated = f"{split[1]}-{split[2]}"
        return (
            split[1] + split[2]
            if is_one_word(split[1], split[2]) and hyphenated.lower() not in compounds
            else hyphenated
        )

    return Document(name, _SPLIT_WORD.sub(mended, text))


def _is_scan(page: Any, blocks: list[list[_Line]]) -> bool:
    from pypdfium2 import raw

    if (characters := sum(len(line.text) for block in blocks for line in block)) > _STAMP:
        return False
    bounds = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(bounds) and (not characters or area >= _SCAN * page.get_width() * page.get_height())


def _lines(page: Any) -> Iterator[_Line]:
    from pypdfium2 import raw

    letters, page_height = page.get_textpage(), page.get_height() or 1
    text = letters.get_text_range().replace(PAGE_END, " ").replace(_GONE, " ")
    places = [0, *accumulate(1 + (letter > "\uffff") for letter in text)]  # PDFium counts in UTF-16

    def measure(place: int) -> tuple[float, float]:
        if (index := raw.FPDFText_GetCharIndexFromTextIndex(letters, places[place])) < 0:
            return 0, 0
        raw.FPDFText_GetCharOrigin(letters, index, c_double(), baseline := c_double())
        _, bottom, _, top = letters.get_charbox(index, loose=True)
        return baseline.value / page_height, (top - bottom) / page_height

    text = _with_superscripts(text, measure)
    for line in _LINE.finditer(text):
        visible = [place for place in range(*line.span()) if not text[place].isspace() and text[place] != _GONE]
        heights, sizes = zip(*map(measure, [*visible[:: len(visible) // 5 + 1], visible[-1]]), strict=True)
        yield _Line(line[0].replace(_GONE, ""), median(sizes) or 1, heights[0], heights[-1])


def _with_superscripts(text: str, measure: Callable[[int], tuple[float, float]]) -> str:
    """At the same offsets. A superscript is smaller than the letter before it, and stands within its upper part."""
    letters, base = list(text), 0
    for match in _MAY_BE_RAISED.finditer(text):
        before = match.start() - 1
        last = before - (text[before] == ",")
        base = before if letters[last] == text[last] else base  # the first of several raised digits has the measure
        (baseline, size), (height, own_size) = measure(base), measure(match.start(2))
        if _OTHER_SIZE * own_size < size and _RAISED * size < height - baseline < size:
            letters[match.start() : match.end()] = _GONE * len(match[1]) + raised(match[2])
    return "".join(letters)


def _blocks(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Lines in one size of type with no gap between them. A step up begins a new column, and is no gap."""
    steps = [(line.last_height - following.first_height) / line.size for line, following in pairwise(lines)]
    usual = median([step for step in steps if step > 0] or [0])
    start = 0
    for stop, step in enumerate([*steps, 0][: len(lines)], start=1):
        if stop == len(lines) or step > _GAP * usual or not _same_size(lines[stop - 1], lines[stop]):
            yield lines[start:stop]
            start = stop


def _same_size(one: _Line, other: _Line) -> bool:
    return max(one.size, other.size) <= _OTHER_SIZE * min(one.size, other.size)


def _without_running_heads(pages: list[list[list[_Line]]]) -> list[list[list[_Line]]]:
    """They stand apart at the top or bottom of many pages, and differ only in their numbers."""

    def key(block: list[_Line]) -> str | None:
        is_outer = len(block) <= 2 and all(not _MARGIN < line.first_height < 1 - _MARGIN for line in block)
        return re.sub(r"\d+", "0", " ".join(line.text for line in block)) if is_outer else None

    counts = Counter(each for page in pages if len(page) > 1 for each in set(map(key, page)))
    heads = {each for each, count in counts.items() if each and count >= max(2, len(pages) / 3)}
    return [[block for block in page if key(block) not in heads] for page in pages]


def _text_of(page: list[list[_Line]], following: list[list[_Line]]) -> str:
    """It ends in a space if its last sentence runs on to the following page."""
    text = _PAGE_NUMBER.sub("", "\n\n".join(map(_joined, page))).strip()
    runs_on = text and following and text[-1] not in ".!?:" and _same_size(page[-1][-1], following[0][0])
    return f"{text} " if runs_on else text


def _joined(block: list[_Line]) -> str:
    full = _SHORT * median(len(line.text) for line in block)
    parts = [block[0].text]
    for line, following in pairwise(each.text for each in block):
        is_figures = not any(map(str.isalpha, following)) and following[-1] not in ".,;"  # "1950." ends a sentence
        is_meant = len(line) < full or LIST_ITEM.match(following) or is_figures
        parts += "\n" if is_meant and not following[0].islower() else " ", following
    return "".join(parts)
