"""PubMed's exports: its XML, the "PubMed" format (MEDLINE, .nbib) and "Abstract (text)".

All give an article the id and the text that PubTator gives it, so one export can take the place of another.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from xml.etree.ElementTree import Element

from rdfkbc.documents.articles import DELETED, NOTICE, RETRACTED, Article, Entry, Withdrawal
from rdfkbc.documents.document import Document
from rdfkbc.documents.typography import raised
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import LINE_END

_OPENING = 2000
_TAGGED_START = re.compile(r"\s*PMID- \d")
_FIELD = re.compile(r"^([A-Z]{2,4}) *[-\N{EN DASH}](.*(?:\n +\S.*)*)", re.MULTILINE)
# A numbered paragraph with a journal and a year. In a bibliography, the PMID would be in that paragraph too.
_CITATION = re.compile(r"\s*+\d+\. (?=[\s\S]{0,300}?\.\s+(1[89]|20)\d\d\b)(?:(?!PMID)\S.*+\n?){1,6}+(?=\n|\Z)")
_LAST_LINE = re.compile(r"^PMID: (\d+)(?: +\[.*\])?$", re.MULTILINE)
_CITED = re.compile(r"PMID:\s*(\d+)")
_RETRACTED = re.compile(r"^(?:\d+\. )?RETRACTED ARTICLE$|^Retraction in\n +\S", re.MULTILINE)
_NOTICE = re.compile(r"^Retraction of\n +\S", re.MULTILINE)
_OTHER_ABSTRACT = re.compile(r"(?:Publisher|Plain Language Summary):")
# "Comment in" and the like have their references on indented lines, and a title or an abstract has none.
_ASIDE = re.compile(
    r"Author information:|Collaborators:|\[Article in |[A-Z][\w ]{1,40} (in|on|of|for|from)\n +\S"
    r"|Copyright\b|©|\([cC]\)|DOI:|PMCID:"
)


def is_pubmed_text(text: str) -> bool:
    opening = _tidied(text[:_OPENING])
    return bool(_TAGGED_START.match(opening) or (_CITATION.match(opening) and _LAST_LINE.search(_tidied(text))))


def read_pubmed_text(name: str, text: str, skip: Skip) -> Iterator[Entry]:
    text = _tidied(text)
    return _tagged(name, text, skip) if _TAGGED_START.match(text) else _abstracts(name, text, skip)


def read_pubmed_xml(name: str, records: Iterable[Element], skip: Skip) -> Iterator[Entry]:
    for record in records:
        if record.tag in ("DeleteCitation", "DeleteDocument"):
            yield from (Withdrawal((pmid.text or "").strip(), DELETED) for pmid in record.iterfind("PMID"))
        for citation in (*record.iterfind("MedlineCitation"), *record.iterfind("BookDocument")):
            if pmid := citation.findtext("PMID", "").strip():
                yield from _from_element(pmid, citation)
            else:
                skip(KbcError(f"{name}: an article has no PMID. Export it again."))


def _tidied(text: str) -> str:
    return "\n".join(line.rstrip() for line in LINE_END.split(text.replace("\xa0", " ")))


def _article(pmid: str, title: str, abstract: str, revision: Iterable[str] = ()) -> Article:
    title, abstract = " ".join(title.split()), " ".join(abstract.split())
    numbers = tuple(int(each) if each.isdecimal() and len(each) < 10 else 0 for each in revision)
    return Article(Document(pmid, f"{title}\n{abstract}", title or None), numbers)


def _withdrawals(pmid: str, types: Iterable[str], is_retracted: bool, retracts: list[str]) -> list[Withdrawal]:
    """A notice is withdrawn together with what it retracts, since its title repeats the claim."""
    kinds = {each.strip().lower() for each in types}
    if is_retracted or "retracted publication" in kinds:
        return [Withdrawal(pmid, RETRACTED)]
    if retracts or not kinds.isdisjoint(("retraction of publication", "retraction notice")):
        return [Withdrawal(pmid, NOTICE), *(Withdrawal(each.strip(), RETRACTED) for each in retracts)]
    return []


def _from_element(pmid: str, citation: Element) -> Sequence[Entry]:
    def texts(path: str) -> list[str]:
        return ["".join(element.itertext()) for element in citation.iterfind(path)]

    link = "CommentsCorrectionsList/CommentsCorrections[@RefType='Retraction{}']".format
    if withdrawals := _withdrawals(
        pmid, texts(".//PublicationType"), bool(texts(link("In"))), texts(f"{link('Of')}/PMID")
    ):
        return withdrawals
    for superscript in citation.iter("sup"):
        superscript.text = raised(superscript.text or "")
    titles = [*texts(".//ArticleTitle"), *texts(".//BookTitle"), ""]
    sections = (
        (f"{part.get('Label')}: " if part.get("Label") else "") + "".join(part.itertext())
        for part in citation.iterfind(".//Abstract/AbstractText")
    )
    version = next(citation.iterfind("PMID")).get("Version", "1")
    return [_article(pmid, titles[0], " ".join(sections), [version, *texts("DateRevised/*")])]


def _tagged(name: str, text: str, skip: Skip) -> Iterator[Entry]:
    for record in re.split(r"^(?=PMID-)", text.lstrip(), flags=re.MULTILINE)[1:]:
        fields: dict[str, list[str]] = defaultdict(list)
        for tag, value in _FIELD.findall(record):
            fields[tag].append(value.strip())
        if not (pmid := "".join(fields["PMID"][:1])):
            skip(KbcError(f"{name}: an article has no PMID. Export it again."))
        elif withdrawals := _withdrawals(pmid, fields["PT"], "RIN" in fields, _CITED.findall(" ".join(fields["ROF"]))):
            yield from withdrawals
        else:
            day = "".join(fields["LR"][:1])
            revision = "".join(fields["VR"][:1]) or "1", day[:4], day[4:6], day[6:8]
            yield _article(pmid, [*fields["TI"], *fields["BTI"], ""][0], "".join(fields["AB"][:1]), revision)


def _abstracts(name: str, text: str, skip: Skip) -> Iterator[Entry]:
    """A record's paragraphs are its numbered citation, title, authors and abstract, with notes in between."""
    *pieces, rest = _LAST_LINE.split(text)
    for record, pmid in zip(pieces[::2], pieces[1::2], strict=True):
        paragraphs = list(filter(None, map(str.strip, re.split(r"\n\s*\n", record))))
        # What comes before the citation is the previous record's statement of conflicts of interest.
        start = next((place for place, each in enumerate(paragraphs[:-1]) if _CITATION.match(each)), None)
        if _RETRACTED.search(record) or _NOTICE.search(record):
            yield Withdrawal(pmid, RETRACTED if _RETRACTED.search(record) else NOTICE)
        elif start is None:
            skip(KbcError(f"{name}: the record of PMID {pmid} has no citation and title. Export it again."))
        else:
            own = takewhile(lambda each: not _OTHER_ABSTRACT.match(each), paragraphs[start + 2 :])
            authors_and_abstract = [each for each in own if not _ASIDE.match(each)]
            yield _article(pmid, paragraphs[start + 1], " ".join(authors_and_abstract[1:]))
    if any(map(_CITATION.match, re.split(r"\n\s*\n", rest))):
        skip(KbcError(f"{name}: the last record is cut off before its PMID. Export it again."))
