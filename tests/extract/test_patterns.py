import pytest


def patterns(found, left, right):
    return [occurrence.pattern for occurrence in found.occurrences(left, right)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee founded Acme.",
        "Acme was founded by Ann Lee.",
        "Ann Lee, who founded Acme, lives in Rome.",
        "Acme, which Ann Lee founded, makes boats.",
        "Acme, which was founded by Ann Lee, makes boats.",
        "Acme, founded by Ann Lee, makes boats.",
        "Ann Lee and Bob Ray founded Acme.",
        "Bob Ray and Ann Lee founded Acme.",
        "Acme was founded by Bob Ray, Carl Moss and Ann Lee.",
        "Ann Lee founded Beta Systems and Acme.",
        "Ann Lee moved to Rome and founded Acme.",
        "Ann Lee, a lawyer from Rome, founded Acme.",
        "A young lawyer, Ann Lee, founded Acme.",
        "Ann Lee founded the boat maker Acme.",
        "After founding Acme, Ann Lee moved to Rome.",
        "Acme makes boats and was founded by Ann Lee.",
    ],
)
def test_every_phrasing_has_one_pattern_in_each_direction(read, text):
    found = read(text)
    assert patterns(found, "Ann Lee", "Acme") == ["X <nsubj found >dobj Y"]
    assert patterns(found, "Acme", "Ann Lee") == ["X <dobj found >nsubj Y"]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee is the founder of Acme.",
        "Ann Lee, the founder of Acme, lives in Rome.",
        "The founder of Acme is Ann Lee.",
        "Ann Lee is a lawyer and the founder of Acme.",
        "Bob Ray met Ann Lee, who is the founder of Acme.",
    ],
)
def test_copulas_and_appositions_have_one_pattern(read, text):
    assert patterns(read(text), "Ann Lee", "Acme") == ["X =is founder >of Y"]


def test_two_subjects_meet_at_their_verb(read):
    assert patterns(read("Ann Lee and Bob Ray married in 1990."), "Ann Lee", "Bob Ray") == ["X <nsubj marry >nsubj Y"]


def test_a_region_follows_its_town(read):
    found = read("Ann Lee was born in Dayton, Ohio.")
    assert patterns(found, "Ann Lee", "Dayton") == ["X <dobj bear >in Y"]
    assert patterns(found, "Ann Lee", "Ohio") == ["X <dobj bear >in GPE >within Y"]


@pytest.mark.parametrize(("born", "died"), [("1901", "1980"), ("3 May 1901", "June 4, 1980")])
@pytest.mark.parametrize("dash", ["-", "\N{EN DASH}", " \N{EN DASH} "])
def test_the_two_dates_of_a_life_differ(read, born, died, dash):
    found = read(f"Ann Lee ({born}{dash}{died}) was a painter.")
    assert (patterns(found, "Ann Lee", born), patterns(found, "Ann Lee", died)) == (["X ( Y -"], ["X ( - Y"])


def test_pairs_that_no_property_could_join_are_left_out(reader):
    found = reader(':Ann a :Person ; rdfs:label "Ann" . :Tarn a :Place ; rdfs:label "Tarn" .')("Ann saw Tarn in 1950.")
    pairs = {(found.words[each.left], found.words[each.right]) for each in found.reading.occurrences}
    assert pairs == {("Ann", "Tarn"), ("Ann", "1950")}


DRUGS = """
:Drug owl:disjointWith :Illness .  :causes rdfs:domain :Drug ; rdfs:range :Illness .
:zorbin a :Drug ; rdfs:label "zorbin" .  :rash a :Illness ; rdfs:label "rash" .
"""


def test_topics_are_paired_across_sentences_once(reader):
    found = reader(ontology=DRUGS)("The patient took zorbin. A rash appeared. The rash lasted a week.")
    (occurrence,) = found.occurrences("zorbin", "rash")
    assert occurrence.pattern == "X ... later Y"
    assert found.reading.document.text[slice(*found.reading.quote(occurrence))].endswith("zorbin. A rash appeared.")


def test_another_sentence_does_not_undo_a_denial(reader):
    found = reader(ontology=DRUGS)("In this trial zorbin did not cause the rash. The rash lasted a week.")
    assert [occurrence.modality for occurrence in found.occurrences("zorbin", "rash")] == ["Negated"]
