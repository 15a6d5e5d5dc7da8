"""How far a reader is trusted, with stand-ins whose worth is known."""

import random
from itertools import product

import pytest

from rdfkbc.documents.document import CompleteRegion, Document, FoundMention, LabelledFact
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.extract.predictions import FoundPair, Predictions, Predictor
from rdfkbc.knowledge import Knowledge
from rdfkbc.score.propose import propose

BORN = "<x:bornIn>"
NAMES = product(["Ada", "Eva", "Ian", "Tom", "Ann"], "BCDFHLMRST", ["ell", "ott"], ["Rome", "Oslo"])
STATES = {
    f"{first} {initial}{rest} {verb} {town}.": verb == "was born in"
    for first, initial, rest, town in NAMES
    for verb in ("was born in", "visited")
}


def sides(text):
    return (0, 8), (len(text) - 5, len(text) - 1)


@pytest.mark.parametrize("is_any_good", [True, False])
def test_a_reader_that_only_guesses_is_left_out(tmp_path, is_any_good):
    def predict(texts):
        for text in texts:
            odds = 4.0 if (STATES[text] if is_any_good else random.Random(text).random() < 0.5) else -4.0
            yield Predictions([FoundMention(span, 1.0) for span in sides(text)], [FoundPair(*sides(text), BORN, odds)])

    documents = [
        Document(
            f"d{number}",
            text,
            facts=(LabelledFact(sides(text)[0], BORN, sides(text)[1]),) * holds,
            complete=(CompleteRegion((0, len(text)), (BORN,)),),
        )
        for number, (text, holds) in enumerate(STATES.items())
    ]
    knowledge, reader = Knowledge.build([], documents, "en"), Predictor("<x:reader>", lambda: predict)
    proposals = propose(
        knowledge, list(ExtractionPipeline(knowledge, tmp_path, base="x:", predictors=[reader]).read(documents))
    )
    assert any("its scores are unused" in note for note in proposals.notes) != is_any_good
