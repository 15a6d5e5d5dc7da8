import pytest

from rdfkbc import KbcError

MESH = "http://id.nlm.nih.gov/mesh/"
NAMES = "id,name,synonyms,type\nD900001,velorin,VLR|velorin sodium,Chemical\nMESH:D900002,rash,,Disease\n"
PAIRS = "ChemicalID\tDiseaseID\nD900001\tMESH:D900002\n"
INDUCES = ":induces rdfs:domain :Chemical ; rdfs:range :Illness . :Illness rdfs:label 'disease' ."


@pytest.fixture
def asked(kb, write):
    def asked(query, **files):
        kb.load(*(write(name.replace("_", "."), content) for name, content in files.items()))
        kb.reason()
        return sorted(tuple(term.value for term in row.values()) for row in kb.query(query))

    return asked


def test_names_and_pairs_meet_by_id_and_take_the_terms_of_the_ontology(asked):
    query = "SELECT ?s ?alias ?name { ?s a :Chemical ; skos:altLabel ?alias ; :induces/skos:prefLabel ?name }"
    rows = asked(query, names_csv=NAMES, pairs_tsv=PAIRS, ontology_ttl=INDUCES)
    assert rows == [(f"{MESH}D900001", "VLR", "rash"), (f"{MESH}D900001", "velorin sodium", "rash")]


def test_without_an_ontology_each_relation_is_a_property_and_inferred_rows_are_no_facts(asked):
    table = "# A database\n" * 30 + (
        "# ChemicalName,ChemicalID,DiseaseName,DiseaseID,DirectEvidence,PubMedIDs\n#\n"
        "velorin,D900001,rash,MESH:D900002,marker/mechanism|therapeutic,1|2\n"
        "velorin,D900001,gout,OMIM:1,,3\n"
    )
    query = """SELECT ?s ?p ?o { ?a ?property ?b . ?property rdfs:domain/owl:disjointWith/rdfs:label "disease" .
               ?a rdfs:label ?s . ?property rdfs:label ?p . ?b rdfs:label ?o }"""
    assert asked(query, ctd_csv=table) == [("velorin", "marker/mechanism", "rash"), ("velorin", "therapeutic", "rash")]


def test_equal_numbers_of_two_classes_are_two_things(asked):
    files = {
        "drugs_csv": "drug_id;drug_name\n1;velorin\n",
        "effects_csv": "Effect ID,Name\n1,rash\n",
        "pairs_csv": "id,drug_id,effect_id\n7,1,1\n",
    }
    query = "SELECT ?a ?b { ?s ?p ?o . ?s skos:prefLabel ?a . ?o skos:prefLabel ?b }"
    assert asked(query, **files) == [("velorin", "rash")]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"a_csv": "velorin,rash\n"}, "ChemicalID and DiseaseID"),
        ({"a_csv": "id,name\n1,velorin\n"}, "line 2: the id 1 does not say what it numbers"),
        ({"a_csv": "ChemicalID,DiseaseID\nD900001,\n"}, "line 2: the diseaseid is empty"),
        ({"a_csv": "DiseaseID,ChemicalID\nD900002,D900001\n", "o_ttl": INDUCES}, "Swap the two columns"),
        ({"a_tsv": PAIRS, "o_ttl": INDUCES + INDUCES.replace("induces", "treats")}, "induces> or .*treats>"),
    ],
)
def test_an_unclear_table_is_refused_with_a_remedy(asked, files, problem):
    with pytest.raises(KbcError, match=problem):
        asked("ASK {}", **files)
