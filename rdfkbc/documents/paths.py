"""Files and folders in, documents out."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from rdfkbc.documents.conll import is_conll, read_conll
from rdfkbc.documents.document import Document
from rdfkbc.documents.layouts import CONVERTERS, convert, read_markdown
from rdfkbc.documents.pubmed import is_pubmed_text, read_pubmed_text, read_pubmed_xml
from rdfkbc.documents.rows import PUBTATOR_START, Columns, read_json, read_json_lines, read_pubtator, read_rows
from rdfkbc.errors import KbcError, Skip, fail
from rdfkbc.files import kind_of, read_text
from rdfkbc.progress import Progress, silent
from rdfkbc.workers import Failure, WorkerPool, Workers

MAX_CHARACTERS = 20_000_000
CONVERSION_SECONDS = 300

_MOST_UNKNOWN_BYTES = 2**26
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
    names = list_files(paths)
    with closing(Workers(_converter, WorkerPool(processes))) as workers:
        converting = {n: workers.submit([n], CONVERSION_SECONDS) for n in names if kind_of(Path(n)) in CONVERTERS}
        for done, name in enumerate(names):
            progress("Opening files", done, len(names))
            try:
                documents = (
                    _converted(name, *converting.pop(name).result())
                    if name in converting
                    else _read(name, columns, skip)
                )
                for document in documents:
                    if len(document.text) <= MAX_CHARACTERS:
                        yield document
                    else:
                        skip(KbcError(f"{document.id}: has more than {MAX_CHARACTERS:,} characters. Split it."))
            except KbcError as problem:
                skip(problem)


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


def _converter() -> Callable[[list[str]], list[Document | KbcError]]:
    return convert


def _converted(name: str, result: Document | KbcError | Failure) -> list[Document]:
    if isinstance(result, Failure):
        raise KbcError(f"{name}: cannot be converted: {result.cause}. Save it again, or as plain text.")
    if isinstance(result, KbcError):
        raise result
    return [result]


def _read(name: str, columns: Columns, skip: Skip) -> Iterable[Document]:
    match kind_of(Path(name)):
        case "jsonl" | "ndjson":
            return read_json_lines(name, read_text(Path(name)), columns, skip)
        case "json":
            return read_json(name, read_text(Path(name)), columns, skip)
        case "conll" | "conll03" | "bio" | "iob" | "iob2" | "bioes" | "bmes":
            return read_conll(name, read_text(Path(name)), skip)
        case "csv" | "tsv":
            text = read_text(Path(name))
            return read_conll(name, text, skip) if is_conll(text) else read_rows(name, text, columns, skip)
        case "md" | "markdown":
            return [read_markdown(name)]
        case "xml":
            return read_pubmed_xml(name)
        case "" | "txt" | "text" | "pubtator" | "nbib":
            text = read_text(Path(name))
            if is_pubmed_text(text):
                return read_pubmed_text(name, text, skip)
            if PUBTATOR_START.match(text):
                return read_pubtator(name, text, skip)
            return read_conll(name, text, skip) if is_conll(text) else [Document(name, text)]
    # CoNLL files have all sorts of names, such as eng.train.
    with suppress(KbcError):
        if Path(name).stat().st_size < _MOST_UNKNOWN_BYTES and is_conll(text := read_text(Path(name))):
            return read_conll(name, text, skip)
    raise KbcError(
        f"{name}: this kind of file is not read. `extract` takes .txt, .md, .html, .pdf, .docx, .csv, .tsv, .json,"
        " .jsonl, CoNLL, PubTator and PubMed's exports; RDF goes to `load`."
    )
