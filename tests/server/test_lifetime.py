"""Limits, new generations, and how the server starts and ends."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import urlencode

import psutil
import pytest

from rdfkbc import KbcError
from rdfkbc.store import generations

PRODUCT = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o }"
ENDLESS = f"SELECT (COUNT(*) AS ?count) {PRODUCT}"
ONE = "SELECT (1 AS ?one) {}"
VALUES = "SELECT ?o { <http://ex/a> <http://ex/p> ?o }"


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def start_endless(server, eventually):
    """Gives the connection and the busy worker."""
    assert server.rows(ONE) == ["1"]
    [worker] = server.workers()
    connection, idle = server.connect(), worker.cpu_times().user
    connection.request("GET", f"/sparql?{urlencode({'query': ENDLESS})}")
    eventually(lambda: worker.cpu_times().user > idle + 0.1)
    return connection, worker


def test_a_slow_query_is_killed_even_if_it_has_rows_already(serving, demo_store, eventually):
    with serving(demo_store, "--time-limit", "1") as server:
        eventually(lambda: server.ask(ONE).status == 200)
        [worker] = server.workers()
        reply = server.ask(f"SELECT * {{ {{ BIND(1 AS ?early) }} UNION {{ {ENDLESS} }} }}")
        assert (reply.status, "--time-limit" in reply.text) == (504, True)
        assert is_gone(worker)
        eventually(lambda: server.ask(ONE).status == 200)


def test_a_greedy_query_is_killed(serving, demo_store):
    with serving(demo_store, "--memory-limit", "100") as server:
        for query in (f"SELECT * {PRODUCT}", f"SELECT * {PRODUCT} ORDER BY ?a"):
            reply = server.ask(query)
            assert (reply.status, "--memory-limit" in reply.text) == (507, True)
            assert server.workers() == []
        assert server.rows(ONE) == ["1"]


def test_a_query_that_overflows_the_stack_takes_only_its_worker(demo):
    assert demo.ask(f"SELECT ({'+'.join('1' * 300_000)} AS ?sum) {{}}").status == 500
    assert demo.rows(ONE) == ["1"]


def test_others_are_answered_meanwhile_and_no_worker_outlives_its_client_or_server(serving, demo_store, eventually):
    with serving(demo_store, "--time-limit", "600") as server:
        connection, worker = start_endless(server, eventually)
        assert server.rows(ONE) == ["1"]
        connection.close()
        eventually(lambda: is_gone(worker))

        connection, worker = start_endless(server, eventually)
        assert server.rows(ONE) == ["1"]
        workers = server.workers()
        assert len(workers) == 2
        with closing(connection):
            server.process.kill()
            eventually(lambda: all(map(is_gone, workers)))


def test_ctrl_c_ends_a_busy_server_quietly(serving, demo_store, eventually):
    with serving(demo_store, "--time-limit", "600") as server:
        connection, worker = start_endless(server, eventually)
        with closing(connection):
            server.process.send_signal(signal.SIGINT)
            assert connection.getresponse().status == 503
        assert server.process.wait(30) == 0
        assert is_gone(worker)


def test_new_results_appear_and_old_ones_are_released(serving, kb, write, eventually):
    def build(name):
        kb.build(load=write("seed.ttl", f':a :p :{name} . :{name} rdfs:label "{name} name" .'))

    def is_cleaned():
        with suppress(InterruptedError), generations.writing(kb.store):
            raise InterruptedError
        return len(list(kb.store.glob("generation-*"))) == 1

    build("first")
    with serving(kb.store) as server, ThreadPoolExecutor(1) as writer:
        seen = set(server.rows(VALUES))
        assert "first name" in server.get("/search", q="name").text
        writing = writer.submit(build, "second")
        while not writing.done():
            [row] = server.rows(VALUES)
            seen.add(row)
        assert seen | {"http://ex/second"} == {"http://ex/first", "http://ex/second"}
        eventually(is_cleaned)
        assert server.rows(VALUES) == ["http://ex/second"]
        assert "second name" in server.get("/search", q="name").text

        shutil.rmtree(kb.store)
        assert server.ask(VALUES).status == server.get("/").status == 503
        build("third")
        assert server.rows(VALUES) == ["http://ex/third"]


def test_what_prevents_serving_is_said_at_once(kb, demo, demo_store):
    with pytest.raises(KbcError, match="no store"):
        kb.serve(port=0)
    kb.store = demo_store
    with pytest.raises(KbcError, match="--port"):
        kb.serve(port=demo.port)
    with pytest.raises(KbcError, match="not an origin"):
        kb.serve(port=0, allow_origins=["*"])
