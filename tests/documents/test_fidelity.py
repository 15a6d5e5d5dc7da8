"""Nothing is garbled, read though it is struck out, or left unread without a word."""

import bz2
import gzip
import json
import lzma
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from fpdf import FPDF
from PIL import Image

from rdfkbc import KbcError
from rdfkbc.documents import read_documents
from rdfkbc.files import decoding, open_bytes, read_text

FILLER = "The press printed poetry and maps, which sailors bought along the whole coast for many years. " * 3


def read(path):
    problems = []
    return [each.text for each in read_documents([path], problems.append)], list(map(str, problems))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("René Dufort was born in Orléans, and earned 1200 € in Tromsø.", "cp1252"),
        ("Łukasz Wrona urodził się w Łodzi i pracował w Gdańsku przez dziesięć lat.", "cp1250"),
        ("The village lies near Malahá in Spain, and was founded by farmers in the last century.", "cp1252"),
        ("José Ibarra was born in Málaga.", "mac_roman"),
        ("Иван родился в Москве.", "cp1251"),
        ("老文出生于北京并在上海的一家银行工作。", "gbk"),
        ("田中さんは東京で生まれました。", "cp932"),
    ],
)
def test_a_code_page_is_detected_and_named(write, text, encoding):
    with decoding(None) as decoded:
        assert read_text(path := write("a.txt", text.encode(encoding))) == text
    assert "--encoding" in decoded.guesses[path]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_wide_encodings_need_no_word(write, encoding):
    with decoding(None) as decoded:
        assert read_text(write("a.txt", "Ida Kern was born in Köln.".encode(encoding))) == "Ida Kern was born in Köln."
    assert not decoded.guesses


def test_a_stray_byte_spoils_nothing_else(write):
    assert read_text(write("a.txt", "Müller".encode() + b" didn\x92t")) == "Müller didn\u2019t"


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_a_named_encoding_holds_for_the_files_that_are_not_utf_8(write, tmp_path, name):
    text = f"José Ibarra was born in Málaga. {FILLER.strip()}"
    content = f"<html><body><p>{text}</p></body></html>" if name == "a.html" else text
    write(f"in/{name}", content.encode("mac_roman"))
    write("in/b.txt", text)
    with decoding("mac-roman") as decoded:
        assert read(tmp_path / "in") == ([text, text], [])
    assert not decoded.guesses


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(KbcError, match=encoding), decoding(encoding):
        pass


def test_word_leaves_out_what_is_struck_out_or_hidden(tmp_path):
    word = docx.Document()
    word.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
    word.styles.add_style("Also gone", WD_STYLE_TYPE.CHARACTER).base_style = word.styles["Gone"]
    paragraph = word.add_paragraph("Greta ")
    paragraph.add_run("never ").font.strike = False
    paragraph.add_run("once ").font.strike = True
    paragraph.add_run("twice ").font.double_strike = True
    paragraph.add_run("secretly ").font.hidden = True
    paragraph.add_run("styled ", style="Also gone")
    paragraph.add_run("left in 1950")
    paragraph.add_run("12").font.superscript = True
    word.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == (["Greta never left in 1950¹²"], [])


def test_word_gives_text_boxes_once_and_footnotes(tmp_path):
    word = docx.Document()
    word.add_paragraph("BODY")
    word.save(tmp_path / "plain.docx")
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    formats = "http://schemas.openxmlformats.org"
    link = f'<Relationship Id="n" Type="{formats}/officeDocument/2006/relationships/footnotes" Target="footnotes.xml"/>'
    with zipfile.ZipFile(tmp_path / "plain.docx") as plain, zipfile.ZipFile(tmp_path / "a.docx", "w") as rich:
        for name in plain.namelist():
            content = plain.read(name).replace(b"BODY</w:t>", f"Body.</w:t>{both}".encode())
            is_linking = name == "word/_rels/document.xml.rels"
            rich.writestr(name, content.replace(b"</Rel", f"{link}</Rel".encode()) if is_linking else content)
        note = "<footnote><p><r><t>Noted.</t></r></p></footnote>"
        rich.writestr(
            "word/footnotes.xml", f'<footnotes xmlns="{formats}/wordprocessingml/2006/main">{note}</footnotes>'
        )
    assert read(tmp_path / "a.docx") == (["Body.\n\nBoxed.\n\nNoted."], [])


@pytest.mark.parametrize(
    "struck", ["<del>Paris</del>", "<s>Paris</s>", '<span style="text-decoration: line-through">Paris</span>']
)
@pytest.mark.parametrize(("name", "frame"), [("a.html", "<html><body><p>{}</p></body></html>"), ("a.md", "{}")])
def test_markup_leaves_out_what_is_struck_out(write, name, frame, struck):
    [text], _ = read(write(name, frame.format(f"Otto was born in {struck}Lyon in 1950<sup><a>3</a></sup>. {FILLER}")))
    assert text.startswith("Otto was born in Lyon in 1950³. The press")


def test_markdown_reads_its_html_and_not_its_strikethrough(write):
    content = "~~In Paris.~~ In Lyon.  \nNext line.\n\n<div>In a block.</div>\n\n- one\n  - two\n"
    assert read(write("a.md", content)) == (["In Lyon.\nNext line.\n\nIn a block.\n\none\n\ntwo"], [])


def test_a_pdf_keeps_superscripts_apart_mends_words_and_names_scans(write):
    pdf = FPDF()
    pdf.set_font("Helvetica")
    pdf.add_page()
    for position, text in (("LINE", "Born in 1950"), ("SUP", "12,3"), ("LINE", ", she had 10"), ("SUP", "6")):
        pdf.char_vpos = position
        pdf.write(text=text)
    pdf.char_vpos = "LINE"
    pdf.write(text=" maps.")
    pdf.add_page()
    pdf.image(Image.new("L", (4, 4)), w=150)
    pdf.add_page()
    pdf.add_page()
    pdf.multi_cell(0, 6, "A well-\nknown man of Birming-\nham.")
    [text], [problem] = read(write("a.pdf", bytes(pdf.output())))
    assert text == "Born in 1950¹²,³, she had 10⁶ maps.\f\f\fA well-known man of Birmingham.\f"
    assert "a.pdf, page 2: only an image" in problem


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Here it is:\n```csv\nid,text\n1,"One.\n```\nMore."\n```\nAnything else?\n'),
        ("a.jsonl", '```json\n{"id": 1, "text": "One.\\n```\\nMore."}\n```\n'),
        ("a.json", '```json\n[{"id": 1,\n"text": "One.\\n```\\nMore."}]\n```\n'),
    ],
)
def test_a_fence_is_no_document(write, name, content):
    assert read(write(name, content)) == (["One.\n```\nMore."], [])


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compression_bomb_is_stopped_early(write, suffix, module):
    bomb, taken = write(f"a.csv.{suffix}", module.compress(b"1,Text.\n" * 2**17) * 900), 0
    with pytest.raises(KbcError, match="compression bomb"), open_bytes(bomb) as stream:
        while piece := stream.read(2**20):
            taken += len(piece)
    assert taken <= 2**26


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<html><body>" + "<div>" * 100_000 + FILLER),
        ("a.md", ">" * 100_000 + FILLER),
        ("a.xml", "<PubmedArticleSet>" + "<a>" * 100_000),
        ("a.json", "[" * 100_000 + json.dumps({"text": FILLER}) + "]" * 100_000),
    ],
    ids=range(4),
)
def test_endless_nesting_is_refused(write, name, content):
    texts, [problem] = read(write(name, content))
    assert not texts and name in problem and ("nested" in problem or "depth" in problem)


@pytest.mark.parametrize("control", ["\x1b[32m", "\0", "&#27;", "&#x1B;", "\uffff"])
def test_control_characters_stop_no_markup(write, control):
    [text], _ = read(write("a.md", f"<div>Ann{control}<del>not</del>{control}left. {FILLER}</div>"))
    assert text.startswith("Ann") and "left. The press" in text and "not" not in text


def test_a_list_saved_as_json_lines_is_read(write):
    assert read(write("a.jsonl", json.dumps([{"id": 1, "text": "One."}], indent=1))) == (["One."], [])
