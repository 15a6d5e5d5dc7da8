"""Users' files as bytes and text, compressed or not."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from rdfkbc.errors import KbcError

MAX_TEXT_BYTES = 2**30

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


def read_text(path: Path) -> str:
    with open_bytes(path) as stream:
        content = stream.read(MAX_TEXT_BYTES + 1)
    if len(content) > MAX_TEXT_BYTES:
        raise KbcError(f"{path}: holds more than {MAX_TEXT_BYTES:,} bytes of text. Split it.")
    # Left to choose among all code pages, the detector misreads short Western texts.
    match = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise KbcError(f"{path}: is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)
