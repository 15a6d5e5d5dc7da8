"""The OBO format. The terms are invented."""

import gzip

import fastobo
import pytest

from rdfkbc.errors import KbcError
from rdfkbc.rdf.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS
from rdfkbc.sources.loading import read_triples
from rdfkbc.sources.log import ReadLog

ONTOLOGY = """format-version: 1.4
default-namespace: toy
ontology: toy

[Term]
id: TOY:1
name: velar gland
def: "A gland, \\"so called\\"." [PMID:1]
synonym: "velum" EXACT []
synonym: "velar body" RELATED []
is_a: TOY:2 ! gland
relationship: part_of TOY:3
disjoint_from: TOY:3

[Term]
id: TOY:4
intersection_of: TOY:2
intersection_of: feeds TOY:3

[Term]
id: TOY:5
is_obsolete: true

[Typedef]
id: part_of
name: part of
xref: BFO:0000050
is_transitive: true

[Typedef]
id: feeds
domain: TOY:2
range: TOY:3
is_symmetric: false
transitive_over: part_of
"""


def read(path):
    problems = []
    return set(read_triples(path, "urn:base/", ReadLog(lambda problem: problems.append(str(problem))))), problems


def test_the_triples_are_among_those_of_fastobo_s_own_conversion(write, tmp_path):
    """That is experimental, and fails whole on what a header lacks, so it serves only as an oracle."""
    plain = ONTOLOGY.replace("xref: BFO:0000050\n", "")
    fastobo.dump_owl(fastobo.loads(plain), str(tmp_path / "toy.rdf"), format="rdf")
    theirs, ours = (
        {tuple("_" if term.startswith("_:") else term for term in triple) for triple in read(path)[0]}
        for path in (tmp_path / "toy.rdf", write("toy.obo", plain))
    )
    assert ours <= theirs
    assert all(p in OBO_IN_OWL or "#annotated" in p or (s, p) == ("_", RDF.type) for s, p, _ in theirs - ours)


def test_a_relation_takes_the_iri_of_its_standard_cross_reference(write):
    triples, _ = read(write("toy.obo", ONTOLOGY))
    assert (OBO.BFO_0000050, RDF.type, OWL.TransitiveProperty) in triples
    assert {o for _, p, o in triples if p == OWL.onProperty} == {OBO.BFO_0000050, OBO["toy#feeds"]}
    assert {OBO.BFO_0000050, OBO["toy#feeds"]} < {o for _, p, o in triples if p == RDF.first}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("toy.obo.gz", gzip.compress(ONTOLOGY.encode())),
        ("toy.txt", ONTOLOGY.encode("utf-8-sig")),
        ("toy.obo", ONTOLOGY.replace("\n", " \r\n").rstrip().encode("utf-16")),
        ("toy.obo", ONTOLOGY.replace("is_a:", "xref: a b c\ncreation_date: May\nown_tag: 1\nis_a:")),
    ],
)
def test_other_forms_give_the_same(write, name, content):
    assert read(write(name, content)) == read(write("plain/toy.obo", ONTOLOGY))


def test_a_bad_line_costs_itself_and_a_bad_id_its_stanza(write):
    content = '[Term]\nid: A:1\nsynonym: bare\nname: one\n\n[Term]\nname: two\n\n[Term]\nid: A:3\nsynonym: "c" EXACT []'
    triples, problems = read(write("bad.obo", content))
    assert {(s, o) for s, p, o in triples if p in (RDFS.label, OBO_IN_OWL.hasExactSynonym)} == {
        (OBO.A_1, '"one"'),
        (OBO.A_3, '"c"'),
    }
    assert [each.split(": ")[0].rpartition(", ")[2] for each in problems] == ["line 3", "line 7"]


def test_instances_and_own_id_spaces(write):
    content = "idspace: X http://ex/\n[Instance]\nid: X:tom\ninstance_of: X:Cat\nrelationship: X:chases X:jerry\n"
    triples, _ = read(write("pets.obo", content))
    tom = "<http://ex/tom>"
    assert {(tom, RDF.type, "<http://ex/Cat>"), (tom, "<http://ex/chases>", "<http://ex/jerry>")} < triples


def test_a_web_page_is_refused(write):
    with pytest.raises(KbcError, match=r"go\.obo: .*Download the raw file"):
        read(write("go.obo", "<html>Not found</html>"))
