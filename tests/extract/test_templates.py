"""How properties and passages are put to the pretrained models."""

import pytest

from rdfkbc.extract.language.passages import passage_of
from rdfkbc.extract.language.templates import filled, templates_of
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.progress import silent
from rdfkbc.store.transaction import write as writing
from rdfkbc.workers import WorkerPool

LABELS = {
    "place of birth": ("What is the place of birth of X?", "The place of birth of X is Y."),
    "recordLabel": ("What is the record label of X?", "The record label of X is Y."),
    "has author": ("What is the author of X?", "The author of X is Y."),
    "characters": ("What is the characters of X?", "The characters of X is Y."),
    "treats": ("X treats what?", "X treats Y."),
    "works for": ("X works for what?", "X works for Y."),
    "sued": ("X sued what?", "X sued Y."),
    "founded by": ("What is X founded by?", "X is founded by Y."),
    "located in the time zone": ("X is located in which time zone?", "X is located in the time zone Y."),
    "lives in country": ("X lives in which country?", "X lives in country Y."),
    "isPartOf": ("What is X part of?", "X is part of Y."),
    "negatively regulates": ("X negatively regulates what?", "X negatively regulates Y."),
    "results in growth of": ("X results in growth of what?", "X results in growth of Y."),
    "existence starts during": ("X's existence starts during what?", "X's existence starts during Y."),
    "in taxon": ("What is X in taxon?", "X is in taxon Y."),
    "family members": ("What is the family members of X?", "The family members of X is Y."),
    "assembly members": ("What is the assembly members of X?", "The assembly members of X is Y."),
}


@pytest.fixture
def stored(kb, write):
    def stored(turtle, text="Nothing."):
        kb.build(write("a.txt", text), load=write("ontology.ttl", turtle))
        with writing(kb.store, silent, create=False) as transaction:
            corpus = StoredCorpus(transaction, WorkerPool(1), silent)
            return templates_of(corpus.knowledge, corpus.models.parse), corpus.readings()[0]

    return stored


def test_a_label_is_worded_by_its_part_of_speech(stored):
    templates, _ = stored("".join(f':p{n:02} a rdf:Property ; rdfs:label "{each}" .' for n, each in enumerate(LABELS)))
    assert [(each.question, *each.claims) for each in templates] == list(LABELS.values())


def test_comments_phrases_and_inverses_give_further_claims(stored):
    (child, cures, parent), _ = stored("""
        :Drug a owl:Class ; rdfs:label "drug" . :Illness a owl:Class ; rdfs:label "illness" .
        :cures rdfs:domain :Drug ; rdfs:range :Illness ; rdfs:comment "The drug heals the illness. See also treats." .
        :parent a rdf:Property ; rdfs:comment "Who raised it." ; kbc:examplePhrase "was born to", "Y fathered X" .
        :child owl:inverseOf :parent ; rdfs:comment "Any offspring." .""")
    assert cures.claims == ("X cures Y.", "X heals Y.")
    assert set(parent.claims[1:]) == {"Y is who raised X.", "X was born to Y.", "Y fathered X.", "The child of Y is X."}
    assert child.claims[0] == "The child of X is Y."
    assert "X fathered Y." in child.claims


def test_a_label_that_opens_with_its_domain_does_not_repeat_it(stored):
    [templates], _ = stored(':p rdfs:label "disease arises from" ; rdfs:domain :Disease .')
    assert templates.claims == ("X arises from Y.",)


def test_a_comment_that_has_no_place_for_the_object_gives_no_claim(stored):
    [templates], _ = stored(""":host rdfs:comment "X 'has host' y if x lives on y." ; a rdf:Property .""")
    assert templates.claims == ("The host of X is Y.",)


def test_a_name_that_holds_a_placeholder_stays_whole():
    assert filled("X sued Y.", "Y Combinator", "Malcolm X") == "Y Combinator sued Malcolm X."


def test_a_passage_names_what_a_pronoun_stands_for_and_skips_other_sentences(stored):
    text = "Ada Quill is a painter in Boston. Prices rose. Her brother is\nOmar Reed, who sings in a choir."
    _, reading = stored(":sibling a rdf:Property .", text)
    her, boston, omar = (
        next(each for each in reading.mentions if text[slice(*each.span)] == name)
        for name in ("Her", "Boston", "Omar Reed")
    )
    passage = passage_of(reading, [omar, her], (9, 3))
    assert (passage.text, passage.name(0), passage.name(1)) == (
        "Ada Quill's brother is Omar Reed, who sings",
        "Omar Reed",
        "Ada Quill",
    )
    assert text[slice(*passage.in_document((12, 19)))] == "brother"
    assert passage_of(reading, [boston, omar], (2, 1)).text == "painter in Boston. brother is Omar Reed,"
