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
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from rdfkbc.errors import KbcError, Skip, fail

MAX_BYTES = 2**30
"""Of a file that is read whole."""
MAX_DEPTH = 200
"""Of the elements in a document's markup, and of what RDF nests."""
FENCE = re.compile(r"```+ *\w* *")
"""Around a table or JSON that was copied from a chat or from Markdown."""
_FENCED = re.compile(rf"\s*{FENCE.pattern}[\r\n](.*)```\s*", re.DOTALL)
LINE_END = re.compile(r"\r\n?|\n")  # `splitlines` also breaks at separators that a text may hold

_ANY_RATIO_BYTES, _MAX_RATIO = 2**26, 200
"""Text packs to a fifth and RDF to a thirtieth, so a large file that shrank far more was made to fill the memory."""
_STRAY_ZEROS = 0.02
"""Exports leave a few zero bytes. UTF-16 and binary files have far more than this share."""
_STRAY_BYTES = "rdfkbc-stray-bytes"
_RARE = ("mac-cyrillic", "mac-greek", "mac-iceland", "mac-latin2", "mac-turkish")
"""With these, or the code pages of DOS, far more short Western texts are misread than others read."""
_PRIORS: dict[str | None, float] = {"MacRoman": -0.02}
"""A few accents in English text fit it and Windows-1252 nearly alike, and that is by far the commoner."""
_LINE = re.compile(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n")
_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}+[^\x00-\x7f]\w{0,20}")
_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 50

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def kind_of(path: Path) -> str:
    """The extension that tells the content: `ttl` for `facts.TTL.gz`."""
    inner = path.with_suffix("") if path.suffix.lower() in _OPENERS else path
    return inner.suffix.lower().removeprefix(".")


def check_unpacking(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(_ANY_RATIO_BYTES, _MAX_RATIO * packed):
        raise KbcError(
            f"{path}: unpacks to more than {_ANY_RATIO_BYTES >> 20} MiB and {_MAX_RATIO} times its size, as a"
            " compression bomb does. If it is none, unpack it yourself."
        )


class _Unpacking(io.RawIOBase):
    """Stops a compression bomb as soon as it shows."""

    def __init__(self, path: Path, packed: IO[bytes], unpacked: io.BufferedIOBase) -> None:
        self._path, self._packed, self._unpacked = path, packed, unpacked

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._unpacked.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        count = self._unpacked.readinto(memoryview(buffer)[: 2**20])
        check_unpacking(self._path, self._packed.tell(), self._unpacked.tell())
        return count


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            if opener := _OPENERS.get(path.suffix.lower()):
                with opener(file, "rb") as stream:
                    yield io.BufferedReader(_Unpacking(path, file, stream), 2**16)
            else:
                yield file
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
        content = io.BytesIO()
        while content.write(stream.read(2**20)):
            if content.tell() > MAX_BYTES:
                raise KbcError(f"{path}: holds more than {MAX_BYTES:,} bytes. Split it.")
    return content.getvalue()


@dataclass
class Decoding:
    encoding: str | None = None
    """Of the files that are not UTF-8, if the user has named it."""
    guesses: dict[Path, str] = field(default_factory=dict)
    """What to tell the user about each file whose encoding had to be guessed."""


_decoding: ContextVar[Decoding] = ContextVar("decoding")


def current_decoding() -> Decoding:
    return _decoding.get(Decoding())


@contextmanager
def decoding(encoding: str | None) -> Iterator[Decoding]:
    """Holds for every `read_text` within the block, whichever reader calls it."""
    try:
        b" ".decode(encoding or "utf-8", "ignore")
    except (LookupError, ValueError):
        raise KbcError(f"There is no encoding {encoding!r}. Try one such as cp1250, mac-roman or gbk.") from None
    token = _decoding.set(current := Decoding(encoding))
    try:
        yield current
    finally:
        _decoding.reset(token)


def read_text(path: Path) -> str:
    content, current = read_bytes(path), current_decoding()
    with suppress(UnicodeDecodeError):
        if content.count(0) <= _STRAY_ZEROS * len(content):
            return content.decode("utf-8-sig")
    encoding = current.encoding or _detected(content)
    try:
        text = content.decode(encoding, "strict" if current.encoding else _STRAY_BYTES).removeprefix("\ufeff")
    except UnicodeError as error:
        raise KbcError(f"{path}: is not {encoding}: {error}. Name its encoding with --encoding.") from error
    if text.count("\0") > _STRAY_ZEROS * len(text):
        raise KbcError(f"{path}: is not text. If it is, save it as UTF-8, or name its encoding with --encoding.")
    if not current.encoding and not encoding.lower().startswith(("utf-16", "utf-32")):
        words = ", ".join(dict.fromkeys(match[0] for match in islice(_BEYOND_ASCII.finditer(text), 3)))
        cause = (
            "has stray bytes among its UTF-8" if encoding == "utf-8" else f"is not UTF-8, and seems to be {encoding}"
        )
        current.guesses[path] = (
            f"{path}: {cause}. It reads: {words}. If that is wrong, name its encoding with --encoding."
        )
    return text


def _detected(content: bytes) -> str:
    import chardet

    # chardet rules out UTF-8 for a single stray byte, though other encodings hardly ever give valid sequences.
    valid = content.decode(errors="ignore")
    if b"\0" not in content and len(valid) - len(valid.encode("ascii", "ignore")) >= len(content) - len(valid.encode()):
        return "utf-8"
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    guesses = chardet.detect_all(
        content, encoding_era=eras, exclude_encodings=_RARE, max_bytes=len(content), prefer_superset=True
    )
    return max(guesses, key=lambda each: each["confidence"] + _PRIORS.get(each["encoding"], 0))["encoding"] or "latin-1"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Stray bytes are mostly quotation marks that were pasted in, and the one in "didn't" must stay one."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def split_table(
    path: Path, content: str, required: Sequence[str], skip: Skip = fail
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not empty, with its line number, by lower-case column name.

    The header is the first row that has the required columns, and it tells the separator.
    """
    fitting = (row for row in _top(content) if set(required) <= {cell.lower() for cell in row[2]})
    if not (found := next(fitting, None)):
        raise KbcError(f"{path}: no row near the top names the columns {', '.join(required)}. Add that header.")
    header_line, separator, header = found[0], found[1], [cell.lower() for cell in found[2]]
    if repeated := [column for column in required if column and header.count(column) > 1]:
        raise KbcError(f"{path}, line {header_line}: two columns are called {repeated[0]}. Rename or delete one.")
    is_fenced = is_outside = False
    padding = [""] * len(header)
    for line, cells in _rows(content, separator):
        if cells and "`" in cells[0] and FENCE.fullmatch(cells[0]) and not any(cells[1:]):
            is_fenced = not is_fenced
            is_outside = not is_fenced and line > header_line  # a chat goes on after its table
        elif line <= header_line or is_outside:
            continue
        elif cells is None:
            remedy = "Close it at the end of its cell, and double each quotation mark within."
            skip(KbcError(f"{path}, line {line}: a quotation mark is left open. {remedy}"))
        elif any(cells[len(header) :]):
            remedy = f"Put quotes around a cell that holds {separator!r}."
            skip(KbcError(f"{path}, line {line}: the row has more cells than the header. {remedy}"))
        elif any(cells) and (cells[0].lower() != header[0] or list(map(str.lower, cells)) != header):
            yield line, dict(zip(header, cells + padding, strict=False))


def unfenced(text: str) -> str:
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def possible_headers(content: str) -> list[list[str]]:
    """The rows that `split_table` would try as the header, in their own letter case."""
    return [cells for _, _, cells in _top(content)]


def _top(text: str) -> list[tuple[int, str, list[str]]]:
    """The first rows as each separator splits them, by line: a cell further down may look like a header too."""
    rows = [
        (line, separator, [cells[0].removeprefix("#").lstrip(), *cells[1:]])  # some write the header as a comment
        for separator in _SEPARATORS
        for line, cells in islice(_rows(text, separator), _MAX_TITLE_ROWS)
        if cells
    ]
    return sorted(rows, key=lambda row: row[0])


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's first line and its cells. A row with a stray quotation mark takes no other row with it."""
    csv.field_size_limit(MAX_BYTES)
    line, position = 1, 0
    while True:
        lines = map(itemgetter(0), _LINE.finditer(text, position))
        rows, done = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 0
        try:
            for cells in rows:
                yield line + done, list(map(str.strip, cells))
                done = rows.line_num
            return
        except csv.Error:
            broken = next(islice(_LINE.finditer(text, position), done, None))
        loose = _loosely_split(broken[0].rstrip("\r\n"), separator)
        yield line + done, loose and list(map(str.strip, loose))
        line, position = line + done + 1, broken.end()


def _loosely_split(line: str, separator: str) -> list[str] | None:
    """Only quotation marks around a whole cell are dropped. `None` if one is left open, as only tabs allow."""
    mark = re.escape(separator)
    cells = re.findall(rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line + separator)
    if separator != "\t" and any(plain.lstrip().startswith('"') and plain.count('"') % 2 for _, plain in cells):
        return None
    return [plain or quoted.replace('""', '"') for quoted, plain in cells]
