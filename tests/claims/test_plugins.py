"""Users' extractors: found in the current folder, run anywhere, and never needed again."""

import os
import shutil
import sys
import threading

import pytest
from distributed import LocalCluster

from rdfkbc import FoundClaim, KbcError, KnowledgeBase

MODULE = """
import os
from rdfkbc import FoundClaim, FoundMention

class Payroll:
    def extract(self, document, context):
        words = [word for sentence in context.parse(document) for word in sentence.words]
        if "pay" in words:
            yield FoundClaim((0, 9), "works for", words[-2], 0.9)

class Faulty:
    name = "faulty"
    def extract(self, document, context):
        if document.id == "d2":
            yield {fault}

class Needy(Payroll):
    def __init__(self, key): ...
"""
TEXTS = [{"id": "d1", "text": "Ada Quill draws her pay from Orbis."}, {"id": "d2", "text": "It rained."}]
WORKS = "Ada Quill / works for / Orbis"


@pytest.fixture
def module(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sys.modules.pop("payroll", None)  # the manual has a module of this name too
    yield lambda fault="FoundMention((0, 2))": write("payroll.py", MODULE.format(fault=fault))
    sys.modules.pop("payroll", None)


def extractors(fact):
    return [each["extractors"] for each in fact["evidence"] if "extractors" in each]


def test_what_a_plugin_found_outlives_its_code_and_the_cache(kb, module, write, lines, facts):
    file = module()
    kb.extract(lines("documents.jsonl", *TEXTS), extractors=["payroll:Payroll", "payroll:Faulty"], workers=1)
    file.write_text("raise SystemExit('imported again')")
    del sys.modules["payroll"]
    shutil.rmtree(kb.store / "cache")
    kb.load(write("later.ttl", ':worksFor a rdf:Property ; rdfs:label "works for" . :orbis rdfs:label "Orbis" .'))
    fact = facts(kb)[WORKS]
    assert (fact["object"], extractors(fact)) == ("http://ex/orbis", [("Payroll",)])


def test_workers_and_a_cluster_give_what_this_process_does(tmp_path, module, ontology, lines, facts):
    module()
    documents, results = lines("documents.jsonl", *TEXTS), []
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for number, place in enumerate([{"workers": 1}, {"workers": 2}, {"scheduler": cluster.scheduler_address}]):
            kb = KnowledgeBase(tmp_path / str(number))
            kb.load(ontology)
            kb.extract(documents, extractors="payroll:Payroll", **place)
            results.append(facts(kb))
    assert results[0] == results[1] == results[2]
    assert extractors(results[0][WORKS]) == [("Payroll",)]


def test_an_object_of_a_local_class_runs_in_the_workers_in_batches(kb, ontology, lines, facts):
    class Local:
        def extract(self, document, context):
            raise NotImplementedError

        def extract_batch(self, documents, context):
            return [[FoundClaim("Ada Quill", "worksFor", "Orbis", extractor=str(os.getpid()))], []]

    kb.build(lines("documents.jsonl", *TEXTS), load=ontology, extractors=[Local()], workers=2)
    ((process,),) = extractors(facts(kb)[WORKS])
    assert int(process) != os.getpid()

    locked = Local()
    locked.lock = threading.Lock()
    with pytest.raises(KbcError, match=r"cannot be sent to the workers.*workers=1"):
        kb.extract(lines("documents.jsonl", *TEXTS), extractors=locked, workers=2)


@pytest.mark.parametrize(
    ("fault", "message", "workers"),
    [
        ("1 / 0", r"faulty failed: ZeroDivisionError: division by zero \(.*payroll.py, line 15\)", 1),
        ("exit(2)", "faulty failed: SystemExit", 1),
        ("FoundMention((3, 99))", r"faulty .* the span \(3, 99\) must be .* within the text's 10 characters", 1),
        ("FoundClaim('a', 'b', None)", "faulty .* the object is None", 1),
        ("FoundClaim('a', 'b', 'c', 80)", "faulty .* the confidence 80 is not a probability", 1),
        ("('a', 'b', 'c')", "faulty .* neither a FoundClaim nor a FoundMention", 1),
        ("os._exit(1)", "crashed its worker", 2),
    ],
)
def test_a_fault_costs_its_document_and_is_named(kb, module, lines, fault, message, workers):
    module(fault)
    report = kb.extract(lines("documents.jsonl", *TEXTS), extractors="payroll:Faulty", workers=workers)
    assert report.counts["documents"] == len(report.skipped) == 1
    with pytest.raises(KbcError, match=f"^d2: .*{message}"):
        kb.extract(lines("one.jsonl", TEXTS[1]), extractors="payroll:Faulty", workers=workers)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("payroll", "MODULE:NAME"),
        ("nowhere:Payroll", "No module named 'nowhere'. Install it"),
        ("payroll:Pay", "payroll.py has no Pay"),
        ("payroll:os", "is no extractor"),
        ("payroll:Needy", "Needy cannot be made: .*'key'"),
    ],
)
def test_a_name_that_gives_no_extractor_is_an_error(kb, module, lines, name, message):
    module()
    with pytest.raises(KbcError, match=message):
        kb.extract(lines("documents.jsonl", *TEXTS), extractors=name, workers=1)
