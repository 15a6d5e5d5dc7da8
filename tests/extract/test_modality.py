import pytest

from rdfkbc.evidence.reading import Modality

CASES = {
    Modality.ASSERTED: [
        "Ann not only founded Acme but ran it.",
        "Not only did Ann found Acme, she also ran it.",
        "Ann, who is not French, founded Acme.",
        "Ann, who founded Acme, may retire.",
        "Ann, the founder of Acme, denied the charges.",
        "Ann never married but founded Acme.",
        "Ann did not join Acme until 1990.",
        "Ann founded Acme, not Beta.",
        "Ann managed to found Acme.",
        "Ann went on to found Acme.",
        "Ann would later found Acme.",
        "Ann left school to join Acme.",
        "Bob did not know that Ann founded Acme.",
        "Bob confirmed that Ann works for Acme.",
        "Ann founded Acme in May.",
        "Ann founded Acme without any help.",
        "Ann founded Acme because nobody would hire her.",
        "Although Bob did not help, Ann founded Acme.",
        "Ann founded Acme, and Bob may join Beta.",
        "Ann founded Acme; Bob denies everything.",
        "Did Bob meet Ann, the founder of Acme?",
        "If it rains, Ann, who founded Acme, stays at home.",
        "Ann joined Acme after she failed to finish school.",
        "Ann works for Acme and does not like it.",
        "There is no doubt that Ann founded Acme.",
        "Ann founded Acme, which plans to buy Beta.",
        "Bob plans to meet Ann, who works for Acme.",
        "Ann, not Bob, founded Acme.",
    ],
    Modality.NEGATED: [
        "Ann never worked for Acme.",
        "Ann did not found Acme.",
        "Ann didn't found Acme.",
        "Ann didn\N{RIGHT SINGLE QUOTATION MARK}t work for Acme.",
        "Ann has never been employed by Acme.",
        "Acme was not founded by Ann.",
        "Ann is not the founder of Acme.",
        "Ann no longer works for Acme.",
        "Ann denied that she works for Acme.",
        "Ann denied working for Acme.",
        "Ann denies having founded Acme.",
        "Bob denied reports that Ann founded Acme.",
        "It is not true that Ann founded Acme.",
        "It is false that Ann works for Acme.",
        "There is no evidence that Ann worked for Acme.",
        "Ann refused to join Acme.",
        "Ann failed to buy Acme.",
        "Neither Ann nor Bob works for Acme.",
        "Neither Bob nor Ann works for Acme.",
        "Ann works for neither Beta nor Acme.",
        "Ann founded Beta, not Acme.",
        "Ann works for Beta rather than Acme.",
        "Ann joined Beta instead of Acme.",
        "Bob, not Ann, founded Acme.",
        "Ann did not found Beta or join Acme.",
        "Ann retired without joining Acme.",
        "Ann, who never worked for Acme, lives in Rome.",
        "Never did Ann work for Acme.",
        "At no time did Ann work for Acme.",
        "Nobody has shown that Ann founded Acme.",
        "Ann cannot have founded Acme.",
    ],
    Modality.POSSIBLE: [
        "Ann may buy Acme.",
        "Ann might have founded Acme.",
        "Ann could join Acme.",
        "Ann should join Acme.",
        "Ann may leave Beta and join Acme.",
        "Perhaps Ann founded Acme.",
        "Ann probably works for Acme.",
        "It is possible that Ann founded Acme.",
        "Ann is likely to join Acme.",
        "Ann seems to work for Acme.",
        "Ann may be the founder of Acme.",
        "Bob doubts that Ann founded Acme.",
    ],
    Modality.PLANNED: [
        "Ann plans to join Acme.",
        "Ann will join Acme.",
        "Ann is going to join Acme.",
        "Ann hopes to work for Acme.",
        "Ann is expected to join Acme.",
        "Ann has agreed to buy Acme.",
        "Ann is considering buying Acme.",
        "Ann is in talks to buy Acme.",
        "Ann announced plans to buy Acme.",
        "Ann wants to become the president of Acme.",
        "Ann is set to join Acme.",
        "Ann said that she will join Acme.",
    ],
    Modality.CONDITIONAL: [
        "If Ann joins Acme, Bob will leave.",
        "If Ann is a director of Acme, she can vote.",
        "Bob leaves unless Ann joins Acme.",
        "Ann joins Acme if Bob leaves.",
        "Had Ann founded Acme, she would be rich.",
        "Suppose that Ann founded Acme.",
        "Assuming Ann works for Acme, Bob is wrong.",
    ],
    Modality.QUESTIONED: [
        "Did Ann found Acme?",
        "Does Ann work for Acme?",
        "Is Ann the founder of Acme?",
        "Was Acme founded by Ann?",
        "Bob asked whether Ann works for Acme.",
        "It is unclear whether Ann founded Acme.",
    ],
    Modality.ALLEGED: [
        "Ann allegedly founded Acme.",
        "Ann reportedly works for Acme.",
        "Bob claims that Ann founded Acme.",
        "Critics allege that Ann works for Acme.",
        "Ann is rumoured to work for Acme.",
        "Ann is said to have founded Acme.",
        "Ann is accused of working for Acme.",
        "Rumours that Ann founded Acme spread quickly.",
        "Rumour has it that Ann works for Acme.",
        "Ann is the alleged founder of Acme.",
        "According to rumours, Ann works for Acme.",
    ],
}


@pytest.fixture(scope="module")
def read(reader):
    return reader(
        """
        :Ann a :Person ; rdfs:label "Ann" .           :Bob a :Person ; rdfs:label "Bob" .
        :Acme a :Organization ; rdfs:label "Acme" .   :Beta a :Organization ; rdfs:label "Beta" .
        """
    )


@pytest.mark.parametrize(("text", "modality"), [(text, key) for key, texts in CASES.items() for text in texts])
def test_the_modality_between_ann_and_acme(read, text, modality):
    found = read(text)
    subject = "she" if " she " in text.split("Acme")[0] else "Ann"
    assert {occurrence.modality for occurrence in found.occurrences(subject, "Acme")} == {modality}


def test_the_words_of_a_title_mark_nothing(reader):
    read = reader(ontology=":by a owl:ObjectProperty .")
    found = read("Never Say Maybe is a film directed by Ann Lee.")
    assert [each.modality for each in found.occurrences("Never Say Maybe", "Ann Lee")] == [Modality.ASSERTED]
