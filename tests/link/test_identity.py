"""One thing is one entity across documents, tables and claims, and keeps its IRI and its decisions."""

import io
import json

import pyoxigraph as ox
import pytest

from rdfkbc import KbcError, KnowledgeBase

KB = "https://example.org/kb/"
ALL = ["accepted", "known", "rejected"]
PAINTER = "John Smith was born on 3 May 1950. Smith is a painter of seascapes. He lives in Lisbon."
KEEPER = "John Smith was born on 9 June 1981. Smith is a goalkeeper. He plays for Harwick Rovers."


@pytest.fixture
def build(kb, write):
    """Adds documents, given by id, and reasons."""

    def build(*load, into=kb, **texts):
        rows = "\n".join(json.dumps({"id": id_, "text": text}) for id_, text in texts.items())
        into.build(write(f"{'-'.join(texts)}.jsonl", rows), load=["starter", *load], workers=1, fast=True)
        return into

    return build


def triples(kb, status="accepted"):
    facts = kb.facts(status=status)
    return {(fact.subject.removeprefix(KB), fact.predicate_label, fact.object.removeprefix(KB)) for fact in facts}


def subjects(kb, status="accepted"):
    """By document, the subjects of the facts that it states."""
    found = {}
    for fact in kb.facts(status=status):
        for evidence in fact.evidence:
            found.setdefault(evidence.document, set()).add(fact.subject.removeprefix(KB))
    return found


def quads(kb):
    kb.export(output := io.BytesIO(), "nq")
    return output.getvalue()


def redirects(kb):
    same = (quad for quad in ox.parse(quads(kb), ox.RdfFormat.N_QUADS) if quad.predicate.value.endswith("#sameAs"))
    return {quad.subject.value.removeprefix(KB): quad.object.value.removeprefix(KB) for quad in same}


def test_titles_middle_names_accents_and_legal_forms_make_no_second_entity(kb, build):
    build(
        a="Rep. Janet Crewe is the chairwoman of Tampa Trust. First Lady Marta Olsen lives in Dallas.",
        b="Janet Crewe studied at Harvard University. Marta Olsen was born in Zürich.",
        c="Helen Rodham Carver founded Marlin Corporation.",
        d="Helen Carver was born in Zurich. Marlin Corp. is based in Dallas.",
        e="Helen R. Carver lives in Dallas.",
    )
    assert triples(kb) >= {
        ("janet_crewe", "leads", "tampa_trust"),
        ("janet_crewe", "studied at", "harvard_university"),
        ("marta_olsen", "lives in", "dallas"),
        ("marta_olsen", "place of birth", "zurich"),
        ("marlin_corp", "founded by", "helen_rodham_carver"),
        ("marlin_corp", "based in", "dallas"),
        ("helen_rodham_carver", "place of birth", "zurich"),
        ("helen_rodham_carver", "lives in", "dallas"),
    }
    assert redirects(kb)["helen_carver"] == "helen_rodham_carver"
    for name in ("Helen Carver", f"{KB}helen_carver"):
        assert kb.explain(name, "place of birth", "Zurich").facts[0].status == "accepted"


def test_names_that_contradict_each_other_stay_apart(kb, build):
    build(
        a="John A. Reed was born in Leeds.",
        b="John B. Reed was born in Leeds.",
        c="John Reed Jr. was born in Leeds.",
        d="George W. Tull was born in Hull.",
        e="George Tull is the father of George W. Tull.",
    )
    found = subjects(kb)
    assert len(found["a"] | found["b"] | found["c"]) == 3
    assert ("george_tull", "child", "george_w_tull") in triples(kb)


@pytest.mark.parametrize("step", [1, -1])
def test_a_city_and_companies_of_one_name_keep_their_own_iris_in_any_order(kb, build, step):
    batches = [
        {"a": "Omar Reed was born in Phoenix.", "b": "Delta Ltd was founded in 1990."},
        {"c": "Phoenix Corporation was founded in 1970.", "d": "Delta Inc. was founded in 1928."},
    ][::step]
    before = triples(build(**batches[0]))
    assert len(before) == 2 and before < triples(build(**batches[1]))
    assert triples(kb, ALL) == {
        ("omar_reed", "place of birth", "phoenix"),
        ("phoenix_corp", "founding date", "1970"),
        ("delta_ltd", "founding date", "1990"),
        ("delta_inc", "founding date", "1928"),
    }


def test_they_stay_apart_within_a_document_and_from_loaded_names(kb, build, write):
    build(a="Denver Corporation is based in Denver. Orbis Ltd was founded in 1990. Orbis Inc. was founded in 1928.")
    assert triples(kb, ALL) == {
        ("denver_corp", "based in", "denver"),
        ("orbis_ltd", "founding date", "1990"),
        ("orbis_inc", "founding date", "1928"),
    }
    rows = "subject,predicate,object\nOrbis Ltd,based in,Denver"
    kb.load(write("seed.csv", rows))
    before = triples(kb)
    kb.reason()
    assert triples(kb) == before


def test_namesakes_are_told_by_birth_dates_and_then_by_context(kb, build, tmp_path):
    more = {
        "c": "The goalkeeper John Smith left Harwick Rovers. John Smith lives in Leeds.",
        "d": "John Smith studied at Tarn College. He is known for his seascapes of Lisbon.",
        "e": "John Smith works for Zenith Bank.",
    }
    before = triples(build(a=PAINTER))
    build(b=KEEPER, **more)
    found = subjects(kb)
    assert before < triples(kb) and not any("date" in property_ for _, property_, _ in triples(kb, "rejected"))
    assert found["a"] == found["d"] == {"john_smith"} and found["b"] == found["c"] == {"john_smith-1981"}
    assert len(found["e"] - found["a"] - found["b"]) == 1
    other = build(into=KnowledgeBase(tmp_path / "other"), **more)
    assert quads(build(into=other, b=KEEPER, a=PAINTER)) == quads(kb)

    pairs = [{pair.entity, pair.other} for pair in kb.review.duplicates()]
    assert len(pairs) == 2 and all(KB + min(found["e"]) in pair for pair in pairs)


def test_a_slip_in_a_date_is_still_a_conflict(kb, build, write):
    seed = write(
        "seed.ttl", ':e rdfs:label "Eve Marsh" ; <https://w3id.org/rdfkbc/starter#birthDate> "1950"^^xsd:gYear .'
    )
    build(
        seed,
        a="Ada Quill was born on 3 May 1950.",
        b="Ada Quill was born on 8 May 1950.",
        c="Eve Marsh was born in 1962.",
        d="Eve Marsh was born in 1988. She lives in Lisbon.",
    )
    found = subjects(kb, ALL)
    assert found["a"] == found["b"] and found["c"] == {"http://ex/e"} and found["d"] == {"eve_marsh"}
    assert len(triples(kb, "rejected")) == 2


def test_a_family_name_goes_to_its_bearer_only_if_the_context_speaks_for_it(kb, build):
    build(
        a="Rita Okafor is the president of Tampa Trust, a charity for harbour seals.",
        b="Ms. Okafor was born in Denver. Harbour seals owe much to Tampa Trust.",
        c="Mr. Okafor was born in Leeds.",
        d="Tom Vale lives in Hull. He breeds bees. Mrs. Vale was born in Porto.",
    )
    found = subjects(kb)
    assert found["a"] == found["b"] == {"rita_okafor"} != found["c"] and len(found["d"]) == 2


@pytest.mark.parametrize(
    ("name", "content", "subject"),
    [
        ("claims.csv", "subject,predicate,object,confidence\nBram Oakes,place of birth,Denver,0.9", "bram_oakes"),
        ("seed.csv", "subject,predicate,object\nBram Oakes,place of birth,Denver", "bram_oakes"),
        ("names.ttl", ':bram rdfs:label "Bram Oakes" .', "http://ex/bram"),
    ],
)
def test_decisions_hold_when_a_loaded_file_names_their_subject(kb, build, write, name, content, subject):
    build(a="Bram Oakes works for Zenith Bank.")
    kb.review.reject(("Bram Oakes", "works for", "Zenith Bank"))
    kb.review.add("Bram Oakes", "lives in", "Hull")
    kb.load(write(name, content))
    kb.reason()
    assert triples(kb, "rejected") == {(subject, "works for", "zenith_bank")} and (
        subject,
        "lives in",
        "hull",
    ) in triples(kb)
    assert redirects(kb).get("bram_oakes", "bram_oakes") == subject
    kb.export(output := io.BytesIO(), "nt")
    assert (b"#sameAs> <http://ex/bram>" in output.getvalue()) == (subject == "http://ex/bram")
    [fact] = kb.explain(f"{KB}bram_oakes", "works for", "Zenith Bank").facts
    assert fact.decision == "rejected" and kb.review.undo(fact).kind == "reject"


def test_a_takeover_and_a_merge_can_be_refused(kb, build, write):
    names = write("names.ttl", ':bram rdfs:label "Bram Oakes" .')
    build(names, a="Bram Oakes lives in Hull.", b="Ann B. Lee lives in Hull.", c="Ann Lee lives in Leeds.")
    kb.review.separate(f"{KB}bram_oakes", "http://ex/bram")
    kb.review.separate(f"{KB}ann_lee", f"{KB}ann_b_lee")
    kb.reason()
    assert subjects(kb) == {"a": {"bram_oakes"}, "b": {"ann_b_lee"}, "c": {"ann_lee"}}


def test_tables_and_claims_are_linked_as_text_is(kb, write):
    seed = """subject,predicate,object
        Dr. Ada Quill,works for,Acme Inc.
        Ada M. Quill,lives in,Zürich
        Acme,based in,Zurich
        Phoenix Corporation,based in,Phoenix
        Delta Ltd,owned by,Delta Inc.
        Help!,sequel of,The Help
    """
    claims = "subject,predicate,object,confidence\nBo C. Ray,works for,Orbis Ltd,0.9\nBo Ray,leads,Orbis Inc.,0.9"
    kb.load("starter", write("o.ttl", ':s a owl:ObjectProperty ; rdfs:label "sequel of" .'))
    kb.load(write("seed.csv", seed), write("claims.csv", claims))
    kb.reason()
    rows = kb.query(f'SELECT * {{ ?s ?p ?o FILTER (STRSTARTS(STR(?s), "{KB}") && STRSTARTS(STR(?o), "{KB}")) }}')
    pairs = {(row["s"].value.removeprefix(KB), row["o"].value.removeprefix(KB)) for row in rows}
    [films] = (pair for pair in pairs if pair[0].startswith("help"))
    assert films[0] != films[1] and pairs - {films} == {
        ("ada_m_quill", "acme"),
        ("ada_m_quill", "zurich"),
        ("acme", "zurich"),
        ("phoenix_corp", "phoenix"),
        ("delta_ltd", "delta_inc"),
        ("bo_c_ray", "orbis_ltd"),
        ("bo_c_ray", "orbis_inc"),
    }


@pytest.mark.parametrize("is_loaded", [False, True])
def test_a_split_carries_decisions_and_later_documents_go_where_they_fit(kb, build, write, is_loaded):
    names = [write("names.ttl", ':john rdfs:label "John Smith" .')] * is_loaded
    build(
        *names,
        a="John Smith is a painter of seascapes. John Smith lives in Lisbon. John Smith was born in Hull.",
        b="John Smith is a goalkeeper. John Smith plays for Harwick Rovers. John Smith was born in Hull.",
        c="John Smith, a goalkeeper, works for Zenith Bank.",
    )
    kb.review.accept(("John Smith", "member of", "Harwick Rovers"))
    kb.review.reject(("John Smith", "place of birth", "Hull"))
    kb.review.add("John Smith", "works for", "Harwick Rovers", document="b")
    kb.reason()
    preview = kb.review.preview_split("John Smith", "b")
    assert [{fact.object_label for fact in facts} for facts in (preview.moved, preview.kept, preview.shared)] == [
        {"Harwick Rovers"},
        {"Lisbon", "Zenith Bank"},
        {"Hull"},
    ]
    kb.review.split("John Smith", "b")
    build(
        d="John Smith of Harwick Rovers studied at Tarn College.", e="John Smith paints seascapes. He lives in Porto."
    )
    found = subjects(kb)
    assert found["a"] == found["c"] == found["e"] == {"http://ex/john" if is_loaded else "john_smith"}
    assert found["b"] == found["d"] != found["a"] and len(found["b"]) == 1
    decided = {
        (fact.subject.removeprefix(KB), fact.object_label, fact.decision)
        for fact in kb.facts(status=ALL)
        if fact.decision
    }
    assert decided == {
        (*found["b"], "Harwick Rovers", "accepted"),
        (*found["b"], "Hull", "rejected"),
        (*found["a"], "Hull", "rejected"),
    }


def test_a_split_parts_mentions_within_a_document(kb, build):
    text = "John Smith lives in Lisbon. Another John Smith works for Zenith Bank. He was born in Hull."
    build(a=text)
    start = text.rindex("John")
    with pytest.raises(KbcError, match=f"mentions there start at 0, {start}"):
        kb.review.split("John Smith", mentions=[("a", 3)])
    assert len(kb.review.preview_split("John Smith", mentions=[("a", start)]).moved) == 2
    before = quads(kb)
    [decision] = kb.review.split("John Smith", mentions=[("a", start)])
    kb.reason()
    who = {value: subject for subject, _, value in triples(kb)}
    assert who["lisbon"] == "john_smith" != who["zenith_bank"] == who["hull"]
    kb.review.undo(decision.id)
    kb.reason()
    assert quads(kb) == before


def test_duplicates_are_ranked_by_names_and_facts_until_they_are_decided(kb, build):
    build(
        a="Jonathan Pellam works for Zenith Bank. Jonathan Pellam was born in Hull.",
        b="Jon Pellam works for Zenith Bank.",
        c="Katherine Voss lives in Leeds.",
        d="Katharine Voss lives in Porto.",
        e="Omar Leeds was born in 1950.",
    )
    first, second = kb.review.duplicates()
    assert (first.entity_label, first.other_label) == ("Jon Pellam", "Jonathan Pellam")
    assert "Both: works for Zenith Bank" in first.reasons and [each.document for each in first.evidence] == ["b", "a"]
    assert kb.review.duplicates(entity="Katherine Voss") == [second] and first.score > second.score
    kb.review.merge(first.entity, first.other)
    kb.review.separate(second.entity, second.other)
    assert kb.review.duplicates() == []
    kb.reason()
    assert redirects(kb) == {"jon_pellam": "jonathan_pellam"} and kb.review.duplicates() == []
    with pytest.raises(KbcError, match="class or a property"):
        kb.review.merge("Zenith Bank", "works for")


def test_a_store_made_before_keeps_its_iris(kb, build, write):
    kb.load("starter")
    [file] = kb.store.glob("*/manifest.json")
    file.write_text(
        json.dumps({key: each for key, each in json.loads(file.read_text()).items() if key != "iri_scheme"})
    )
    seed = write("seed.csv", "subject,predicate,object\nAda Quill,lives in,Porto")
    build(seed, a="Ada Quill was born in Hull. Orbis Ltd was founded in 1990. Rep. Janet Crewe was born in Hull.")
    assert {subject for subject, _, _ in triples(kb)} == {"entity/Ada_Quill", "orbis", "janet_crewe"}
    assert redirects(kb)["rep_janet_crewe"] == "janet_crewe"


def test_a_he_and_a_she_are_two_even_if_their_dates_are_close(kb, build):
    build(
        a="Jamie Tull was born on 1 May 1989. She lives in Lisbon.",
        b="Jamie Tull was born on 12 May 1989. He lives in Leeds.",
    )
    assert subjects(kb) == {"a": {"jamie_tull"}, "b": {"jamie_tull-1989"}}


def test_namesakes_stay_apart_while_their_dates_are_accepted_however_narrowly(kb, build):
    build(a=PAINTER, b=KEEPER, c="Ann Lee was born on 2 April 1960.")
    kb.review.reject(("Ann Lee", "date of birth", "1960-04-02"))
    kb.reason()
    dates = [fact for fact in kb.facts() if fact.predicate_label == "date of birth"]
    assert len({fact.subject for fact in dates}) == 2 and all(fact.confidence < 0.5 for fact in dates)


def test_decisions_stay_with_an_entity_whose_iri_passes_to_an_earlier_namesake(kb, build):
    build(b=KEEPER + " John Smith lives in Leeds.", c="Johnny Smythe works for Zenith Bank.")
    kb.review.accept(("John Smith", "lives in", "Leeds"))
    kb.review.add("John Smith", "place of birth", "Hull")
    kb.review.merge("Johnny Smythe", "John Smith")
    build(a=PAINTER)
    who = {value: subject for subject, _, value in triples(kb)}
    assert who["leeds"] == who["hull"] == who["zenith_bank"] == "john_smith-1981" != who["lisbon"]
    assert f"+ John Smith / lives in / Leeds  <{KB}john_smith-1981> <{KB}leeds>" in kb.changes().lines()


@pytest.mark.parametrize("syntax", ["nt", "ttl", "jsonld"])
def test_a_former_iri_leads_to_its_entity_in_each_syntax_and_is_no_change(kb, build, write, tmp_path, syntax):
    seed = write("seed.csv", "subject,predicate,object\nAda Quill,lives in,Leeds")
    build(seed, a="Helen Rodham Carver was born in Hull.", b="Helen Carver lives in Porto.")
    kb.export(file := tmp_path / f"export.{syntax}")
    triple = f"<{KB}helen_carver> <http://www.w3.org/2002/07/owl#sameAs> <{KB}helen_rodham_carver>"
    assert triple in (str(quad.triple) for quad in ox.parse(path=file))
    assert not list(kb.changes(file).lines())


def test_strokes_hyphens_and_foreign_legal_forms_make_no_second_entity(kb, build):
    build(
        a="Łukasz Wałęsa was born in Łódź. Marta Núñez-Olsen lives in Hull. Philips N.V. is based in Leeds.",
        b="Lukasz Walesa lives in Lodz. Marta Nunez Olsen was born in Leeds. Philips was founded in 1891.",
    )
    found = subjects(kb, ALL)
    assert found["a"] == found["b"] == {"łukasz_wałesa", "marta_nunez_olsen", "philips_nv"}
    assert redirects(kb)["lodz"] == "łodz"


def test_a_name_that_a_curator_types_is_linked_as_text_is(kb, build):
    build(a="Ida Kept works for Zenith Bank. Orbis Ltd was founded in 1990.")
    kb.review.add("Rep. Ida M. Kept", "lives in", "Hull")
    kb.review.add("Orbis Inc.", "based in", "Hull")
    kb.reason()
    assert triples(kb) == {
        ("ida_kept", "works for", "zenith_bank"),
        ("ida_kept", "lives in", "hull"),
        ("orbis_ltd", "founding date", "1990"),
        ("orbis_inc", "based in", "hull"),
    }


def test_a_loaded_name_is_found_without_its_strokes_and_after_a_job_title(kb, build, write):
    names = write("names.ttl", ':b rdfs:label "Bjørn Dahl" . :t rdfs:label "Tromsø" .')
    build(names, a="Bjorn Dahl was born in Tromso. SVP Tom Vale works for Zenith Bank.")
    assert triples(kb, ALL) == {
        ("http://ex/b", "place of birth", "http://ex/t"),
        ("tom_vale", "works for", "zenith_bank"),
    }
