"""HTML and Markdown, reduced to the text that a reader takes as said."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdfkbc.documents.document import Document
from rdfkbc.documents.pipe_tables import cell_text, table_text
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
_DATA_TABLES = "//table[not(.//table | .//h1 | .//h2 | .//h3) and (.//th or .//tr[2]/td[2] and not(.//a))]"
"""Other tables may only lay a page out, or hold its menu."""
_HIDDEN = ".//style | .//script | .//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]"
_WIDEST_SPAN = 100


def read_html(name: str, skip: Skip) -> Document:
    with warnings.catch_warnings(action="ignore"):  # it warns about proxies, which nothing here uses
        import trafilatura

    tree = _parsed(name, read_text(Path(name)))
    for table in tree.xpath(_DATA_TABLES):
        _flatten(table)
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
    for table in tree.xpath(_DATA_TABLES):
        captions = [cell_text(_blocks(caption)) for caption in table.iter("caption")]
        text = "\n\n".join([*captions, table_text(_flatten(table))])
        table.clear(keep_tail=True)
        table.tag, table.text = "p", text.replace("\n", "\r")
    return Document(name, "\n\n".join(_blocks(tree)))


def _blocks(root: Any) -> Iterator[str]:
    # The parser has turned every carriage return into a newline, so the marks are the only ones.
    for element in root.xpath(" | ".join(f".//{tag}" for tag in ("br", *_BLOCKS))):
        mark = "\r" if element.tag == "br" else "\r\r"
        element.text, element.tail = mark + (element.text or ""), mark * (element.tag != "br") + (element.tail or "")
    for block in root.text_content().split("\r\r"):
        if text := "\n".join(" ".join(line.split()) for line in block.split("\r")).strip():
            yield text


def _flatten(table: Any) -> list[list[str]]:
    """Leaves one line in each cell, and repeats a cell in each row that it spans. Returns the rows' texts."""
    for hidden in table.xpath(_HIDDEN):
        hidden.drop_tree()
    rows: list[list[str]] = []
    spanning: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(table.xpath(".//tr") or [table]):
        waiting, cells = row.xpath("th | td"), list[tuple[str, str]]()
        while (is_spanned := spanning.get(len(cells), ("", 0))[1] > number) or waiting:
            if is_spanned:
                cells.append(("td", spanning[len(cells)][0]))
                continue
            row.remove(cell := waiting.pop(0))
            text = cell_text(line for block in _blocks(cell) for line in block.split("\n"))
            for part in [text, *[""] * (_span(cell, "colspan") - 1)]:
                spanning[len(cells)] = part, number + _span(cell, "rowspan")
                cells.append((cell.tag, part))
        for tag, text in cells:
            row.append(row.makeelement(tag))
            row[-1].text = text
        rows.append([text for _, text in cells])
    return rows


def _span(cell: Any, attribute: str) -> int:
    number = re.match(r"[1-9]\d{0,5}", cell.get(attribute, "").strip())
    return min(int(number[0]), _WIDEST_SPAN) if number else 1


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
