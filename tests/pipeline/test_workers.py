"""Best effort in other processes, here and on a real Dask cluster."""

import json
from contextlib import closing
from functools import partial

import pytest
from distributed import LocalCluster

from rdfkbc import KbcError, KnowledgeBase, workers
from rdfkbc.extract import pipeline
from rdfkbc.extract.annotator import Annotator
from rdfkbc.workers import Failure, WorkerPool, Workers

# Workers cannot import this module, so each item is an expression for them to evaluate.
EVALUATOR = partial(eval, "lambda items: list(map(eval, items))")
SEED = ':bornIn a owl:ObjectProperty . :ada rdfs:label "Ada Quill" ; :bornIn :tarn . :tarn rdfs:label "Tarn" .'
NAMES = ["Ada Quill", "Bram Oakes", "Cleo Marsh", "Dan Weller", "Edith Stone", "Fred Lang", "Gina Holt", "Hugo Best"]


def test_an_item_that_raises_crashes_or_hangs_costs_only_itself():
    with closing(Workers(EVALUATOR, WorkerPool(2))) as pool:
        crashing = pool.submit(["1", "__import__('os').abort()", "1 / 0", "2"], seconds=60)
        hanging = pool.submit(["__import__('time').sleep(999)"], seconds=0.5)
        assert crashing.result() == [
            1,
            Failure("it crashed its worker"),
            Failure("ZeroDivisionError: division by zero"),
            2,
        ]
        assert "took more than" in hanging.result()[0].cause
        assert pool.submit(["3"], seconds=60).result() == [3]


def test_a_worker_that_grows_is_not_replaced():
    grow = "globals().update(held=b'x' * 400_000_000) or __import__('time').sleep(1.1)"
    with closing(Workers(EVALUATOR, WorkerPool(1))) as pool:
        pids = [pool.submit([step, "__import__('os').getpid()"], seconds=60).result()[1] for step in (grow, "0", "0")]
    assert isinstance(pids[0], int)
    assert len(set(pids)) == 1


@pytest.fixture
def corpus(write):
    rows = (json.dumps({"id": name, "text": f"{name} was born in Tarn."}) for name in NAMES)
    return write("news.jsonl", "\n".join(rows)), write("seed.ttl", SEED)


def extracted(kb):
    return sorted(map(str, kb.query("SELECT * { GRAPH ?g { ?g kbc:id [] . ?s ?p ?o } }")))


def test_a_document_that_breaks_the_reader_is_named_and_the_rest_are_kept(kb, corpus, monkeypatch):
    read = Annotator._read
    monkeypatch.setattr(
        Annotator, "_read", lambda self, each, *rest: read(self, each, *rest) if "Cleo" not in each.id else 1 / 0
    )
    report = kb.extract(corpus[0])
    assert report.counts["documents"] == len(NAMES) - 1
    assert [problem[:29] for problem in report.skipped] == ["Cleo Marsh: could not be read"]


def test_a_sample_reads_that_many_documents_and_estimates_the_rest(kb, corpus):
    report = kb.extract(corpus[0], sample=2)
    assert report.counts["documents"] == 2
    assert report.estimated_seconds is not None


def test_a_cluster_that_loses_a_worker_gives_the_same_result(kb, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_CHARACTERS", 1)
    kb.load(corpus[1])
    kb.extract(corpus[0])
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victims = [cluster.workers[0].process.process]

        def kill_one(step, done=0, total=None):
            if step == "Reading documents" and victims:
                victims.pop().kill()

        remote = KnowledgeBase(tmp_path / "remote", progress=kill_one)
        remote.load(corpus[1])
        monkeypatch.setattr(Annotator, "run", None)
        assert not remote.extract(corpus[0], scheduler=cluster.scheduler_address).skipped
    assert not victims
    assert extracted(remote) == extracted(kb) != []


def test_an_address_that_is_none_is_named(kb, corpus, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 1)
    with pytest.raises(KbcError, match="nonsense://: no Dask scheduler"):
        kb.extract(corpus[0], scheduler="nonsense://")
