import json

import pytest

from rdfkbc.documents import read_documents

PUBTATOR = "11|t|Zörex and rash.\n11|a|It itched. Zörex helps.\n11\t27\t32\tZörex\tChemical\tMESH:D000001\n"
INFONS = {"type": "Chemical", "identifier": "MESH:D000001"}
DOCUMENT = {
    "id": "11",
    "passages": [
        {"offset": 0, "infons": {"type": "title"}, "text": "Zörex and rash."},
        {
            "offset": 16,
            "text": "It itched. Zörex helps.",
            "annotations": [{"infons": INFONS, "text": "Zörex", "locations": [{"offset": 27, "length": 5}]}],
        },
        {"offset": 40, "infons": {"section_type": "REF"}, "text": "Another article."},
    ],
}
XML = """<collection><source>PubTator</source><document><id>11</id>
<passage><infon key="type">title</infon><offset>0</offset><text>Zörex and rash.</text></passage>
<passage><offset>17</offset>
  <sentence><offset>17</offset><text>It itched.</text></sentence>
  <sentence><offset>28</offset><text>Zörex helps.</text>
    <annotation><infon key="type">Chemical</infon><infon key="MESH">D000001</infon>
      <location offset="28" length="6"/><text>Zörex</text></annotation>
  </sentence>
</passage></document></collection>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", XML),
        ("a.json", json.dumps({"source": "PubMed", "documents": [DOCUMENT]})),
        ("a.json", json.dumps([{"source": "PMC", "documents": [DOCUMENT]}])),
        ("a.json", json.dumps({"PubTator3": [DOCUMENT]})),
        ("a.jsonl", json.dumps(DOCUMENT)),
    ],
    ids=range(5),
)
def test_bioc_gives_the_documents_of_pubtator(write, name, content):
    expected = list(read_documents([write("a.pubtator", PUBTATOR)]))
    assert expected[0].mentions and list(read_documents([write(name, content)])) == expected


def test_offsets_may_count_bytes(write):
    passage = {"offset": 0, "text": "Ää Zorex", "annotations": [{"text": "Zorex", "locations": [{"offset": 5}]}]}
    [document] = read_documents([write("a.json", json.dumps({"documents": [{"id": "a", "passages": [passage]}]}))])
    assert [each.span for each in document.mentions] == [(3, 8)]


def test_a_broken_document_is_named_and_the_others_are_kept(write):
    content, problems = {"documents": [{"id": "a", "passages": [{"offset": 0, "text": 5}]}, DOCUMENT]}, []
    assert [each.id for each in read_documents([write("a.json", json.dumps(content))], problems.append)] == ["11"]
    assert "a.json, document 1" in str(*problems)
