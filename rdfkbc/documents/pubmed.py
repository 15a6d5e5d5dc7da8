"""PubMed's exports: its XML, the "PubMed" format (MEDLINE, .nbib) and "Abstract (text)".

All give an article the id and the text that PubTator gives it, so one export can take the place of another.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from rdfkbc.documents.document import Document
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import LINE_END, read_bytes

_OPENING = 2000
_TAGGED_START = re.compile(r"\s*PMID- \d")
_FIELD = re.compile(r"^([A-Z]{2,4}) *[-\N{EN DASH}](.*(?:\n +\S.*)*)", re.MULTILINE)
# A numbered paragraph with a journal and a year. In a bibliography, the PMID would be in that paragraph too.
_CITATION = re.compile(r"\s*+\d+\. (?=[\s\S]{0,300}?\.\s+(1[89]|20)\d\d\b)(?:(?!PMID)\S.*+\n?){1,6}+(?=\n|\Z)")
_LAST_LINE = re.compile(r"^PMID: (\d+)(?: +\[.*\])?$", re.MULTILINE)
_RETRACTED = re.compile(r"^RETRACTED ARTICLE\n", re.MULTILINE)
# "Comment in" and the like have their references on indented lines, and a title or an abstract has none.
_ASIDE = re.compile(
    r"Author information:|Collaborators:|\[Article in |[A-Z][\w ]{1,40} (in|on|of|for|from)\n +\S"
    r"|Copyright\b|©|\([cC]\)|DOI:|PMCID:"
)


def is_pubmed_text(text: str) -> bool:
    opening = _tidied(text[:_OPENING])
    return bool(_TAGGED_START.match(opening) or (_CITATION.match(opening) and _LAST_LINE.search(_tidied(text))))


def read_pubmed_text(name: str, text: str, skip: Skip) -> Iterator[Document]:
    text = _tidied(text)
    return _tagged(name, text, skip) if _TAGGED_START.match(text) else _abstracts(name, text, skip)


def read_pubmed_xml(name: str) -> Iterator[Document]:
    """The parser fetches no DTD, and stops entities that blow up."""
    try:
        events = ElementTree.iterparse(BytesIO(read_bytes(Path(name))), ("start", "end"))
        if (root := next(events)[1]).tag != "PubmedArticleSet":
            raise KbcError(f"{name}: is not PubMed's XML, the only XML that `extract` reads. RDF goes to `load`.")
        for event, element in events:
            if event == "end" and element.tag in ("MedlineCitation", "BookDocument"):
                yield _from_element(name, element)
                root.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise KbcError(f"{name}: is not valid XML: {error}. Export it again.") from error


def _tidied(text: str) -> str:
    return "\n".join(line.rstrip() for line in LINE_END.split(text.replace("\xa0", " ")))


def _article(pmid: str, title: str, abstract: str) -> Document:
    title, abstract = " ".join(title.split()), " ".join(abstract.split())
    return Document(pmid, f"{title}\n{abstract}", title or None)


def _from_element(name: str, citation: ElementTree.Element) -> Document:
    if not (pmid := citation.findtext("PMID", "").strip()):
        raise KbcError(f"{name}: an article has no PMID. Export it again.")
    titles = [*citation.iterfind(".//ArticleTitle"), *citation.iterfind(".//BookTitle")]
    sections = (
        (f"{part.get('Label')}: " if part.get("Label") else "") + "".join(part.itertext())
        for part in citation.iterfind(".//Abstract/AbstractText")
    )
    return _article(pmid, "".join(titles[0].itertext()) if titles else "", " ".join(sections))


def _tagged(name: str, text: str, skip: Skip) -> Iterator[Document]:
    for record in re.split(r"^(?=PMID-)", text.lstrip(), flags=re.MULTILINE)[1:]:
        fields = dict(_FIELD.findall(record))
        if pmid := fields["PMID"].strip():
            yield _article(pmid, fields.get("TI") or fields.get("BTI", ""), fields.get("AB", ""))
        else:
            skip(KbcError(f"{name}: an article has no PMID. Export it again."))


def _abstracts(name: str, text: str, skip: Skip) -> Iterator[Document]:
    """A record's paragraphs are its numbered citation, title, authors and abstract, with notes in between."""
    *pieces, rest = _LAST_LINE.split(_RETRACTED.sub("", text))
    for record, pmid in zip(pieces[::2], pieces[1::2], strict=True):
        paragraphs = list(filter(None, map(str.strip, re.split(r"\n\s*\n", record))))
        # What comes before the citation is the previous record's statement of conflicts of interest.
        start = next((place for place, each in enumerate(paragraphs[:-1]) if _CITATION.match(each)), None)
        if start is None:
            skip(KbcError(f"{name}: the record of PMID {pmid} has no citation and title. Export it again."))
        else:
            authors_and_abstract = [each for each in paragraphs[start + 2 :] if not _ASIDE.match(each)]
            yield _article(pmid, paragraphs[start + 1], " ".join(authors_and_abstract[1:]))
    if any(map(_CITATION.match, re.split(r"\n\s*\n", rest))):
        skip(KbcError(f"{name}: the last record is cut off before its PMID. Export it again."))
