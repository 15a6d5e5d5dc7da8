"""Users' files as bytes, text and tables, compressed or not."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rdfkbc.errors import KbcError, Skip, fail

MAX_BYTES = 2**30
LINE_END = re.compile(r"\r\n?|\n")  # `splitlines` also breaks at separators that a text may hold

_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 50

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def kind_of(path: Path) -> str:
    """The extension that tells the content: `ttl` for `facts.TTL.gz`."""
    inner = path.with_suffix("") if path.suffix.lower() in _OPENERS else path
    return inner.suffix.lower().removeprefix(".")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream
    except FileNotFoundError as error:
        raise KbcError(f"{path}: no such file. Check the path.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise KbcError(f"{path}: cannot be read: {error}. Check that it is a whole, readable file.") from error


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of the old one only once it is whole, compressed if its name says so."""
    # A device or a pipe cannot be renamed over.
    target = path if path.exists() and not path.is_file() else path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}") if target.is_file() or not target.exists() else target
    try:
        with _OPENERS.get(path.suffix.lower(), open)(partial, "wb") as stream:
            yield stream
        if partial != target:
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise KbcError(f"{path}: cannot be written: {error.strerror or error}. Choose another place.") from error
    finally:
        if partial != target and partial.exists():
            partial.unlink()


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise KbcError(f"{path}: holds more than {MAX_BYTES:,} bytes. Split it.")
    return content


def read_text(path: Path) -> str:
    content = read_bytes(path)
    with suppress(UnicodeDecodeError):
        if b"\0" not in content:
            return content.decode("utf-8-sig")
    from bs4 import UnicodeDammit  # slow to import

    # It would log a warning for an empty text.
    if content in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    # It goes by the byte order mark and then by this order. Detectors that guess misread valid UTF-8.
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise KbcError(f"{path}: is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return text


def split_table(
    path: Path, content: str, required: Sequence[str], skip: Skip = fail
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not empty, with its line number, by lower-case column name.

    The header is the first row that has the required columns, and it tells the separator.
    """
    text = io.StringIO(content, newline="")
    fitting = (row for row in _top(text) if set(required) <= {cell.lower() for cell in row[2]})
    if not (found := next(fitting, None)):
        raise KbcError(f"{path}: no row near the top names the columns {', '.join(required)}. Add that header.")
    header_line, separator, header = found[0], found[1], [cell.lower() for cell in found[2]]
    for line, cells in _rows(text, separator):
        if line <= header_line:
            continue
        if cells is None:
            remedy = "Close it at the end of its cell, and double each quotation mark within."
            skip(KbcError(f"{path}, line {line}: a quotation mark is left open. {remedy}"))
        elif any(cells[len(header) :]):
            remedy = f"Put quotes around a cell that holds {separator!r}."
            skip(KbcError(f"{path}, line {line}: the row has more cells than the header. {remedy}"))
        elif any(cells) and [cell.lower() for cell in cells] != header:
            yield line, dict(zip(header, cells + [""] * len(header), strict=False))


def possible_headers(content: str) -> list[list[str]]:
    """The rows that `split_table` would try as the header, in their own letter case."""
    return [cells for _, _, cells in _top(io.StringIO(content, newline=""))]


def _top(text: io.StringIO) -> list[tuple[int, str, list[str]]]:
    """The first rows as each separator splits them, by line: a cell further down may look like a header too."""
    rows = [
        (line, separator, [cells[0].removeprefix("#").lstrip(), *cells[1:]])  # some write the header as a comment
        for separator in _SEPARATORS
        for line, cells in islice(_rows(text, separator), _MAX_TITLE_ROWS)
        if cells
    ]
    return sorted(rows, key=lambda row: row[0])


def _rows(text: io.StringIO, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's first line and its cells. A row with a stray quotation mark takes no other row with it."""
    csv.field_size_limit(MAX_BYTES)
    text.seek(0)
    line = 1
    rows = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        start, lines_before = text.tell(), rows.line_num
        try:
            cells: list[str] | None = next(rows)
            lines = rows.line_num - lines_before
        except StopIteration:
            return
        except csv.Error:
            text.seek(start)
            cells, lines = _loosely_split(text.readline().rstrip("\r\n"), separator), 1
        yield line, cells and [cell.strip() for cell in cells]
        line += lines


def _loosely_split(line: str, separator: str) -> list[str] | None:
    """Only quotation marks around a whole cell are dropped. `None` if one is left open, as only tabs allow."""
    mark = re.escape(separator)
    cells = re.findall(rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line + separator)
    if separator != "\t" and any(plain.lstrip().startswith('"') and plain.count('"') % 2 for _, plain in cells):
        return None
    return [plain or quoted.replace('""', '"') for quoted, plain in cells]
