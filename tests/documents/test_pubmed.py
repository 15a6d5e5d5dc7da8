import pytest

from rdfkbc import KbcError
from rdfkbc.documents import read_documents

PUBTATOR = """11|t|Velorin and H2 blockers in a frail ward.
11|a|AIM: To watch velorin. RESULTS: It brought on a rash in 2 of 9 patients.

12|t|A letter without an abstract.
12|a|
"""

XML = """<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="1">11</PMID><Article>
<ArticleTitle>Velorin and H<sub>2</sub> blockers in a frail ward.</ArticleTitle>
<Abstract><AbstractText Label="AIM">To watch <i>velorin</i>.</AbstractText>
<AbstractText Label="RESULTS">It brought on a rash in 2 of 9 patients.</AbstractText>
<CopyrightInformation>Copyright 2001.</CopyrightInformation></Abstract></Article>
<CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>12</PMID><Article><ArticleTitle>A letter without an abstract.</ArticleTitle>
</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"""

TAGGED = """PMID- 11
DP  - 2001 Oct
TI  - Velorin and H2 blockers in a frail
      ward.
AB  - AIM: To watch velorin. RESULTS: It brought on a rash in 2 of 9
      patients.
FAU - Quill, Ada

PMID- 12
TI  - A letter without an abstract.
"""

ABSTRACTS = """1. J Invented Med. 2001 Oct;3(10):41-3.

Velorin and H2 blockers in a frail
ward.

[Article in French]

Quill A(1), Reed O.

Author information:
(1)Tarn Hospital.

Comment in
    J Invented Med. 2002 Jan;4(1):9.

AIM: To watch velorin.
RESULTS: It brought on a rash in 2 of 9 patients.

Copyright 2001.

DOI: 10.1000/1
PMID: 11 [Indexed for MEDLINE]

Conflict of interest statement: None.


2. J Invented Med. 2002 Jan;4(1):9.

A letter without an abstract.

Fox N.

PMID: 12
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xml", XML), ("a.txt", TAGGED), ("a.nbib", TAGGED.replace(" ", "\xa0")), ("a.txt", ABSTRACTS)],
    ids=range(4),
)
def test_every_export_gives_the_documents_of_pubtator(write, name, content, line_end):
    expected = list(read_documents([write("a.pubtator", PUBTATOR)]))
    assert [document.id for document in expected] == ["11", "12"]
    assert list(read_documents([write(name, content.replace("\n", line_end))])) == expected


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.xml", "<rdf/>", "is not PubMed's XML"),
        ("a.xml", "", "is not valid XML"),
        ("a.xml", XML[:-40], "is not valid XML"),
        ("a.xml", XML.replace("<PMID>12</PMID>", ""), "has no PMID"),
        ("a.txt", TAGGED.replace("PMID- 12", "PMID- "), "has no PMID"),
        ("a.txt", ABSTRACTS.removesuffix("PMID: 12\n"), "cut off"),
    ],
)
def test_a_broken_export_is_named(write, name, content, problem):
    with pytest.raises(KbcError, match=f"{name}: .*{problem}"):
        list(read_documents([write(name, content)]))


@pytest.mark.parametrize("opening", ["Comment on", "Update on", "Copyright of"])
def test_a_title_is_never_taken_for_a_note(write, opening):
    content = ABSTRACTS.replace("Velorin and", opening).replace("AIM:", "Update on aims:")
    first, _ = read_documents([write("a.txt", content)])
    assert first.title == f"{opening} H2 blockers in a frail ward."
    assert "Update on aims: To watch" in first.text


@pytest.mark.parametrize(
    "text",
    [
        "1. Ada Quill was born in 1950.\n\nShe drew maps.\n\nPMID: 11\n\nShe died in Tarn.",
        "1. Quill A. Maps. J Invented Med. 2001;3:41.\nPMID: 11\n\n2. Fox N. Boats. J Invented Med. 2002.\nPMID: 12",
        "1. " + "A long line. " * 100_000,
    ],
    ids=["notes", "bibliography", "one line"],
)
def test_a_numbered_text_is_no_export(write, text):
    assert [each.text for each in read_documents([write("a.txt", text)])] == [text]


@pytest.mark.parametrize("label", ["Publisher: Ein Text.\n\nZweiter Absatz.", "Plain Language Summary: In short."])
def test_other_abstracts_are_left_out(write, label):
    content = ABSTRACTS.replace("Fox N.\n", f"Fox N.\n\nThe abstract.\n\n{label}\n")
    assert list(read_documents([write("a.txt", content)]))[1].text == "A letter without an abstract.\nThe abstract."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.xml",
            XML.replace("<PMID>12</PMID>", "<PMID>12</PMID><PublicationType>Retracted Publication</PublicationType>"),
        ),
        (
            "a.txt",
            TAGGED.replace("PMID- 12", "PMID- 12\nPT  - Journal Article\nPT  - Retracted Publication\nPT  - Letter"),
        ),
        ("a.txt", TAGGED.replace("PMID- 12", "PMID- 12\nRIN - J Invented Med. 2003. PMID: 13")),
        ("a.txt", ABSTRACTS.replace("A letter", "RETRACTED ARTICLE\n\nA letter")),
        ("a.txt", ABSTRACTS.replace("Fox N.\n", "Fox N.\n\nRetraction in\n    J Invented Med. 2003.\n")),
    ],
    ids=range(5),
)
def test_a_retracted_article_is_not_read(write, name, content):
    assert [document.id for document in read_documents([write(name, content)])] == ["11"]
