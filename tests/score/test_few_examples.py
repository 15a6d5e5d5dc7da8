"""A user's first try: a few facts, each in one sentence."""

import pytest

ADA = "Ada Quill", "bornIn", "Lisbon"
TEACHING = "Ada Quill was born in Lisbon."
OMAR = "Omar Reed", "bornIn", "Madrid"


def test_one_fact_teaches_its_wording_and_nothing_else(learn):
    result = learn(
        [
            TEACHING,
            "Omar Reed was born in Madrid.",
            "Nina Fox visited Paris.",
            "Carl Webb was born in 1950.",
            "Dora Lind was born in poverty.",
        ],
        [ADA],
    )
    assert result.new == {OMAR}
    assert [each.quote for each in result.facts[ADA].evidence] == [TEACHING]
    assert "not calibrated" in result.notes


def test_a_fact_that_a_better_pattern_explains_teaches_no_other(learn):
    texts = [TEACHING, "Omar Reed was born in Madrid.", "Ada Quill visited Lisbon.", "Nina Fox visited Paris."]
    result = learn([*texts, "Carl Webb was born in Rome."], [ADA, OMAR])
    assert result.new == {("Carl Webb", "bornIn", "Rome")}
    assert [each.quote for each in result.facts[ADA].evidence if each.confidence > 0.5] == [TEACHING]


def test_a_pattern_goes_to_the_property_that_it_mostly_joins(likely):
    texts = [TEACHING, "Omar Reed was born in Madrid.", "Carl Webb was born in Rome.", "Ada Quill lives in Lisbon."]
    result = likely([*texts, "Nina Fox lives in Paris."], [ADA, OMAR, ("Ada Quill", "livesIn", "Lisbon")])
    assert result.new == {("Carl Webb", "bornIn", "Rome"), ("Nina Fox", "livesIn", "Paris")}


def test_the_value_that_most_of_the_seed_has_teaches_little(likely):
    seed = [(f"Stranger Number{number}", "bornIn", "Lisbon") for number in range(300)]
    texts = ["Ada Quill visited Lisbon.", "Eve Marsh visited Lisbon.", "Omar Reed was born in Madrid."]
    texts += ["Nina Fox visited Paris.", "Carl Webb was born in Rome."]
    travellers = ["Ida Stone", "Hugo Lane", "Dora Pike"]
    texts += [f"{name} visited Lisbon." for name in travellers]
    seed += [(name, "bornIn", "Lisbon") for name in ("Eve Marsh", *travellers)]
    seed += [(f"Foreigner Number{number}", "bornIn", f"Town Number{number}") for number in range(200)]
    result = likely(texts, [*seed, ADA, OMAR])
    assert result.new == {("Carl Webb", "bornIn", "Rome")}


def test_mere_neighbours_teach_nothing(likely):
    texts = ["Ada Quill and Omar Reed sang.", "Nina Fox and Carl Webb danced."]
    assert not likely(texts, [("Ada Quill", "spouse", "Omar Reed")]).new


def test_a_symmetric_fact_is_stated_once(learn):
    texts = ["Ada Quill married Omar Reed.", "Nina Fox married Carl Webb."]
    result = learn(texts, [("Omar Reed", "spouse", "Ada Quill")], ":spouse a owl:SymmetricProperty .")
    stated = [fact for key, fact in result.facts.items() if {key[0], key[2]} == {"Nina Fox", "Carl Webb"}]
    assert sum(len(fact.evidence) for fact in stated) == 1


def test_a_year_in_the_seed_aligns_with_a_day_in_the_text(likely):
    texts = ["Ada Quill died on 3 May 1950.", "Omar Reed died on 4 June 1961."]
    result = likely(texts, [("Ada Quill", "died", '"1950"^^xsd:gYear')])
    assert ("Omar Reed", "died", "4 June 1961") in result.new


@pytest.mark.parametrize(
    ("subject", "value"), [([0, 9], [22, 28]), ("http://ex/ada", "http://ex/lisbon"), ([0, 9], "http://ex/lisbon")]
)
def test_one_label_teaches_as_spans_or_as_entities(likely, subject, value):
    row = {"text": TEACHING, "facts": [{"subject": subject, "predicate": "http://ex/bornIn", "object": value}]}
    names = ':ada rdfs:label "Ada Quill" . :lisbon rdfs:label "Lisbon" .'
    result = likely([row, "Omar Reed was born in Madrid."], turtle=names)
    assert result.new == {ADA, OMAR}
    assert result.weights[ADA] > 5 > result.weights[OMAR]


def test_a_complete_region_without_the_fact_rules_it_out(likely):
    row = {"text": "Omar Reed was born in Madrid.", "complete": [{"span": [0, 29], "for": ["http://ex/bornIn"]}]}
    assert OMAR not in likely([TEACHING, row], [ADA]).new


def test_what_is_not_asserted_is_only_recorded(learn):
    result = learn([TEACHING, "Omar Reed was not born in Madrid."], [ADA])
    rows = result.kb.query(
        "SELECT ?quote ?mood { GRAPH ?g { ?r a <https://w3id.org/rdfkbc#Unasserted> ; "
        "<https://w3id.org/rdfkbc#quote> ?quote ; <https://w3id.org/rdfkbc#modality> ?mood } }"
    )
    assert not result.new
    assert len(rows) == 1
    assert "was not born" in str(rows[0]["quote"])
    assert "Negated" in str(rows[0]["mood"])


def test_a_labelled_span_overrules_the_modality(likely):
    fact = {"subject": [0, 9], "predicate": "http://ex/bornIn", "object": [32, 38]}
    assert likely([{"text": "Ada Quill was allegedly born in Lisbon.", "facts": [fact]}]).new == {ADA}


def test_copies_are_cited_but_count_once(learn):
    once = learn([TEACHING, "Omar Reed was born in Madrid."], [ADA]).facts[OMAR]
    copied = learn([TEACHING, *["Omar Reed was born in Madrid."] * 9], [ADA]).facts[OMAR]
    assert len(copied.evidence) == 9
    assert copied.confidence == pytest.approx(once.confidence, abs=0.03)


def test_two_stories_beat_many_copies_of_one(learn):
    truth = ["Omar Reed was born in Madrid.", "The poet Omar Reed was born in Madrid last century."]
    assert learn([TEACHING, *truth, *["Omar Reed was born in Paris."] * 20], [ADA]).new == {OMAR}


def test_a_seed_that_no_sentence_mentions_is_reported(likely):
    result = likely(["Nina Fox visited Paris."], [ADA])
    assert not result.new
    assert "No seed fact or labelled fact was found in the documents" in result.notes


def test_labels_in_a_text_where_nothing_suits_a_property_are_no_error(likely):
    row = {"text": "Boston is near Chicago.", "complete": [{"span": [0, 23], "for": ["http://ex/bornIn"]}]}
    assert not likely([row]).new
