"""Files with a layout are converted in workers: that is slow, and native code can crash or hang on a broken file."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rdfkbc.documents.document import Document
from rdfkbc.documents.markup import read_html, read_markdown
from rdfkbc.documents.pdf import read_pdf
from rdfkbc.documents.word import read_word
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import decoding, kind_of

CONVERTERS: dict[str, Callable[[str, Skip], Document]] = {
    "html": read_html,
    "htm": read_html,
    "xhtml": read_html,
    "md": read_markdown,
    "markdown": read_markdown,
    "pdf": read_pdf,
    "docx": read_word,
}
"""Each imports its library when a file needs it."""


class Conversion(NamedTuple):
    documents: list[Document]
    problems: list[KbcError]
    guesses: dict[Path, str]
    """About the encoding."""


def convert(encoding: str | None, names: list[str]) -> list[Conversion]:
    """A worker's job."""
    return [_convert(name, encoding) for name in names]


def _convert(name: str, encoding: str | None) -> Conversion:
    problems: list[KbcError] = []
    with decoding(encoding) as decoded:
        try:
            return Conversion([CONVERTERS[kind_of(Path(name))](name, problems.append)], problems, decoded.guesses)
        except KbcError as problem:
            return Conversion([], [problem], {})
