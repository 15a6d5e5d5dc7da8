"""CoNLL files: a word on each line with its tag, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rdfkbc.documents.document import CompleteRegion, Document, LabelledMention, tag_term
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import LINE_END

_NEW_DOCUMENT = re.compile(r"\s*(-DOCSTART-|# ?newdoc\b)")
_COMMENT = re.compile(r"#\s*[\w.]+\s*=|#\s.*\s.*\s.*\s.*\s|#\s+id\s")
_PREFIXED = re.compile(r"([BIESLUM])[-_](.+)")
_QUOTED = re.compile(r'"(?:[^"]|"")+"')
_OUTSIDE = ("O", "o", "0")
_HEADINGS = {"word", "words", "token", "tokens", "form", "text"}
_SAMPLE = 100_000


class _Row(NamedTuple):
    line: int
    cells: list[str]
    """Empty between sentences."""
    opens_document: bool


def is_conll(text: str) -> bool:
    """Whether nearly all of the first lines have the same few columns, of which one holds tags."""
    rows = [row.cells for row in _rows(text[:_SAMPLE]) if row.cells]
    usual = _usual(rows)
    if len(usual) < max(2, 0.8 * len(rows)) or (column := _tag_column(usual)) is None:
        return False
    # A table of numbers has no such tags, and one of documents has sentences in its cells.
    tagged = (cells for cells in usual if cells[column] == "O" or _PREFIXED.fullmatch(cells[column]))
    return sum(" " not in "".join(cells) for cells in tagged) > len(usual) / 3


def read_conll(name: str, text: str, skip: Skip) -> Iterator[Document]:
    """Each -DOCSTART- begins a document. The labels are complete for all the tags that the file uses."""
    rows = list(_rows(text))
    usual = _usual([row.cells for row in rows if row.cells])
    if (tag := _tag_column(usual)) is None:
        raise KbcError(f"{name}: no column holds tags such as O and B-PER. Write a word and its tag on each line.")
    others = [column for column in range(len(usual[0])) if column != tag]
    word = min(others, key=lambda column: all(cells[column].isdigit() for cells in usual))
    documents: list[list[list[tuple[str, str]]]] = [[]]
    for is_sentence, group in groupby(rows, lambda row: bool(row.cells)):
        lines = list(group)
        if not is_sentence:
            documents += [[]] * any(row.opens_document for row in lines)
        elif broken := [row for row in lines if len(row.cells) != len(usual[0])]:
            remedy = "Give it a word and a tag; its sentence is left out."
            skip(KbcError(f"{name}, line {broken[0].line}: does not have {len(usual[0])} columns. {remedy}"))
        else:
            documents[-1].append([(row.cells[word], row.cells[tag]) for row in lines])
    built = [_text_and_mentions(sentences) for sentences in documents if sentences]
    classes = tuple(sorted({mention.class_ or "" for _, mentions in built for mention in mentions}))
    for number, (content, mentions) in enumerate(built, start=1):
        complete = (CompleteRegion((0, len(content)), classes),) if classes else ()
        yield Document(f"{name}#{number}" if len(built) > 1 else name, content, mentions=mentions, complete=complete)


def _rows(text: str) -> Iterator[_Row]:
    """Without comments and headings."""
    is_within = False
    for number, line in enumerate(LINE_END.split(text), start=1):
        opens = bool(_NEW_DOCUMENT.match(line))
        cells = [] if opens else _cells(line.strip())
        is_heading = number == 1 and any(cell.lower() in _HEADINGS for cell in cells) and not any(map(_is_tag, cells))
        is_comment = line.startswith("#") and not is_within and (_COMMENT.match(line) or not any(map(_is_tag, cells)))
        if opens or not (is_heading or is_comment):
            is_within = bool(cells)
            yield _Row(number, cells, opens)


def _cells(line: str) -> list[str]:
    """Spreadsheets save commas or semicolons between them, and quotation marks around some."""
    if "\t" in line or " " in line or not (marks := re.findall("[,;]", line)):
        cells = line.split("\t" if "\t" in line else " ")
    else:
        cells = re.findall(rf'"(?:[^"]|"")+"|[^{marks[-1]}]+', line)
    return [
        cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in map(str.strip, cells) if cell
    ]


def _is_tag(cell: str) -> bool:
    return cell in _OUTSIDE or bool(_PREFIXED.fullmatch(cell))


def _usual(rows: list[list[str]]) -> list[list[str]]:
    """Those with the commonest number of columns."""
    widths = Counter(map(len, rows))
    width = max(widths, key=widths.__getitem__, default=0)
    return [cells for cells in rows if len(cells) == width]


def _tag_column(rows: list[list[str]]) -> int | None:
    """The last that holds tags, unless it only repeats the classes of the one before, for nested mentions."""
    classes = {}
    for column in range(len(rows[0]) if rows and rows[0][1:] else 0):
        tags = [cells[column] for cells in rows]
        if sum(map(_is_tag, tags)) > len(tags) / 3:
            classes[column] = {_parts(tag)[1] for tag in tags}
    inner = {column for column in classes if classes[column] <= classes.get(column - 1, set())}
    return max(classes.keys() - inner, default=None)


def _parts(tag: str) -> tuple[str, str]:
    """A plain tag goes on with a mention of its class, as I does."""
    if match := _PREFIXED.fullmatch(tag):
        return match[1], match[2]
    if tag in ("B", "I"):
        return tag, "Entity"
    return "I", "" if tag in (*_OUTSIDE, "_", "-") else tag


def _text_and_mentions(sentences: list[list[tuple[str, str]]]) -> tuple[str, tuple[LabelledMention, ...]]:
    mentions: list[LabelledMention] = []
    start = 0
    for sentence in sentences:
        open_class = ""
        for word, tag in sentence:
            prefix, class_ = _parts(tag)
            if class_:
                first = mentions.pop().span[0] if class_ == open_class and prefix not in "BSU" else start
                mentions.append(LabelledMention((first, start + len(word)), tag_term(class_), None))
            open_class = "" if prefix in "ELSU" else class_
            start += len(word) + 1
        start += 1
    return "\n\n".join(" ".join(word for word, _ in sentence) for sentence in sentences), tuple(mentions)
