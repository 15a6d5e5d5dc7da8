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
    expected = [("velorin", "marker/mechanism", "rash"), ("velorin", "therapeutic", "rash")]
    assert asked(query, ctd_csv=table) == asked(query, ctd_csv=table.lower().replace("d9", "D9")) == expected


def test_equal_numbers_of_two_classes_are_two_things(asked):
    files = {
        "drugs_csv": "drug_id;drug_name\n1;velorin\n",
        "effects_csv": "Effect ID,Name\n1,rash\n",
        "pairs_csv": "id,drug_id,effect_id\n7,1,1.0\n",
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


@pytest.mark.parametrize(
    "header",
    ["subject_id,relation,object_id", "DrugID,DrugName,GeneID,GeneSymbol,OrganismID,Organism", "source_id,target_id"],
)
def test_ids_that_are_not_of_two_classes_are_refused(kb, write, header):
    with pytest.raises(KbcError, match="the ids of two classes"):
        kb.load(write("a.csv", f"{header}\nA,B\n"))


def test_a_list_of_names_stays_one_whatever_else_it_refers_to(asked):
    table = "name,id,country_id,party_id\n# A comment, with a comma\n#MeToo,M1,C1,P1\n"
    assert asked("SELECT ?name { ?s skos:prefLabel ?name }", names_csv=table) == [("#MeToo",)]


def test_a_number_is_of_the_class_of_its_column_and_a_type_may_be_a_prefixed_name(asked):
    files = {
        "drugs_csv": "DrugID,DrugName,Type\n1,velorin,:BetaBlocker\n2,doxamide,salt\n",
        "pairs_csv": "drug1_id,drug2_id,relation\n1,2,Blocks\n2,1,blocks\n",
        "ontology_ttl": ":Drug a owl:Class .",
    }
    query = "SELECT ?a ?b { ?s a :BetaBlocker, :Drug ; ?p ?o ; skos:prefLabel ?a . ?o ?p ?s ; skos:prefLabel ?b }"
    assert asked(query, **files) == [("velorin", "doxamide")]


def test_every_column_of_names_counts_and_the_others_are_named(kb, write, asked):
    files = {
        "genes_csv": "GeneSymbol,GeneName,GeneID,Synonyms\nVLR1,velorin receptor,1,NULL\nLOC2,,2,\n",
        "drugs_csv": "ChemicalName,ChemicalID,CasRN,MESHSynonyms,CTDCuratedSynonyms\nvelorin,D900001,,Velex|Velo,VLR\n",
    }
    query = "SELECT ?name (COALESCE(?a, '') AS ?alias) { ?s skos:prefLabel ?name OPTIONAL { ?s skos:altLabel ?a } }"
    assert asked(query, **files) == [
        *(("LOC2", ""), ("velorin", "VLR"), ("velorin", "Velex"), ("velorin", "Velo"), ("velorin receptor", "VLR1"))
    ]
    [remark] = kb.load(write("drugs.csv", files["drugs_csv"])).load_remarks
    assert remark.endswith("not used: the column CasRN.")


def test_a_relation_joins_the_first_two_of_three_things_and_a_placeholder_is_none(asked):
    table = (
        "ChemicalName,ChemicalID,GeneSymbol,GeneID,Organism,OrganismID,InteractionActions\n"
        "velorin,D900001,VLR1,1,Homo sapiens,9606,affects^binding\nvelorin,D900001,LOC2,2,,,NA\n"
    )
    query = "SELECT ?s ?p ?o { ?a ?b ?c . ?a rdfs:label ?s . ?b rdfs:label ?p . ?c rdfs:label ?o }"
    assert asked(query, ixns_csv=table) == [("velorin", "affects binding", "VLR1")]


def test_pairs_with_a_confidence_are_candidates(kb, write):
    kb.load(write("pairs.csv", "DrugID,EffectID,Confidence\nA,B,0.9\nA,C,0.1\n"))
    kb.reason()
    facts = kb.facts(status=["accepted", "rejected"])
    assert {(fact.object[-1], fact.status) for fact in facts} == {("B", "accepted"), ("C", "rejected")}
