import json
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.progress import silent
from rdfkbc.store import database, snapshot, transaction
from rdfkbc.store.layout import Part, Tier
from rdfkbc.store.on_demand import database_with
from rdfkbc.store.parts import read_part
from rdfkbc.tables import scratch_tables

COUNT = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }"


def size(kb):
    return int(kb.query(COUNT)[0]["n"].value)


def generations(kb):
    return sorted(path.name for path in kb.store.glob("generation-*"))


def test_a_missing_store_is_named_and_not_created(kb):
    for step in (kb.status, kb.reason, lambda: kb.query("ASK {}"), lambda: kb.explain("a", "b", "c")):
        with pytest.raises(KbcError, match=f"{kb.store}: there is no store here"):
            step()
    assert not kb.store.exists()


def test_a_folder_of_other_files_is_not_taken_over(write, tmp_path):
    with pytest.raises(KbcError, match="holds other files"):
        KnowledgeBase(tmp_path).load(write("draft/a.ttl", ":a :p :b ."))
    assert (tmp_path / "draft/a.ttl").exists()


def test_a_failed_step_changes_nothing(kb, write):
    kb.load(write("a.ttl", ":a :p :b ."))
    before = sorted(kb.store.rglob("*"))
    with pytest.raises(KbcError, match=r"absent\.ttl: no such file"):
        kb.load(write("b.ttl", ":c :p :d ."), "absent.ttl")
    assert sorted(kb.store.rglob("*")) == before


def test_a_second_writer_is_refused_while_readers_go_on(kb, write):
    path = write("a.ttl", ":a :p :b .")
    kb.load(path)
    with transaction.write(kb.store, silent, create=False):
        with pytest.raises(KbcError, match="another command is writing"):
            kb.load(path)
        assert size(kb) == 1


def test_a_generation_is_cleaned_up_only_once_its_reader_has_left(kb, write):
    kb.load(write("a.ttl", ":a :p :b ."))
    with snapshot.read(kb.store) as old:
        kb.load(write("a.ttl", ":c :p :d, :e ."))
        assert len(database_with(Tier.PROVENANCE, old, silent)) == 1
        assert size(kb) == 2
    kb.load(write("a.ttl", ":a :p :b ."))
    assert generations(kb) == ["generation-00000003"]


def test_a_killed_writer_leaves_the_last_state_and_no_lock(kb, write):
    kb.load(write("a.ttl", ":a :p :b ."))
    more = write("b.ttl", ":c :p :d .")
    dying = f"""if True:
        import os, rdfkbc
        kill = lambda step, done=0, total=None: step == "Writing the store" and os.kill(os.getpid(), 9)
        rdfkbc.KnowledgeBase({str(kb.store)!r}, progress=kill).load({str(more)!r})"""
    assert subprocess.run([sys.executable, "-c", dying]).returncode != 0
    assert (kb.store / "draft").exists()
    assert size(kb) == 1
    kb.load(more)
    assert size(kb) == 2
    assert not (kb.store / "draft").exists()


def test_a_store_of_another_format_is_refused(kb, write):
    kb.load(write("a.ttl", ":a :p :b ."))
    [manifest] = kb.store.glob("*/manifest.json")
    manifest.write_text(json.dumps({"format": 99}))
    with pytest.raises(KbcError, match=r"format 99.*Upgrade"):
        kb.status()


def test_oxigraph_and_the_parts_agree_after_small_and_large_changes(tmp_path, write, monkeypatch):
    monkeypatch.setattr(database, "_BATCH", 400)
    kb = KnowledgeBase(tmp_path / "odd [name]='x'*")
    for first, last in ((0, 40), (1, 42), (30, 33)):
        candidates = write("a.ttl", "".join(f"<< :s{n} :p {n}.50 >> kbc:weight 1.0 ." for n in range(first, last)))
        kb.load(candidates, write("b.ttl", "".join(f":s{n} :q {n} ." for n in range(first, last))))
        kb.reason()
        with snapshot.read(kb.store) as current, scratch_tables() as tables:
            parts = [quad for part in Part for quad in tables.rows(read_part(current.generation, part))]
            whole = database_with(Tier.PROVENANCE, current, silent)
            stored = [(str(q.graph_name).removesuffix("DEFAULT"), *map(str, q.triple)) for q in whole]
        assert sorted(stored) == sorted(parts)


@pytest.mark.parametrize("lost", ["CURRENT", "*.sst"])
def test_a_damaged_database_is_named_and_the_next_write_builds_it_again(kb, write, lost):
    kb.load(write("facts.ttl", "".join(f":a :p {number} ." for number in range(20))))
    kb.reason()
    next(kb.store.glob(f"*/oxigraph/{lost}")).unlink()
    with pytest.raises(KbcError, match=r"cannot be opened.*builds it again"):
        size(kb)
    kb.load(write("more.ttl", ":c :p :d ."))
    assert len(kb.query("SELECT * { ?s ?p ?o }")) == 20


def test_a_write_that_meets_overwritten_data_builds_the_database_again(kb, write):
    kb.load(write("facts.ttl", "".join(f":a{number} :p :b ." for number in range(1000))))
    kb.reason()
    for file in kb.store.glob("*/oxigraph/*.sst"):
        if len(content := file.read_bytes()) > 5000:
            file.write_bytes(content[:100] + b"x" * 2000 + content[2100:])
    kb.load(write("facts.ttl", "".join(f":a{number} :p :b ." for number in range(100, 1000))))
    kb.reason()
    assert len(kb.query("SELECT * { ?s ?p ?o } LIMIT 2000")) == 900


@pytest.mark.parametrize("name", ["manifest.json", "sources.parquet"])
def test_a_file_that_cannot_be_made_again_is_named_when_damaged(kb, write, name):
    kb.load(path := write("facts.ttl", ":a :p :b ."))
    next(kb.store.glob(f"*/{name}")).write_text("{")
    with pytest.raises(KbcError, match=rf"{name}: cannot be opened.*backup"):
        kb.load(path)


def test_ctrl_c_within_a_join_is_an_interrupt():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), scratch_tables() as tables:
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            for _ in range(200):
                tables.count("SELECT sum(hash(range)) FROM range(5_000_000)")
    finally:
        signal.signal(signal.SIGINT, previous)


def test_a_store_made_anew_by_another_process_is_not_answered_from_the_old_one(kb, write, tmp_path):
    other = KnowledgeBase(tmp_path / "other")
    for each, value in ((kb, 1), (other, 2)):
        each.load(write("seed.ttl", f":a :size {value} ."))
        each.reason()
    sizes = "SELECT ?size { <http://ex/a> <http://ex/size> ?size }"
    assert [row["size"].value for row in kb.query(sizes)] == ["1"]
    shutil.rmtree(kb.store)
    other.store.rename(kb.store)
    assert [row["size"].value for row in kb.query(sizes)] == ["2"]
