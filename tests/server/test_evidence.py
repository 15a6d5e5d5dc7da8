import shutil
from concurrent.futures import ThreadPoolExecutor, wait

from filelock import FileLock

from rdfkbc import KnowledgeBase


def test_indexing_the_evidence_does_not_count_against_a_query(demo_store, serving, tmp_path):
    store = shutil.copytree(demo_store, tmp_path / "kb", ignore=shutil.ignore_patterns("*with-evidence*"))
    [document, *_] = KnowledgeBase(store).query("SELECT ?g { GRAPH ?g { ?g kbc:text [] } } ORDER BY ?g")
    query = {"query": "ASK { [] kbc:occurs [] }", "default-graph-uri": document["g"].value}
    with serving(store, "--time-limit", "4") as server, ThreadPoolExecutor() as pool:
        with FileLock(max(store.glob("generation-*")) / "oxigraph-with-evidence.lock"):
            reply = pool.submit(server.get, "/sparql", **query)
            assert not wait([reply], timeout=5).done
        assert reply.result().status == 200 and "true" in reply.result().text
