"""PubMed's exports: its XML, the "PubMed" format (MEDLINE, .nbib) and "Abstract (text)".

All give an article the id and the text that PubTator gives it, so one export can take the place of another.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from rdfkbc.documents.document import Document
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import LINE_END, open_bytes

_TAGGED_START = re.compile(r"\s*PMID- \d")
_FIELD = re.compile(r"^([A-Z]{2,4}) *- (.*(?:\n +\S.*)*)", re.MULTILINE)
_CITATION = re.compile(r"\s*\d+\. [^\n]*\n?[^\n]*\b(1[89]|20)\d\d\b")
_LAST_LINE = re.compile(r"^PMID: (\d+)(?: +\[.*\])? *\r?$", re.MULTILINE)
_ASIDE = re.compile(
    r"Author information:|Collaborators:|\[Article in |(Comment|Erratum|Update|Retraction) (in|on|of|for)\b"
    r"|Copyright\b|©|\([cC]\)|DOI:|PMCID:"
)


def is_pubmed_text(text: str) -> bool:
    return bool(_TAGGED_START.match(text) or (_CITATION.match(text) and _LAST_LINE.search(text)))


def read_pubmed_text(name: str, text: str, skip: Skip) -> Iterator[Document]:
    text = LINE_END.sub("\n", text)
    return _tagged(text) if _TAGGED_START.match(text) else _abstracts(name, text, skip)


def read_pubmed_xml(name: str) -> Iterator[Document]:
    """The parser fetches no DTD, and stops entities that blow up."""
    with open_bytes(Path(name)) as stream:
        try:
            events = ElementTree.iterparse(stream, ("start", "end"))
            if (root := next(events)[1]).tag != "PubmedArticleSet":
                raise KbcError(f"{name}: is not PubMed's XML, the only XML that `extract` reads. RDF goes to `load`.")
            for event, element in events:
                if event == "end" and element.tag in ("MedlineCitation", "BookDocument"):
                    yield _from_element(name, element)
                    root.clear()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise KbcError(f"{name}: is not valid XML: {error}. Export it again.") from error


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


def _tagged(text: str) -> Iterator[Document]:
    for record in re.split(r"^(?=PMID- )", text.lstrip(), flags=re.MULTILINE)[1:]:
        fields = dict(_FIELD.findall(record))
        yield _article(fields["PMID"].strip(), fields.get("TI") or fields.get("BTI", ""), fields.get("AB", ""))


def _abstracts(name: str, text: str, skip: Skip) -> Iterator[Document]:
    """A record's paragraphs are its numbered citation, title, authors and abstract, with notes in between."""
    *pieces, rest = _LAST_LINE.split(text)
    for record, pmid in zip(pieces[::2], pieces[1::2], strict=True):
        paragraphs = [each for each in map(str.strip, re.split(r"\n\s*\n", record)) if not _ASIDE.match(each)]
        # What comes before the citation is the previous record's statement of conflicts of interest.
        start = next((place for place, each in enumerate(paragraphs[:-1]) if _CITATION.match(each)), None)
        if start is None:
            skip(KbcError(f"{name}: the record of PMID {pmid} has no citation and title. Export it again."))
        else:
            yield _article(pmid, paragraphs[start + 1], " ".join(paragraphs[start + 3 :]))
    if any(map(_CITATION.match, re.split(r"\n\s*\n", rest))):
        skip(KbcError(f"{name}: the last record is cut off before its PMID. Export it again."))
