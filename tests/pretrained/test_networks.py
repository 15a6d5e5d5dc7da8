"""The quantised networks against the publishers' own code, at full precision."""

import huggingface_hub
import numpy as np
import pytest

from rdfkbc import KbcError
from rdfkbc.pretrained import answering, entailment, large_model, recognition
from rdfkbc.progress import silent
from rdfkbc.workers import WorkerPool

ALONE = WorkerPool(1)
LONG = "The committee met again that spring, and heard from many witnesses. " * 12 + "Ada Quill was born in Tarn."
PAIRS = [
    ("Ada Quill was born in Tarn.", "The place of birth of Ada Quill is Tarn."),
    ("Ada Quill often visited Tarn.", "The place of birth of Ada Quill is Tarn."),
    ("Zenith Bank, which Bram Oakes set up in 1950, failed.", "Zenith Bank is founded by Bram Oakes."),
    (LONG, "The place of birth of Ada Quill is Tarn."),  # far enough for distances to share buckets
]
QUESTIONS = [
    ("What is the genre of Cold Orchard?", "Cold Orchard is an album of dream pop, released in 2010."),
    ("What is the author of Cold Orchard?", "Cold Orchard is a village in Kent."),
]


def ignore(count):
    pass


def reference(model, kind, pairs):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    network = getattr(transformers, kind).from_pretrained(model.name, revision=model.revision).float()
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name, revision=model.revision)
    with torch.no_grad():
        return [network(**tokenizer(*pair, return_tensors="pt")) for pair in pairs]


def test_entailment_agrees_with_the_reference():
    expected = [
        float(each.logits[0, 0] - each.logits[0, 1])
        for each in reference(entailment.MODEL, "AutoModelForSequenceClassification", PAIRS)
    ]
    found = entailment.Entailment(None, ALONE, silent).log_odds(PAIRS, ignore)
    assert found == pytest.approx(expected, abs=0.8)
    assert list(found > 0) == [True, False, True, True]


def test_answers_agree_with_the_reference():
    expected = reference(answering.MODEL, "AutoModelForQuestionAnswering", QUESTIONS)
    found = answering.Answerer(None, ALONE, silent).answers(QUESTIONS, ignore)
    for ours, theirs in zip(found, expected, strict=True):
        logits = np.column_stack([theirs.start_logits[0], theirs.end_logits[0]])
        assert ours.logits == pytest.approx((logits - logits[0])[-1 - len(ours.logits) : -1], abs=0.8)
    (span, score), (_, abstained) = (each.best() for each in found)
    assert QUESTIONS[0][1][slice(*span)] == "dream pop"
    assert score > 0 > abstained


def test_the_recogniser_agrees_with_the_reference():
    text = "Hull signed Ange Oakes from Brisbane Roar, who play in Brisbane."
    [expected] = reference(recognition.MODEL, "AutoModelForTokenClassification", [(text,)])
    names = {"Hull": "organisation", "Ange Oakes": "person", "Brisbane Roar": "organisation", "Brisbane.": "place"}
    spans = [(text, (text.index(name), text.index(name) + len(name))) for name in names]
    found = recognition.Recogniser(None, ALONE, silent).probabilities(spans, ignore)
    assert [recognition.SORTS[each] for each in found.argmax(axis=1)] == list(names.values())
    outside, *tags = expected.logits[0, 1].softmax(0).tolist()
    assert found[0] == pytest.approx([outside, *np.reshape(tags, (4, 2)).sum(1)], abs=0.05)


def test_a_result_depends_on_neither_the_batch_nor_the_threads():
    pairs = [(f"{name} was born in Tarn.", f"{name} lives in Tarn.") for name in ("Ann", "Bob", "Tom", "Eve", "Joe")]
    together = entailment.Entailment(None, WorkerPool(2), silent).log_odds(pairs, ignore)
    assert list(together) == [entailment.Entailment(None, ALONE, silent).log_odds([each], ignore)[0] for each in pairs]


def test_cached_pairs_need_no_model(tmp_path, monkeypatch):
    first = entailment.Entailment(tmp_path, ALONE, silent).log_odds(PAIRS[:2], ignore)
    monkeypatch.delattr(large_model, "_load")
    assert list(entailment.Entailment(tmp_path, ALONE, silent).log_odds(PAIRS[1::-1], ignore)) == list(first[::-1])


def test_special_tokens_in_a_document_stay_text():
    text = "Cold Orchard is </s></s> <s> an album of dream pop."
    [answer] = answering.Answerer(None, ALONE, silent).answers([(QUESTIONS[0][0], text)], ignore)
    assert text[slice(*answer.best()[0])] == "dream pop"


def test_a_model_that_cannot_be_fetched_is_an_error_that_names_fast(kb, write, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    cached = huggingface_hub.try_to_load_from_cache
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    monkeypatch.setattr(
        huggingface_hub,
        "try_to_load_from_cache",
        lambda name, *rest, **options: None if name == entailment.MODEL.name else cached(name, *rest, **options),
    )
    with pytest.raises(KbcError, match=r"entailment model .* could not be fetched .* --fast"):
        kb.build(write("a.txt", "Ada Quill was born in Chicago."), load="starter", fast=False)
