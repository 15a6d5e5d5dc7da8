"""However a text was saved, it gives the same facts."""

import textwrap
import unicodedata

import docx
from fpdf import FPDF

SEED = """
:bornIn a owl:ObjectProperty ; rdfs:label "born in" ; rdfs:domain :Person ; rdfs:range :Place .
:ada rdfs:label "Ada Quill" ; :bornIn :tarn .  :tarn rdfs:label "Tarn" .  :sp a :Place ; rdfs:label "São Paulo" .
"""
TEXT = (
    "The almanac lists the people of the harbour, and what is known of their early years. "
    "Ada Quill was born in Tarn. José Müller was born in São Paulo. Bram Oakes was born in Leeds."
)


def test_every_way_to_save_a_text_gives_its_facts(kb, write, tmp_path):
    for name, content in {
        "clean.txt": TEXT.encode(),
        "utf-16.txt": TEXT.encode("utf-16"),
        "windows.txt": textwrap.fill(TEXT, 40).replace("\n", "\r\n").encode("cp1252"),
        "no-break.txt": TEXT.replace(" Oakes", "\N{NO-BREAK SPACE}Oakes")
        .replace(" in ", " in\N{NO-BREAK SPACE}")
        .encode(),
        "decomposed.txt": unicodedata.normalize("NFD", TEXT).encode(),
        "marked.md": TEXT.replace("Bram Oakes", "**Bram Oakes**").replace("Leeds", "[Leeds](leeds.md)").encode(),
        "page.html": f"<html><body><nav>Home</nav><article><p>{TEXT}</p></article></body></html>".encode(),
        "table.csv": f"Harbour people\r\nID;Text\r\nrow;{TEXT}\r\n".encode("utf-8-sig"),
    }.items():
        write(f"in/{name}", content)
    word, pdf = docx.Document(), FPDF()
    word.add_paragraph(TEXT)
    word.save(tmp_path / "in/word.docx")
    pdf.set_font("Helvetica")
    pdf.add_page()
    pdf.multi_cell(70, 6, TEXT)
    pdf.output(tmp_path / "in/print.pdf")

    report = kb.build(tmp_path / "in", load=write("seed.ttl", SEED))

    assert (report.counts["documents"], report.skipped) == (10, [])
    assert {str(fact): len({each.document for each in fact.evidence}) for fact in kb.facts()} == {
        "Ada Quill / born in / Tarn": 10,
        "José Müller / born in / São Paulo": 10,
        "Bram Oakes / born in / Leeds": 10,
    }
