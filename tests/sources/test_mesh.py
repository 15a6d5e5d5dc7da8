"""MeSH in each of its published shapes. The records are invented."""

import pytest

MESH, BIOPORTAL = "http://id.nlm.nih.gov/mesh/", "http://purl.bioontology.org/ontology/MESH/"

NLM_RDF = """@prefix m: <{}> . @prefix v: <http://id.nlm.nih.gov/mesh/vocab#> .
m:D900001 a v:TopicalDescriptor ; rdfs:label "Velorin"@en ; v:preferredConcept m:M1 ; v:concept m:M2 ;
  v:treeNumber m:D02.1 ; v:dateCreated "1999-01-01"^^xsd:date ; v:seeAlso m:D900101 .
m:M1 a v:Concept ; rdfs:label "Velorin"@en ; v:preferredTerm m:T1 .  m:T1 v:prefLabel "Velorin"@en .
m:M2 a v:Concept ; rdfs:label "Velex"@en ; v:term m:T2 .  m:T2 v:prefLabel "Velex"@en ; v:altLabel "Velexes"@en .
m:D02.1 a v:TreeNumber ; rdfs:label "D02.1"@en .
m:D900001Q000009 rdfs:label "Velorin/adverse effects"@en ; v:hasDescriptor m:D900001 .
m:D900101 rdfs:label "Rash"@en ; v:treeNumber m:C17 ."""
RECORD = """<DescriptorRecord><DescriptorUI>{}</DescriptorUI><DescriptorName><String>{}</String></DescriptorName>
<TreeNumberList><TreeNumber>{}</TreeNumber></TreeNumberList>
<ConceptList><Concept><TermList>{}</TermList></Concept></ConceptList></DescriptorRecord>"""
TERMS = "".join(f"<Term><String>{name}</String></Term>" for name in ("Velorin", "Velex", "Velexes"))
FILES = {
    "mesh.ttl": NLM_RDF.format(MESH),
    "mesh2025.ttl": NLM_RDF.format(f"{MESH}2025/"),
    "desc2025.xml": '<?xml version="1.0"?><!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd"><DescriptorRecordSet>'
    f"{RECORD.format('D900001', 'Velorin', 'D02.1', TERMS)}{RECORD.format('D900101', 'Rash', 'C17', '')}"
    "</DescriptorRecordSet>",
    "bioportal.ttl": f"""@prefix b: <{BIOPORTAL}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        b:D900001 a owl:Class ; skos:prefLabel "Velorin"@en ; skos:altLabel "Velex"@en, "Velexes"@en ; b:MN "D02.1" .
        b:D900101 a owl:Class ; rdfs:subClassOf owl:Thing ; skos:prefLabel "Rash"@en ; b:MN "C17" .""",
    "bioportal.csv": "Class ID,Preferred Label,Synonyms\n"
    f"{BIOPORTAL}D900001,Velorin,Velex|Velexes\n{BIOPORTAL}D900101,Rash,\n",
}


@pytest.mark.parametrize("name", FILES)
def test_records_have_their_names_under_the_iris_of_the_pairs(kb, write, name):
    kb.load(write(name, FILES[name]), write("pairs.csv", "ChemicalID,DiseaseID\nD900001,MESH:D900101\n"))
    kb.reason()
    query = """SELECT ?s ?name ?class { ?s rdfs:label|skos:prefLabel|skos:altLabel ?name
               OPTIONAL { ?s a/rdfs:label ?class } FILTER CONTAINS(LCASE(STR(?s)), "mesh") }"""
    assert sorted(tuple(term.value for term in row.values()) for row in kb.query(query)) == [
        *((f"{MESH}D900001", each, "chemical") for each in ("Velex", "Velexes", "Velorin")),
        (f"{MESH}D900101", "Rash", "disease"),
    ]


def test_the_tree_gives_a_class_and_a_user_s_own_facts_stay(kb, write):
    kb.load(write("mesh.ttl", NLM_RDF.format(MESH) + "m:D900001 :induces m:D900101 ."))
    kb.reason()
    assert kb.query('ASK { ?s :induces ?o ; a/rdfs:label "chemical" . ?o a/rdfs:label "disease" }')
