"""A store that rdfkbc 0.2.0 made keeps its IRIs and decisions. `format_2/make.py` says what it holds."""

import json
import tarfile
from pathlib import Path

from rdfkbc import KnowledgeBase

KB = "https://example.org/kb/"
RELEASED = {
    ("bram_oakes", "zenith_bank", "rejected", "rejected"),
    ("rep_janet_crewe", "hull", "accepted", "accepted"),
    ("delta", "1990", "accepted", "accepted"),
    ("max_same", "hull", "accepted", None),
    ("louisa_tweed", "tarn_college", "accepted", None),
    ("louisa_tweed", "velm_college", "accepted", None),
}


def outline(kb):
    facts = kb.facts(status=["accepted", "rejected"])
    return {(each.subject.removeprefix(KB), each.object.removeprefix(KB), each.status, each.decision) for each in facts}


def test_it_is_read_and_reasoned_with_again(tmp_path, write):
    with tarfile.open(Path(__file__).with_name("format_2") / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    old = KnowledgeBase(tmp_path / "store")
    before = outline(old)
    [(namesake, place, _, _)] = before - RELEASED
    assert before > RELEASED and namesake.startswith("max_same_") and place == "entity/Porto"
    assert not old.status().out_of_date and len(old.review.decisions()) == 5

    old.load(write("more.csv", "subject,predicate,object\nBram Oakes,lives in,Porto"))
    old.reason()
    moved = {"bram_oakes": "entity/Bram_Oakes", "rep_janet_crewe": "janet_crewe"}
    assert outline(old) == {(moved.get(subject, subject), *rest) for subject, *rest in before}
    for former, present in moved.items():
        assert old.query(f"ASK {{ GRAPH ?g {{ <{KB}{former}> owl:sameAs <{KB}{present}> }} }}")
    # 0.2.0 would take the manifest's new fields for damage.
    assert json.loads(max(old.store.glob("*/manifest.json")).read_text())["format"] > 2
