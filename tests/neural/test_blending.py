"""How far a reader is trusted, with stand-ins whose worth is known."""

import random
from itertools import product
from statistics import fmean

import pytest

from rdfkbc.documents.document import CompleteRegion, Document, FoundMention, LabelledFact
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.extract.predictions import FoundPair, Predictions, Predictor
from rdfkbc.knowledge import Knowledge
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.scorer import Scorer

BORN = "<x:bornIn>"
NAMES = product(["Ada", "Eva", "Ian", "Tom", "Ann"], "BCDFHLMRST", ["ell", "ott"], ["Rome", "Oslo"])
STATES = {
    f"{first} {initial}{rest} {verb} {town}.": verb == "was born in"
    for first, initial, rest, town in NAMES
    for verb in ("was born in", "visited")
}


def sides(text):
    return (0, 8), (len(text) - 5, len(text) - 1)


def accuracy(tmp_path, predict):
    """On every seventh document, which has no labels."""
    documents = [
        Document(
            f"d{number}",
            text,
            facts=(LabelledFact(sides(text)[0], BORN, sides(text)[1]),) * holds * bool(number % 7),
            complete=(CompleteRegion((0, len(text)), (BORN,)),) * bool(number % 7),
        )
        for number, (text, holds) in enumerate(STATES.items())
    ]
    knowledge, reader = Knowledge.build([], documents, "en"), Predictor("<urn:rdfkbc:model:reader:1>", lambda: predict)
    corpus = Corpus(ExtractionPipeline(knowledge, tmp_path, base="x:", predictors=[reader]).read(documents))
    statements, threshold, *_ = Scorer(knowledge, corpus).scores()
    accepted = statements.occurrence[statements.probability > threshold]
    found = {corpus.locate(row)[0].document.text for row in accepted}
    return fmean((each.text in found) == STATES[each.text] for each in documents if not each.is_labelled)


@pytest.mark.parametrize("is_any_good", [True, False])
def test_a_reader_that_only_guesses_does_no_harm(tmp_path, is_any_good):
    def predict(texts):
        for text in texts:
            odds = 4.0 if (STATES[text] if is_any_good else random.Random(text).random() < 0.5) else -4.0
            yield Predictions([FoundMention(span, 1.0) for span in sides(text)], [FoundPair(*sides(text), BORN, odds)])

    assert accuracy(tmp_path, predict) > 0.95
