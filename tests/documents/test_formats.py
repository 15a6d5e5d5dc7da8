"""Each kind of file gives the running text that a reader would see."""

import gzip
import json
import zipfile

import docx
import pytest
from fpdf import FPDF

from rdfkbc import files
from rdfkbc.documents import Document, read_documents
from rdfkbc.documents.rows import Columns
from rdfkbc.extract.text import blank_out, segments, unwrap

STORY = "Zoë Müller was born in São Paulo. She founded the Harbour Press in 1962, and ran it for thirty years."
ARTICLE = {"headline": "A life", "url": "http://a.example/", "content": STORY}
PAGE = f"""<html><head><meta charset="windows-1252"><title>A life</title><script>track()</script></head><body>
<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><p>{STORY}</p><p>The press printed <b>poetry</b> &amp; maps, which sailors bought along the whole coast,
and it employed some forty people in its best years. Its archive is now kept by the town.</p></article>
<footer>Cookie settings</footer></body></html>"""


def read(*paths, **options):
    problems = []
    return list(read_documents(paths, problems.append, **options)), list(map(str, problems))


def pdf_of(*pages):
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(0, 6, text)
    return bytes(pdf.output())


def test_layouts_give_their_text_and_broken_ones_are_named(write, tmp_path):
    word = docx.Document()
    word.add_paragraph(STORY)
    word.add_table(1, 1).cell(0, 0).text = "In a table."
    write("in/a.html", PAGE.encode("cp1252"))
    word.save(tmp_path / "in/b.docx")
    write("in/c.pdf.gz", gzip.compress(pdf_of("Ann was edu-\ncated in Stratford-\nUpon-Avon.\n1", STORY)))
    write("in/d.md", "---\ntags: x\n---\n# A *life*\n\n[Zoë](http://x.example/) was\n**born**.\n\n```\ncode\n```\n")
    write("in/e-scan.pdf", pdf_of(""))
    write("in/f.pdf", pdf_of(STORY)[:300])
    write("in/g.docx", b"not a zip")
    write("in/h.png", b"\x89PNG")

    (html, word, pdf, markdown), problems = read(tmp_path / "in")

    assert STORY in html.text and "poetry & maps" in html.text and html.title == "A life"
    assert not any(boilerplate in html.text for boilerplate in ("Sport", "Cookie", "track"))
    assert word.text == f"{STORY}\n\nIn a table."
    assert pdf.text.startswith("Ann was educated in Stratford-Upon-Avon.\fZoë Müller")
    assert markdown.text == "A life\n\nZoë was born."
    causes = ("e-scan.pdf: has no text", "f.pdf: Failed to load", "g.docx: is not a Word", "h.png: this kind")
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True))


def test_a_word_file_reads_no_other_file_through_an_entity(write, tmp_path):
    secret = write("secret.txt", "top secret")
    word = docx.Document()
    word.add_paragraph("Before PLACEHOLDER after.")
    word.save(tmp_path / "plain.docx")
    with zipfile.ZipFile(tmp_path / "plain.docx") as plain, zipfile.ZipFile(tmp_path / "evil.docx", "w") as evil:
        for name in plain.namelist():
            content = plain.read(name)
            if name == "word/document.xml":
                doctype = f'?><!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode()
                content = content.replace(b"?>", doctype, 1).replace(b"PLACEHOLDER", b"&x;")
            evil.writestr(name, content)
    [document], _ = read(tmp_path / "evil.docx")
    assert document.text.startswith("Before") and "secret" not in document.text


@pytest.mark.parametrize(
    "content",
    [
        f'pmid,headline,body\n7,A life,"{STORY}"\n'.encode(),
        f"Export of May\r\n\r\nPMID;Headline;Body\r\n7;A life;{STORY}\r\n;;\r\n".encode("cp1252"),
        f"body\tpmid\theadline\n{STORY}\t7\tA life\n".encode("utf-16"),
    ],
)
def test_tables_have_selectable_columns(write, content):
    [document], problems = read(write("rows.csv", content), columns=Columns("PMID", ("headline", "body")))
    assert (document.id, document.text, problems) == ("7", f"A life\n\n{STORY}", [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'Headline,Link,Body\nA life,http://a.example/,"{STORY}"'),
        ("a.json", json.dumps([ARTICLE], indent=1)),
        ("a.json", json.dumps({"status": "ok", "articles": [ARTICLE]})),
        ("a.json", json.dumps(ARTICLE)),
    ],
    ids=range(4),
)
def test_articles_are_read_as_archives_and_scrapers_save_them(write, name, content):
    path = write(name, content)
    assert read(path) == ([Document(f"{path}#1", STORY, "A life", "http://a.example/")], [])


@pytest.mark.parametrize(
    "content",
    [
        'id,type,abstract\n1,Article,"Of maps, text, and boats."\n2,Text,More.\n',
        "id;type;text\n1;Article;Of maps, text, and boats.\n2;Text;More.\n",
        'Text,,\nid,type,text\n1,Article,"Of maps, text, and boats."\n2,Text,More.\n',
    ],
    ids=range(3),
)
def test_neither_a_cell_nor_a_title_is_taken_for_the_header(write, content):
    assert read(write("a.csv", content)) == ([Document("1", "Of maps, text, and boats."), Document("2", "More.")], [])


def test_all_lists_of_articles_in_an_object_are_read_and_no_others(write):
    content = {"authors": [{"name": "Ada"}] * 3, "content": [{"text": "One."}], "older": [{"body": "Two."}]}
    documents, problems = read(write("a.json", json.dumps(content)))
    assert ([each.text for each in documents], problems) == (["One.", "Two."], [])


def test_a_year_that_wraps_stays_in_its_sentence(write):
    sentence = "Ada Quill, who drew the maps of the whole northern coast for the Harbour Press, was born on 4 May"
    [document], _ = read(write("a.pdf", pdf_of(f"{sentence}\n1950.")))
    assert document.text == f"{sentence} 1950.\f"


def test_a_table_without_a_text_shows_its_columns(write):
    _, [problem] = read(write("a.csv", "Date,Prose\n2020,Some words."))
    assert "no column text" in problem and "Date, Prose" in problem and "--text-column" in problem


def test_a_pdf_has_whole_sentences_and_no_running_heads(write):
    class Report(FPDF):
        def header(self):
            self.set_font("Helvetica", size=7)
            self.cell(text=f"Harbour report, page {self.page_no()}", new_x="LMARGIN", new_y="NEXT")

    pdf, story = Report(format=(70, 110)), " ".join(["Ada Mary Quill Met Bram Oakes And Cleo Marsh"] * 20) + "."
    pdf.add_page()
    for size, text in ((18, "People"), (11, story), (11, "- boats\n- maps")):
        pdf.set_font("Helvetica", size=size)
        pdf.multi_cell(0, 6, text, new_x="LMARGIN")
    [document], _ = read(write("report.pdf", bytes(pdf.output())))
    assert document.text.count("\f") > 2
    text = blank_out(document.text)
    assert [unwrap(text[slice(*span)]) for span in segments(text)] == ["People", story, "- boats", "- maps"]


def test_rows_without_an_id_are_counted_and_a_ragged_row_is_skipped(write):
    path = write("rows.csv", "text,url\nOne.,http://a.example/\nTwo, unquoted,http://b.example/\n")
    [document], [problem] = read(path)
    assert (document.id, document.url) == (f"{path}#1", "http://a.example/")
    assert "line 3" in problem


def test_pubtator_gives_documents_with_their_mesh_mentions(write):
    lines = ["1|t|Zorex and rash.", "1|a|It itched.", "1\t0\t5\tZorex\tChemical\tMESH:D000001", "1\tCID\tD1\tD2", ""]
    (first, second), problems = read(write("set.txt", "\r\n".join([*lines, "2|t|Only a title.", "2|a|"])))
    assert (first.id, first.text, second.title, problems) == ("1", "Zorex and rash.\nIt itched.", "Only a title.", [])
    assert [(each.span, each.entity) for each in first.mentions] == [((0, 5), "<http://id.nlm.nih.gov/mesh/D000001>")]


def test_valid_utf_8_is_never_taken_for_another_encoding(write):
    [document], _ = read(write("odd.txt", "« →b→d Å«™"))
    assert document.text == "« →b→d Å«™"


def test_the_size_limit_holds_for_what_a_file_unpacks_to(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    _, [problem] = read(write("bomb.txt.gz", gzip.compress(b"a" * 1001)))
    assert "more than 1,000 bytes" in problem
