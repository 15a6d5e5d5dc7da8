"""HTML and Markdown, reduced to the text that a reader takes as said."""

import re
import warnings
from pathlib import Path
from typing import Any

from rdfkbc.documents.document import Document
from rdfkbc.documents.typography import raised
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import MAX_DEPTH, read_text

_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n", re.DOTALL)
# lxml reads these, as they are or as references, but raises when it moves a text that holds one.
_CONTROL = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[12]?\d|3[01]|6553[45])(?!\d);?|&#x0*(?:1?[\da-f]|fff[ef])(?![\da-f]);?",
    re.IGNORECASE,
)
_STRUCK_OUT = "//del | //s | //strike | //*[contains(@style, 'line-through')]"
_BLOCKS = ("p", "div", "li", "td", "th", "dt", "dd", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")


def read_html(name: str, skip: Skip) -> Document:
    with warnings.catch_warnings(action="ignore"):  # it warns about proxies, which nothing here uses
        import trafilatura

    tree = _parsed(name, read_text(Path(name)))
    page = trafilatura.bare_extraction(tree, include_comments=False, with_metadata=True)
    if not isinstance(page, trafilatura.settings.Document) or not page.text:
        raise KbcError(f"{name}: the page has no main text. If a script draws it, save it from the browser.")
    return Document(name, page.text.replace("\n", "\n\n"), page.title, page.url)


def read_markdown(name: str, skip: Skip) -> Document:
    from markdown_it import MarkdownIt

    # It drops what is nested deeper than its limit, so the HTML parser's must be met first.
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 2}).enable(["table", "strikethrough"])
    tree = _parsed(name, markdown.render(_FRONT_MATTER.sub("", read_text(Path(name)))))
    for code in tree.xpath("//pre | //script | //style"):
        code.drop_tree()
    # The parser has turned every carriage return into a newline, so these are the only ones.
    for element in tree.iter("br", *_BLOCKS):
        mark = "\r" if element.tag == "br" else "\r\r"
        element.text, element.tail = mark + (element.text or ""), mark * (element.tag != "br") + (element.tail or "")
    blocks = (
        "\n".join(" ".join(line.split()) for line in block.split("\r")) for block in tree.text_content().split("\r\r")
    )
    return Document(name, "\n\n".join(filter(None, map(str.strip, blocks))))


def _parsed(name: str, markup: str) -> Any:
    """Without what is struck out, and with superscripts that stay apart from the text before them."""
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    markup = _CONTROL.sub(" ", markup) + "<p></p>"  # an empty document would be an error
    tree = html.document_fromstring(markup.encode(), parser)
    if tree.xpath(f"boolean({'/*' * MAX_DEPTH})"):
        raise KbcError(f"{name}: its markup is nested {MAX_DEPTH} deep or more. Save it as plain text.")
    for struck in tree.xpath(_STRUCK_OUT):
        if struck is not tree:
            struck.drop_tree()
    for superscript in list(tree.iter("sup")):
        text = raised(superscript.text_content())
        superscript.clear(keep_tail=True)
        superscript.text = text
        superscript.drop_tag()
    return tree
