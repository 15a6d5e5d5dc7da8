"""Lists, queries and search, as a reader meets them in a browser."""

import csv
import json
import random

import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.server.browser.examples import EXAMPLES

FORMULA = "=HYPERLINK(1)"
NAMES = [FORMULA, "Ronald Lauder", "Bjørn Ødegård", "émile", *(f"Founder {number:02}" for number in range(66))]
CHANCES = dict(zip(NAMES, random.Random(0).sample(range(30, 100), len(NAMES)), strict=True))
ACCEPTED = sorted((name for name in NAMES if CHANCES[name] > 50), key=CHANCES.get, reverse=True)
SENTENCE = "Ann Marsh was born in Tarn."


def document(text):
    facts = [{"subject": "http://ex/ann", "predicate": "http://ex/born", "object": "http://ex/tarn"}]
    return json.dumps({"id": "ann", "title": "A life", "text": text, "facts": facts})


@pytest.fixture(scope="module")
def firms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firms")
    founders = "".join(
        f"""[] rdf:subject :acme ; rdf:predicate :foundedBy ; rdf:object :p{number} ;
               kbc:confidence {CHANCES[name] / 100} . :p{number} rdfs:label "{name}" ."""
        for number, name in enumerate(NAMES)
    )
    (folder / "firms.ttl").write_text(
        f"""@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix kbc: <https://w3id.org/rdfkbc#> .
        :foundedBy rdfs:label "founded by" ; rdfs:range :Person . :acme rdfs:label "Acme" ; :seat :tarn .
        :ann rdfs:label "Ann Marsh" . :tarn rdfs:label "Tarn" . :born rdfs:label "born in" .
        :Place <http://www.w3.org/2002/07/owl#disjointWith> :Person . :tarn a :Place .
        [] rdf:subject :mill ; rdf:predicate :foundedBy ; rdf:object :tarn ; kbc:confidence 0.9 . {founders}""",
        "utf-8",
    )
    (folder / "life.jsonl").write_text(document(f"It rained. {SENTENCE} So it goes."))
    kb = KnowledgeBase(folder / "kb")
    kb.build(folder / "life.jsonl", load=folder / "firms.ttl", workers=1, fast=True)
    return kb


@pytest.fixture(scope="module")
def server(serving, firms):
    with serving(firms.store) as server:
        yield server


def column(page, number):
    """Of all the list's pages."""
    cells = []
    while True:
        page.wait_for_load_state()
        cells += page.locator(f"tbody td:nth-child({number})").all_inner_texts()
        if not page.locator("[rel=next]").count():
            return cells
        page.click("[rel=next]")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def as_cells(names):
    return [f"'{name}" if name == FORMULA else name for name in names]


def test_a_long_list_has_one_order_and_a_total(server, page):
    page.goto(f"{server.url}/entity?iri=http://ex/acme")
    assert page.locator(".total").inner_text() == f"1\N{EN DASH}25 of {len(NAMES) + 1} facts"
    assert column(page, 2) == [*sorted(NAMES, key=CHANCES.get, reverse=True), "Tarn"]
    page.get_by_role("link", name="value", exact=True).click()
    assert column(page, 3) == [FORMULA, "Bjørn Ødegård", "émile", *NAMES[4:], "Ronald Lauder", "Tarn"]


def test_filtered_facts_are_downloaded_in_the_order_shown(server, page):
    page.goto(f"{server.url}/facts")
    page.get_by_label("Property").select_option("http://ex/foundedBy")
    page.get_by_role("button", name="Filter").click()
    assert column(page, 3) == ACCEPTED
    assert [row["object_label"] for row in downloaded(page)] == as_cells(ACCEPTED)
    page.get_by_role("link", name="All").click()
    assert f"'{FORMULA}" in [row["object_label"] for row in downloaded(page)]
    page.get_by_label("Confidence from").fill("0.4")
    page.get_by_label("up to").fill("0.6")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("link", name="confidence").click()
    assert column(page, 5) == [f"0.{number}" for number in range(40, 61)]


@pytest.mark.parametrize(("name", "subjects"), [("ann", ["Ann Marsh"]), ("a life", ["Ann Marsh"]), ("none", [])])
def test_facts_of_a_document_by_its_id_or_title(server, page, name, subjects):
    page.goto(f"{server.url}/facts?status=all")
    page.get_by_label("Document").fill(name)
    page.get_by_role("button", name="Filter").click()
    assert column(page, 1) == subjects
    assert page.get_by_role("alert").count() == (not subjects)


def test_lists_have_the_reports_counts_and_only_documented_statuses(server, firms, page):
    page.goto(f"{server.url}/facts")
    tabs = {name.lower(): int(count) for name, count in map(str.split, page.locator(".tabs a").all_inner_texts())}
    counts = firms.status().counts
    assert all(tabs[status] == counts[status] for status in ("accepted", "known", "entailed", "rejected"))
    assert "It would entail: Tarn / type / Person" in str(firms.explain(":mill", ":foundedBy", ":tarn"))
    page.goto(f"{server.url}/entity?iri=http://ex/tarn")
    assert page.locator("#about .status").all_inner_texts() == ["loaded"]


@pytest.mark.parametrize(
    ("typed", "name"), [("Ron Laud", "Ronald Lauder"), ("Bjorn", NAMES[2]), ("ødeg bjorn", NAMES[2])]
)
def test_search_takes_unfinished_words_and_plain_letters(server, page, typed, name):
    page.goto(server.url)
    page.get_by_role("searchbox").fill(typed)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator("td a").all_inner_texts() == [name]


def test_a_mistake_in_a_query_is_marked(server, page):
    page.goto(f"{server.url}/query")
    page.get_by_label("SPARQL query").fill("SELECT * {\n  ?s :seat ?service\n     :foundedBy ?o\n}")
    page.get_by_role("button", name="Run").click()
    assert page.get_by_role("alert").inner_text().splitlines() == [
        "Line 3, column 6: a `;` is missing before `:foundedBy`.",
        "  2 |   ?s :seat ?service",
        "  3 |      :foundedBy ?o",
        "    |      ^^^^^^^^^^",
    ]


def test_a_query_is_downloaded_whole_with_names_that_stay_text(server, page):
    page.goto(f"{server.url}/query")
    page.get_by_label("SPARQL query").fill("SELECT ?who ?n { ?who rdfs:label ?name VALUES ?n { 1 2 3 4 5 6 7 8 } }")
    page.get_by_role("button", name="Run").click()
    rows = downloaded(page)
    assert len(rows) == len(server.rows("SELECT * { ?who rdfs:label ?name }")) * 8 > 500
    assert {"who": f"'{FORMULA}", "n": "8", "who_iri": "http://ex/p0"} in rows


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_show_names_that_fit_and_lead_somewhere(demo, page, name):
    page.goto(f"{demo.url}/query")
    page.get_by_role("link", name=name).click()
    assert "://" not in page.locator("table").inner_text()
    assert page.locator(".card").evaluate("card => card.scrollWidth <= card.clientWidth")
    for link in set(page.locator("td a").evaluate_all("links => links.map(link => link.getAttribute('href'))")):
        text = demo.send("GET", link).text
        assert any(content in text for content in ("<table", "<article", "<h2>Reasons")), link


def test_each_rejection_is_counted_once(demo, demo_store):
    counts = [int(row.rpartition(",")[2]) for row in demo.rows(EXAMPLES["What each rule rejected"])]
    assert sum(counts) == KnowledgeBase(demo_store).status().counts["rejected"]


def test_on_a_phone_every_cell_is_on_the_screen(demo, chromium):
    phone = chromium.new_page(viewport={"width": 360, "height": 700})
    ada = "/entity?iri=https://example.org/orrowan/AdaQuill"
    for path in (ada, "/facts?status=rejected", "/", "/patterns", "/search?q=a", "/query?query=DESCRIBE+:Person"):
        phone.goto(demo.url + path)
        edges = phone.locator("td, td a").evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")
        assert max(edges) <= 360 == phone.evaluate("document.documentElement.scrollWidth"), path


def test_a_quotes_link_outlasts_a_correction_of_its_document(server, firms, page):
    page.goto(f"{server.url}/facts?document=ann")
    page.get_by_role("link", name="1 quote").click()
    page.locator("figcaption a").click()
    file = firms.store.with_name("life.jsonl")
    for text, quoted in ((f"A new first sentence stands here. {SENTENCE}", [SENTENCE]), ("It rained. And " * 9, [])):
        file.write_text(document(text))
        firms.extract(file, workers=1)
        page.reload()
        assert page.locator("#quote").all_inner_texts() == quoted
        assert set(page.locator("article mark").all_inner_texts()) <= {"Ann Marsh", "Tarn"}
    assert SENTENCE in page.get_by_role("alert").inner_text()
