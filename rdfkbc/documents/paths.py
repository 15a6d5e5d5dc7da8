"""Files and folders in, documents out."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from rdfkbc.documents.document import Document
from rdfkbc.documents.records import from_record
from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, read_text

Skip = Callable[[KbcError], None]


def _fail(problem: KbcError) -> None:
    raise problem


def read_documents(paths: Iterable[str | os.PathLike[str]], skip: Skip = _fail) -> Iterator[Document]:
    """A broken file or row goes to `skip`, and reading goes on. A missing path is an error before any is read."""
    for name in [name for path in paths for name in _files(os.fspath(path))]:
        try:
            reader = _READERS.get(kind_of(Path(name)))
            if reader is None:
                raise KbcError(f"{name}: this kind of file is not read. Save it as plain text (.txt) or JSON Lines.")
            yield from reader(name, skip)
        except KbcError as problem:
            skip(problem)


def _files(given: str) -> list[str]:
    """Names stay spelled as they were given, because they are the documents' ids."""
    root = Path(given)
    if not root.exists():
        raise KbcError(f"{given}: no such file or folder. Check the path.")
    if not root.is_dir():
        return [given]
    inside = sorted(path.relative_to(root) for path in root.rglob("*") if path.is_file())
    visible = (path for path in inside if not any(part.startswith(".") for part in path.parts))
    return [f"{given.rstrip('/')}/{path.as_posix()}" for path in visible]


def _read_plain(name: str, skip: Skip) -> Iterator[Document]:
    yield Document(name, read_text(Path(name)))


def _read_json_lines(name: str, skip: Skip) -> Iterator[Document]:
    # Not `splitlines`, which also breaks at separators that a JSON string may hold.
    for number, line in enumerate(read_text(Path(name)).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            yield from_record(json.loads(line, strict=False))
        except json.JSONDecodeError as error:
            skip(KbcError(f"{name}, line {number}, column {error.colno}: {error.msg}. Write one JSON object a line."))
        except (ValueError, RecursionError) as error:
            skip(KbcError(f"{name}, line {number}: {error}."))


_READERS: dict[str, Callable[[str, Skip], Iterator[Document]]] = {
    **dict.fromkeys(("", "txt", "text", "md"), _read_plain),
    **dict.fromkeys(("jsonl", "ndjson"), _read_json_lines),
}
