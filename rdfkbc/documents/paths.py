"""Files and folders in, documents out."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from rdfkbc.documents.articles import Article, Entry, Withdrawal, document_of
from rdfkbc.documents.conll import is_conll, read_conll
from rdfkbc.documents.document import Document
from rdfkbc.documents.layouts import CONVERTERS, Conversion, convert
from rdfkbc.documents.pubmed import is_pubmed_text, read_pubmed_text
from rdfkbc.documents.pubtator import PUBTATOR_START, read_pubtator
from rdfkbc.documents.rows import Columns, read_json, read_json_lines, read_rows
from rdfkbc.documents.xml_files import read_xml
from rdfkbc.errors import KbcError, Skip, fail
from rdfkbc.files import current_decoding, decoding, kind_of, read_text
from rdfkbc.progress import Progress, silent
from rdfkbc.workers import Failure, WorkerPool, Workers

MAX_CHARACTERS = 20_000_000
CONVERSION_SECONDS = 300

_MOST_UNKNOWN_BYTES = 2**26
_JSON_ARRAY = re.compile(r"\s*\[\s*\{")
_USUAL_COLUMNS = Columns()


def read_documents(
    paths: Iterable[str | os.PathLike[str]],
    skip: Skip = fail,
    *,
    columns: Columns = _USUAL_COLUMNS,
    processes: int = 1,
    progress: Progress = silent,
) -> Iterator[Document]:
    """A broken file or row goes to `skip`, and reading goes on. A missing path is an error before any is read."""
    for _, entry in read_entries(list_files(paths), columns, processes, progress):
        if isinstance(entry, KbcError):
            skip(entry)
        elif not isinstance(entry, Withdrawal):
            yield document_of(entry)


def read_entries(
    names: list[str], columns: Columns, processes: int, progress: Progress
) -> Iterator[tuple[str, Entry | KbcError]]:
    """What each file holds, and what is wrong with it."""
    with closing(Workers(partial(_converter, current_decoding().encoding), WorkerPool(processes))) as workers:
        converting = {n: workers.submit([n], CONVERSION_SECONDS) for n in names if kind_of(Path(n)) in CONVERTERS}
        for done, name in enumerate(names):
            progress("Opening files", done, len(names))
            problems: list[KbcError] = []
            try:
                entries = (
                    _converted(name, *converting.pop(name).result(), skip=problems.append)
                    if name in converting
                    else _read(name, columns, problems.append)
                )
                for entry in entries:
                    if isinstance(entry, Withdrawal) or len((document := document_of(entry)).text) <= MAX_CHARACTERS:
                        yield name, Article(entry) if columns.id == "pmid" and isinstance(entry, Document) else entry
                    else:
                        problems.append(
                            KbcError(f"{document.id}: has more than {MAX_CHARACTERS:,} characters. Split it.")
                        )
            except KbcError as problem:
                problems.append(problem)
            yield from ((name, problem) for problem in problems)


def list_files(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Names stay spelled as they were given, because they are the documents' ids."""
    names = []
    for given in [os.fspath(path) for path in paths]:
        root = Path(given)
        if not root.exists():
            raise KbcError(f"{given}: no such file or folder. Check the path.")
        inside = sorted(path.relative_to(root) for path in root.rglob("*") if path.is_file())
        # Word keeps a ~$ file beside each open document.
        visible = (path for path in inside if not any(part.startswith((".", "~$")) for part in path.parts))
        names += [f"{given.rstrip('/')}/{path.as_posix()}" for path in visible] if root.is_dir() else [given]
    return list(dict.fromkeys(names))


def _converter(encoding: str | None) -> Callable[[list[str]], list[Conversion]]:
    return partial(convert, encoding)


def _converted(name: str, result: Conversion | Failure, *, skip: Skip) -> list[Document]:
    if isinstance(result, Failure):
        raise KbcError(f"{name}: cannot be converted: {result.cause}. Save it again, or as plain text.")
    current_decoding().guesses |= result.guesses
    for problem in result.problems:
        skip(problem)
    return result.documents


def _read(name: str, columns: Columns, skip: Skip) -> Iterable[Entry]:
    kind = kind_of(Path(name))
    match "" if kind.isdecimal() or " " in kind else kind:  # "Interview v1.2" has no extension
        case "jsonl" | "ndjson":
            text = read_text(Path(name))
            return (read_json if _JSON_ARRAY.match(text) else read_json_lines)(name, text, columns, skip)
        case "json":
            return read_json(name, read_text(Path(name)), columns, skip)
        case "conll" | "conll03" | "bio" | "iob" | "iob2" | "bioes" | "bmes":
            return read_conll(name, read_text(Path(name)), skip)
        case "csv" | "tsv":
            text = read_text(Path(name))
            return read_conll(name, text, skip) if is_conll(text) else read_rows(name, text, columns, skip)
        case "xml" | "bioc":
            return read_xml(name, skip)
        case "" | "txt" | "text" | "pubtator" | "nbib":
            text = read_text(Path(name))
            if is_pubmed_text(text):
                return read_pubmed_text(name, text, skip)
            if PUBTATOR_START.match(text):
                return read_pubtator(name, text, skip)
            return read_conll(name, text, skip) if is_conll(text) else [Document(name, text)]
    # CoNLL files have all sorts of names, such as eng.train.
    with suppress(KbcError), decoding(current_decoding().encoding):  # a guess at an image is not worth a word
        if Path(name).stat().st_size < _MOST_UNKNOWN_BYTES and is_conll(text := read_text(Path(name))):
            return read_conll(name, text, skip)
    raise KbcError(
        f"{name}: this kind of file is not read. `extract` takes .txt, .md, .html, .pdf, .docx, .csv, .tsv, .json,"
        " .jsonl, CoNLL, PubTator, BioC and PubMed's exports; RDF goes to `load`."
    )
