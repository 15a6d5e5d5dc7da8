"""What the table extractor claims. Whether that is accepted is the scorer's business."""

import docx
import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.documents import Document, read_documents
from rdfkbc.documents.pipe_tables import table_text
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.bundled import bundled_file
from rdfkbc.rdf.terms import short_name
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.rdf_files import read_rdf

MUSIC = """
:Album a owl:Class ; owl:disjointWith :Person . :Song a owl:Class . :Person a owl:Class . :Firm a owl:Class .
:artist rdfs:domain :Album ; rdfs:range :Act .
:out a owl:FunctionalProperty ; rdfs:label "release date" ; rdfs:domain :Album ; rdfs:range xsd:date .
:label rdfs:label "record label" ; rdfs:domain :Album ; rdfs:range :Firm .
:producer rdfs:domain :Album ; rdfs:range :Person .
:sales rdfs:domain :Album ; rdfs:range xsd:integer .
"""
ALBUMS = [
    ["Title", "Artist", "Date of release", "Notes"],
    ["Night Ferry", "Ada Quill", "4 May 2018", "Sold well."],
    ["Paper Moons", "Nina Fox", "2016", ""],
]
STATED = {
    "Night Ferry / artist / Ada Quill",
    "Night Ferry / out / 4 May 2018",
    "Paper Moons / artist / Nina Fox",
    "Paper Moons / out / 2016",
}


def table(*rows):
    return table_text([row.split("|") for row in rows])


@pytest.fixture
def claims(write, tmp_path):
    """The asserted claims about a text or a document, each with its quote."""

    def claims(document, turtle=MUSIC):
        path = write("known.ttl", turtle) if turtle else bundled_file("ontologies", "starter.ttl")
        knowledge = Knowledge.build(read_rdf(path, "http://ex/", ReadLog()), [], "en")
        document = Document("d", document) if isinstance(document, str) else document
        [reading] = ExtractionPipeline(knowledge, tmp_path / "cache", base="http://ex/").read([document])
        assert not reading.unlocated
        found = {}
        for claim in reading.claims:
            occurrence = reading.occurrences[claim.occurrence]
            left, right = (document.text[slice(*reading.mentions[side].span)] for side in occurrence[:2])
            if occurrence.modality == "Asserted":
                quote = document.text[slice(*reading.quote(occurrence))]
                found[f"{left} / {short_name(claim.property)} / {right}"] = quote
        return found

    return claims


def html(rows):
    return (
        "<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows) + "</table>"
    )


def page(body):
    prose = "<p>" + "The studio has recorded many albums over the years, and some of them sold. " * 5 + "</p>"
    return f"<html><body><article>{prose}{body}</article></body></html>"


@pytest.mark.parametrize("kind", ["html", "md", "docx", "txt"])
def test_each_format_gives_the_same_claims_and_quotes(kind, claims, write, tmp_path):
    word = docx.Document()
    for row, cells in zip(word.add_table(3, 4).rows, ALBUMS, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    word.save(tmp_path / "a.docx")
    write("a.html", page(html(ALBUMS)))
    write("a.md", "\n".join(["|".join(ALBUMS[0]), "-|-|-|-", *("|".join(row) + "|" for row in ALBUMS[1:])]))
    write("a.txt", table_text(ALBUMS).replace("\n", "\r\n"))
    found = claims(*read_documents([tmp_path / f"a.{kind}"]))
    assert set(found) == STATED
    assert found["Night Ferry / artist / Ada Quill"] == "| Night Ferry | Ada Quill | 4 May 2018 | Sold well. |"


@pytest.mark.parametrize("kind", ["html", "md", "docx"])
def test_merged_cells_and_lists_in_cells(kind, claims, write, tmp_path):
    markup = """<table><caption>Studio albums</caption><tr><th>Label<th>Album<th>Producer(s)
        <tr><td rowspan=2>Tern Records<td><a href=x>Night Ferry</a><td><ul><li>Bram Oakes<li>Lena Hart</ul>
        <tr><th>Salt Road<span style="display: none">Sort Key</span><td>Omar Reed<br><s>Ivo Marsh</s>
        <tr><td colspan=3>Later Years</table>"""
    write("a.html", page(markup))
    write("a.md", markup)
    word = docx.Document()
    grid = word.add_table(4, 3)
    grid.cell(1, 0).merge(grid.cell(2, 0)).text = "Tern Records"
    grid.cell(3, 0).merge(grid.cell(3, 2)).text = "Later Years"
    texts = "Label", "Album", "Producer(s)", "Night Ferry", "Bram Oakes\nLena Hart", "Salt Road", "Omar Reed"
    for place, text in zip([(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 1), (2, 2)], texts, strict=True):
        grid.cell(*place).text = text
    word.save(tmp_path / "a.docx")
    assert set(claims(*read_documents([tmp_path / f"a.{kind}"]))) == {
        "Night Ferry / label / Tern Records",
        "Night Ferry / producer / Bram Oakes",
        "Night Ferry / producer / Lena Hart",
        "Salt Road / label / Tern Records",
        "Salt Road / producer / Omar Reed",
    }


@pytest.mark.parametrize(
    "rows",
    [
        ("Wine|Producer", "Red Hill|Bram Oakes"),
        ("Song|Artist|Producer", "Night Ferry|Ada Quill|Bram Oakes"),
        ("Album|Date", "Night Ferry|2018"),
        ("Album|Release date (planned)", "Night Ferry|2018"),
        ("Album|Release date|Release date", "Night Ferry|2018|2019"),
        ("Album|Sales (€ Mio.)", "Night Ferry|12"),
        ("Artist|Release date|Country", "Ada Quill|2018|France", "Nina Fox|2016|Germany"),
        ("Album|Producer|Release date", "Night Ferry|N/A|TBA", "Salt Road|self-produced|01/02/2018"),
        ("Genre|Title|Artist|Producer", "Folk|Night Ferry|Ada Quill|Lena Hart", "Folk|Salt Road|Ivo Marsh|Omar Reed"),
        ("Album|Producer", "Night Ferry|, Bram Oakes"),
        ("Album|Producer",),
    ],
)
def test_what_is_doubtful_gives_no_claim(rows, claims):
    assert claims(table(*rows)) == {}


def test_a_row_without_cells_is_passed_over(claims):
    assert set(claims("|\\|\n" + table_text(ALBUMS) + "\n\nMore\n\n|\\|\n|a|b|")) == STATED


def test_cells_are_read_without_remarks_and_totals(claims):
    text = table(
        "No.|Album|Sales (copies)|Label|Producer",
        '1|"Never Again"[2]|1,200|Tern Records, Inc.|Bram Oakes and Lena Hart (uncredited)',
        "No.|Album|Sales (copies)|Label|Producer",
        "2|If I Could|300|Fox and Hound|\N{EM DASH}",
        "|Total|1,500||",
    )
    assert set(claims(text)) == {
        "Never Again / sales / 1,200",
        "Never Again / label / Tern Records, Inc.",
        "Never Again / producer / Bram Oakes",
        "Never Again / producer / Lena Hart",
        "If I Could / sales / 300",
        "If I Could / label / Fox and Hound",
    }


def test_the_seed_explains_headers_that_the_ontology_does_not(claims):
    names = ':nf rdfs:label "Night Ferry" . :pm rdfs:label "Paper Moons" . :ada rdfs:label "Ada Quill" .'
    text = table(
        "Von|Titel|Jahr", "Ada Quill|Night Ferry|2018", "Nina Fox|Paper Moons|2016", "Ivo Marsh|Salt Road|2011"
    )
    one = f"{MUSIC} {names} :nf :artist :ada ."
    assert claims(text, one) == {}
    both = f'{one} :nf :out "2018-05-04"^^xsd:date .'
    assert {"Salt Road / artist / Ivo Marsh", "Salt Road / out / 2011"} < set(claims(text, both))
    assert "Salt Road / out / 2011" not in claims(text, f'{both} :pm :out "1999"^^xsd:gYear .')


def test_a_seed_that_disagrees_costs_a_named_column_nothing(claims):
    seed = ':nf rdfs:label "Night Ferry" ; :artist :cy ; :out "1999"^^xsd:gYear . :cy rdfs:label "Cy Dunn" .'
    assert set(claims(table_text(ALBUMS), MUSIC + seed)) == STATED


def test_equivalent_properties_are_no_rivals(claims):
    assert set(claims(table_text(ALBUMS), MUSIC + "<http://a/releaseDate> owl:equivalentProperty :out .")) == STATED


def test_the_subjects_are_the_first_names_that_are_no_codes(claims):
    text = table("Pos.|Name|Date of birth|Nationality", "GK|Jan Novak|3 May 1990 (age 34)|Spain")
    assert set(claims(text, None)) == {"Jan Novak / birthDate / 3 May 1990", "Jan Novak / nationality / Spain"}
    assert claims(table("Name|Guardian|Spouse", "Xq of Vane|John Smith|Anne Grey"), None) == {}
    assert set(claims(table("Country|Name|Born", "Spain|John Smith|1990"), None)) == {"John Smith / birthDate / 1990"}
    loose = ":Type a owl:Class . :name a rdf:Property . :default a rdf:Property ."
    assert claims(table("Name|Type|Default", "verbose|Boolean|False"), loose) == {}


def test_example_phrases_tell_a_column_s_direction(claims):
    text = table("Company|Founded|Founder|CEO", "Halden Optics|1987|Owen Pike|Mirela Voss")
    assert set(claims(text, None)) == {
        "Halden Optics / foundingDate / 1987",
        "Halden Optics / foundedBy / Owen Pike",
        "Mirela Voss / leads / Halden Optics",
    }
    assert claims(table("Film|Director", "Night Ferry|Owen Pike"), None) == {}


def test_an_infobox_is_about_the_title(claims):
    box = table("Born|4 May 1970; Leeds, England", "Spouse(s)|Bram Oakes (m. 1999)", "Children|2", "Height|1.7 m")
    found = claims(Document("d", f"Jane Quill is a singer.\n\nFacts\n\n{box}", "Jane Quill (singer)"), None)
    assert found == {
        "Jane Quill / birthDate / 4 May 1970": "| Born | 4 May 1970; Leeds, England |",
        "Jane Quill / birthPlace / Leeds": "| Born | 4 May 1970; Leeds, England |",
        "Jane Quill / spouse / Bram Oakes": "| Spouse(s) | Bram Oakes (m. 1999) |",
    }


def test_an_infobox_about_something_else_is_not_taken_for_the_title_s(claims):
    first, second = table("Artist|Ada Quill", "Release date|2018"), table("Artist|Nina Fox", "Release date|2016")
    assert claims(f"Best Records\n\nNight Ferry\n\n{first}") == {}
    assert claims(f"Some words.\n\n{first}") == {}
    assert set(claims(f"Best Records\n\nNight Ferry\n\n{first}\n\nPaper Moons\n\n{second}")) == {
        claim.replace("4 May ", "") for claim in STATED
    }
    named = table("Album|Salt Road", "Artist|Ivo Marsh")
    assert set(claims(f"Best Records\n\n{named}")) == {"Salt Road / artist / Ivo Marsh"}


def test_knowledge_loaded_later_and_exported_evidence_give_the_same_facts(kb, write, tmp_path):
    def facts(kb):
        kb.reason()
        return [fact.as_json() for fact in kb.facts()]

    ontology, document = write("music.ttl", MUSIC), write("a.md", table_text(ALBUMS))
    kb.load(write("first.ttl", ":a :knows :b ."))
    kb.extract(document)
    document.unlink()
    kb.load(ontology)
    found = facts(kb)
    assert len(found) == len(STATED)
    assert all(fact["evidence"][0]["extractors"] == ("tables",) for fact in found)
    kb.export(tmp_path / "evidence.trig", evidence=True)
    other = KnowledgeBase(tmp_path / "other")
    other.load(tmp_path / "first.ttl", ontology, tmp_path / "evidence.trig")
    assert facts(other) == found


def test_equal_cells_of_a_row_each_give_their_fact(kb, write):
    rows = table("Person|Place of birth|Place of death", "Ada Quill|Leeds|Leeds", "Tom Reed|Leeds|Paris")
    kb.build([write("a.md", rows), write("copy.md", rows)], load="starter")
    facts = [fact for fact in kb.facts() if fact.subject_label == "Ada Quill"]
    assert {(fact.predicate_label, len(fact.evidence)) for fact in facts} == {
        ("place of birth", 2),
        ("place of death", 2),
    }
