"""Claims from any tool are linked, located, quoted and attributed, or lose with a reason."""

import io
import json

import pytest

from rdfkbc import KbcError, KnowledgeBase

KBC = "https://w3id.org/rdfkbc#"
PAY = "Ada M. Quill draws her pay from Acme Inc."
TEXTS = [
    {"id": "d1", "text": f"It rained. {PAY}", "url": "https://example.org/d1"},
    {"id": "d2", "text": "Bram Oakes has never worked for Zenith Bank."},
]
WORKS = "Ada Quill / works for / Acme"


def claim(subject="ada quill", predicate="worksFor", value="ACME", **details):
    return {"subject": subject, "predicate": predicate, "object": value, "extractor": "my llm"} | details


@pytest.mark.parametrize(
    "source",
    [
        {"document": "d1"},
        {"document": "https://example.org/d1"},
        {"quote": "Quill draws her pay\nfrom acme"},
        {"document": "elsewhere.txt", "quote": PAY},
    ],
)
def test_a_claim_is_located_in_a_document_that_came_earlier_or_later(tmp_path, ontology, lines, facts, source):
    claims, documents = lines("claims.jsonl", claim(**source)), lines("documents.jsonl", *TEXTS)
    early, late = KnowledgeBase(tmp_path / "early"), KnowledgeBase(tmp_path / "late")
    early.load(ontology, claims)
    early.extract(documents)
    late.load(ontology)
    late.extract(documents)
    late.load(claims)
    assert facts(early) == (found := facts(late))
    assert [
        (each["document"], each["subject"], each["quote"], each["extractors"])
        for each in found[WORKS]["evidence"]
        if "extractors" in each
    ] == [("d1", (11, 23), PAY, ("my llm",))]
    assert "my llm" in str(late.explain("Ada Quill", "works for", "Acme"))


def test_each_flaw_is_a_rejected_fact_with_its_rule(kb, ontology, lines, facts):
    sure = {"document": "d1", "confidence": 0.99}
    claims = [
        claim("Bram Oakes", "works for", "Zenith Bank", document="d2", confidence=0.99),
        claim(value="Orbis", **sure),
        claim(value="N/A", **sure),
        claim(predicate="date of birth", value='"unknown"', **sure),
        claim(predicate="is nemesis of", **sure),
        claim(predicate="http://ex/sues", **sure),
    ]
    kb.load(ontology, lines("claims.jsonl", *claims))
    kb.extract(lines("documents.jsonl", *TEXTS))
    expected = {
        "Bram Oakes / works for / Zenith Bank": "onlyAsserted",
        "Ada Quill / works for / Orbis": "requireBothSides",
        "Ada Quill / works for / N/A": "requireValue",
        'Ada Quill / date of birth / "unknown"': "requireValue",
        "Ada Quill / is nemesis of / Acme": "requireKnownProperty",
        "Ada Quill / sues / Acme": "requireKnownProperty",
    }
    found = facts(kb)
    assert {name: (found[name]["status"], found[name]["violates"]) for name in expected} == {
        name: ("rejected", KBC + rule) for name, rule in expected.items()
    }
    for name, rule in expected.items():
        explanation = str(kb.explain(*name.split(" / ")))
        assert f"kbc:{rule}" in explanation and "my llm" in explanation


def test_a_row_with_only_a_confidence_may_bring_a_property_by_its_iri_alone(kb, ontology, write, facts):
    rows = [f"Ada Quill,{name},Acme,0.9" for name in ("sues", "SUES", ":owns")]
    kb.load(ontology, write("claims.csv", "\n".join(["subject,predicate,object,confidence", *rows])))
    assert sorted((name.lower(), fact["status"]) for name, fact in facts(kb).items()) == [
        ("ada quill / owns / acme", "accepted"),
        ("ada quill / sues / acme", "rejected"),
    ]


def test_a_flawed_claim_neither_weakens_a_fact_nor_counts_as_its_evidence(kb, ontology, lines, facts):
    kb.load(ontology, lines("claims.jsonl", claim(document="d2", confidence=0.01), claim(confidence=0.8)))
    kb.extract(lines("documents.jsonl", TEXTS[1]))
    fact = facts(kb)[WORKS]
    assert (fact["status"], fact["confidence"]) == ("accepted", 0.8)
    assert [each["document"] for each in fact["evidence"]] == [None]


def test_without_its_text_a_claim_is_a_candidate_that_is_linked_and_keeps_its_quote(kb, ontology, write, facts):
    table = """subject\tpredicate\tobject\tscore\tquote\tdocument
        Ada M. Quill\tWorks_For\tAcme Inc.\t0.75\tShe is with Acme.\td7
        ada quill\t:worksFor\tACME\t0.75\t\t
        Ada Quill\tdate of birth\tMay 4, 1970\t\t\td7"""
    assert kb.load(ontology, write("claims.tsv", table)).load_remarks == []
    found = facts(kb)
    assert {name: (fact["status"], fact["confidence"]) for name, fact in found.items()} == {
        WORKS: ("accepted", 0.9),
        "Ada Quill / date of birth / 1970-05-04": ("accepted", 0.6),
    }
    (evidence,) = found[WORKS]["evidence"]
    assert (evidence["document"], evidence["quote"], evidence["extractors"]) == (
        "d7",
        "She is with Acme.",
        ("claims.tsv",),
    )
    assert "She is with Acme." in str(kb.explain("Ada Quill", "works for", "Acme"))
    kb.export(spreadsheet := io.BytesIO(), "csv")
    assert b"She is with Acme.,d7" in spreadsheet.getvalue()


def test_a_date_is_located_as_its_column_spells_dates(kb, ontology, write, lines, facts):
    rows = (
        "subject;predicate;object;document;score\nAda Quill;birthDate;04/05/1970;d3;n/a\nBram;birthDate;31/01/1960;;0,9"
    )
    kb.load(ontology, write("claims.csv", rows))
    kb.extract(lines("documents.jsonl", {"id": "d3", "text": "Ada Quill was born on May 4, 1970."}))
    (evidence,) = facts(kb)["Ada Quill / date of birth / 1970-05-04"]["evidence"]
    assert (evidence["object"], evidence["extractors"]) == ((22, 33), ("claims.csv",))


def test_a_new_name_is_the_entity_that_a_text_makes_of_it_and_can_be_merged(kb, ontology, write, facts):
    rows = "subject,predicate,object,confidence\nBram Oakes,works for,The Zenith Corp.,0.9\nBram O.,works for,Acme,0.9"
    kb.load(ontology, write("claims.csv", rows))
    new = ["https://example.org/kb/bram_oakes", "https://example.org/kb/zenith_corp"]
    assert [facts(kb)["Bram Oakes / works for / The Zenith Corp."][side] for side in ("subject", "object")] == new
    kb.review.merge("Bram O.", "Bram Oakes")
    assert {fact["subject"] for fact in facts(kb).values()} == {new[0]}


def test_of_two_bearers_of_a_name_the_one_that_fits_is_meant(kb, ontology, write, lines, facts):
    kb.load(
        ontology, write("more.ttl", ':a a :Person ; rdfs:label "Acme" .'), lines("claims.jsonl", claim(value="Acme"))
    )
    assert facts(kb)[WORKS]["object"] == "http://ex/acme"


@pytest.mark.parametrize("has_text", [False, True])
def test_a_quote_in_the_export_vocabulary_makes_a_claim(kb, ontology, write, lines, facts, has_text):
    statement = f"""@prefix oa: <http://www.w3.org/ns/oa#> . @prefix prov: <http://www.w3.org/ns/prov#> .
        :ada :worksFor :acme .
        [] rdf:subject :ada ; rdf:predicate :worksFor ; rdf:object :acme ; kbc:confidence 0.9 ;
           kbc:evidence [ oa:hasSource :d9 ; prov:wasAttributedTo :tool ; oa:hasSelector [ oa:exact "{PAY}" ] ] ."""
    kb.load(ontology, write("claims.ttl", statement))
    if has_text:
        kb.extract(lines("documents.jsonl", *TEXTS))
    fact = facts(kb)[WORKS]
    assert fact["status"] == "accepted"
    assert [
        (each["document"], each["quote"], each["extractors"]) for each in fact["evidence"] if "extractors" in each
    ] == [("d1" if has_text else "http://ex/d9", PAY, ("http://ex/tool",))]
    assert not kb.query("ASK { ?s <http://www.w3.org/ns/oa#exact> ?o }")


def test_a_label_with_a_confidence_is_a_claim_and_no_ground_truth(kb, ontology, lines, facts):
    label = {"subject": [0, 10], "predicate": "http://ex/worksFor", "object": [32, 43], "confidence": 0.05}
    kb.load(ontology)
    kb.extract(lines("documents.jsonl", TEXTS[1] | {"facts": [label]}))
    assert facts(kb)["Bram Oakes / works for / Zenith Bank"]["status"] == "rejected"


def test_exported_evidence_keeps_what_became_of_claims(kb, tmp_path, ontology, lines, facts):
    claims = lines("claims.jsonl", claim(document="d1"), claim(value="Orbis", document="d1"))
    kb.load(ontology, claims)
    kb.extract(lines("documents.jsonl", *TEXTS))
    kb.export(tmp_path / "evidence.ttl", evidence=True)
    other = KnowledgeBase(tmp_path / "other")
    other.load(ontology, claims, tmp_path / "evidence.ttl")
    assert facts(other) == facts(kb)


def test_a_claim_that_comes_after_loaded_evidence_is_checked_against_it(kb, tmp_path, ontology, lines, facts):
    texts = [*TEXTS, {"id": "d3", "text": "Cleo Marsh was up early. Orbis pays Marsh."}]
    kb.load(ontology, lines("early.jsonl", claim("Cleo Marsh", "date of birth", "1970", document="d3")))
    kb.extract(lines("documents.jsonl", *texts))
    kb.export(tmp_path / "evidence.ttl", evidence=True)
    later = [
        claim("Oakes", document="d2"),
        claim("Oakes", value="Zenith Bank", document="d2"),
        claim("Marsh", value="Orbis", document="d3", confidence=0.9),
    ]
    other = KnowledgeBase(tmp_path / "other")
    other.load(ontology, tmp_path / "evidence.ttl", lines("later.jsonl", *later))
    found = facts(other)
    assert found["Bram Oakes / works for / Acme"]["violates"] == f"{KBC}requireBothSides"
    denied = found["Bram Oakes / works for / Zenith Bank"]
    assert denied["violates"] == f"{KBC}onlyAsserted"
    assert ("my llm",) in [each.get("extractors") for each in denied["evidence"]]
    paid = found["Cleo Marsh / works for / Orbis"]
    assert paid["status"] == "accepted" and "Orbis pays Marsh." in [each["quote"] for each in paid["evidence"]]


def test_a_rejected_claim_is_about_the_things_of_its_document(kb, ontology, lines, facts):
    flawed = claim("Oakes", value="Orbis", document="d2"), claim("Oakes", "admires", "Zenith", document="d2")
    kb.load(ontology, lines("claims.jsonl", claim("Bram Oakes", value="Zenith Bank", document="d2"), *flawed))
    kb.extract(lines("documents.jsonl", TEXTS[1]))
    found = facts(kb)
    assert len(found) == 3
    assert len({fact["subject"] for fact in found.values()}) == 1
    assert "Bram Oakes / admires / Zenith Bank" in found


BARE = json.dumps({"subject": "Ada Quill", "predicate": "works for", "object": "Acme"}, indent=1)
WRAPPED = json.dumps({"document": "d1", "triples": [json.loads(BARE)]})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.json", json.dumps([claim(document="d1")], indent=2)),
        ("list.jsonl", json.dumps([claim(document="d1")])),
        ("fenced.json", f'```json\n{{"document": "d1", "claims": [{BARE}]}}\n```\n'),
        ("wrapped.json", f"[{WRAPPED}]"),
        ("wrapped.jsonl", f'{WRAPPED}\n{{"document": "d2", "triples": []}}\n'),
    ],
)
def test_claims_as_language_models_wrap_them(kb, ontology, write, name, text, facts):
    assert not kb.load(ontology, write(name, text)).skipped
    assert [each["document"] for each in facts(kb)[WORKS]["evidence"]] == ["d1"]


def test_json_that_is_cut_off_is_refused(kb, write):
    with pytest.raises(KbcError, match=r"cut\.json: is not JSON"):
        kb.load(write("cut.json", f"[{BARE}, {BARE}"[:-9]))


def test_rows_that_cannot_be_used_are_named_and_the_rest_are_loaded(kb, ontology, write, lines, facts):
    seed = {"subject": "Ada Quill", "predicate": "date of birth", "object": 1970}
    file = lines("claims.jsonl", claim(), claim(value=""), claim(confidence=7), claim(value=["a", "b"]), [1], seed)
    report = kb.load(ontology, write(file.name, file.read_text() + '{"subject": "cut'))
    causes = [
        "2: the object is empty",
        "3: the confidence '7'",
        "4: the object ['a', 'b']",
        "5: a row must",
        "7: Unterm",
    ]
    assert len(report.skipped) == len(causes)
    assert all(any(f"claims.jsonl, line {cause}" in each for each in report.skipped) for cause in causes)
    assert list(facts(kb)) == [WORKS]
    assert kb.explain("Ada Quill", "date of birth", "1970").facts[0].origin == "seed"


def test_documents_are_sent_to_extract(kb, lines):
    with pytest.raises(KbcError, match="Documents go to `extract`"):
        kb.load(lines("documents.jsonl", *TEXTS))


def test_the_summary_names_unknown_predicates_and_another_label_maps_one(kb, write):
    rows = [{"subject": "Ada Quill", "predicate": "born_in", "object": "Tarn", "extractor": "my-llm"}]
    kb.load("starter", tables={"my-llm": rows})
    assert any("1 in all: born_in." in note for note in kb.reason(fast=True).notes)
    label = '<https://w3id.org/rdfkbc/starter#birthPlace> <http://www.w3.org/2004/02/skos/core#altLabel> "born in" .'
    kb.load(write("mapping.nt", label))
    assert kb.reason().notes == [] and list(map(str, kb.facts())) == ["Ada Quill / place of birth / Tarn"]
