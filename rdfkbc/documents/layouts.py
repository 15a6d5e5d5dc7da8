"""Files with a layout, reduced to their running text. Each library is imported when a file needs it."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

from rdfkbc.documents.document import Document
from rdfkbc.documents.pdf import read_pdf
from rdfkbc.errors import KbcError
from rdfkbc.files import MAX_BYTES, kind_of, read_bytes, read_text

_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n", re.DOTALL)


def convert(names: list[str]) -> list[Document | KbcError]:
    """A worker's job: each file's document, or what is wrong with it."""
    results: list[Document | KbcError] = []
    for name in names:
        try:
            results.append(CONVERTERS[kind_of(Path(name))](name))
        except KbcError as problem:
            results.append(problem)
    return results


def read_markdown(name: str) -> Document:
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").enable("table").parse(_FRONT_MATTER.sub("", read_text(Path(name))))
    pieces = {"softbreak": " ", "hardbreak": "\n", "html_inline": "", "image": ""}
    blocks = ("".join(pieces.get(part.type, part.content) for part in token.children or ()) for token in tokens)
    return Document(name, "\n\n".join(filter(None, blocks)))


def _html(name: str) -> Document:
    with warnings.catch_warnings(action="ignore"):  # it warns about proxies, which nothing here uses
        import trafilatura

    # From bytes, so that the page's own declaration of its encoding counts.
    page = trafilatura.bare_extraction(read_bytes(Path(name)), include_comments=False, with_metadata=True)
    if not isinstance(page, trafilatura.settings.Document) or not page.text:
        raise KbcError(f"{name}: the page has no main text. If a script draws it, save it from the browser.")
    return Document(name, page.text.replace("\n", "\n\n"), page.title, page.url)


def _docx(name: str) -> Document:
    import docx

    content = io.BytesIO(read_bytes(Path(name)))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(content).infolist()) > MAX_BYTES:
            raise KbcError(f"{name}: unpacks to more than {MAX_BYTES:,} bytes. Split it.")
        document = docx.Document(content)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise KbcError(
            f"{name}: is not a Word document ({error}). Save it again as .docx, without a password."
        ) from error
    # `Paragraph.text` would leave out tracked insertions, and `paragraphs` those in tables.
    paragraphs = document.element.body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
    runs = ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom)]"
    texts = ("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)
    return Document(name, "\n\n".join(filter(str.strip, texts)), document.core_properties.title or None)


CONVERTERS: dict[str, Callable[[str], Document]] = {
    "html": _html,
    "htm": _html,
    "xhtml": _html,
    "pdf": read_pdf,
    "docx": _docx,
}
"""These run in workers: they are slow, and their native code can crash or hang on a broken file."""
