import shutil
from urllib.parse import urlencode

import pytest

from rdfkbc import KnowledgeBase

FORM = "application/x-www-form-urlencoded"
ADA, PETRA = "https://example.org/orrowan/AdaQuill", "https://example.org/kb/petra_lindow"


@pytest.fixture(scope="module")
def copy(demo_store, tmp_path_factory):
    return KnowledgeBase(shutil.copytree(demo_store, tmp_path_factory.mktemp("reviewed") / "kb"))


@pytest.fixture(scope="module")
def server(serving, copy):
    gold = copy.store.with_name("gold.nt")
    gold.write_text(f"<{ADA}> <https://w3id.org/rdfkbc/starter#birthPlace> <https://example.org/orrowan/CapeBrindle> .")
    with serving(copy.store, "--review", "--gold", gold) as server:
        yield server


@pytest.fixture
def review(copy):
    yield copy.review
    for decision in copy.review.decisions():
        copy.review.undo(decision.id)


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)
    return page.locator("h1").inner_text()


def test_the_calibration_plot_is_that_of_evaluate(server, copy):
    evaluation, text = copy.evaluate(copy.store.with_name("gold.nt")), server.get("/calibration").text
    assert text.count("<circle") == len(evaluation.calibration) > 0
    assert f"<b>{evaluation.overall.precision:.3f}</b> precision" in text


def test_the_queue_by_keyboard(server, review, page):
    facts = [item.fact for item in review.queue().items]
    shown = [str(fact).replace(" / ", " ") for fact in facts]
    page.goto(f"{server.url}/review")
    assert [press(page, key) for key in "ars"] == shown[1:4]
    assert {(each.kind, each.triple) for each in review.decisions()} == {
        ("accept", facts[0].triple),
        ("reject", facts[1].triple),
    }
    assert [press(page, key) for key in "uu"] == [shown[2], shown[1]]
    assert [each.kind for each in review.decisions()] == ["accept"]
    assert press(page, "u") == shown[0]
    page.get_by_role("searchbox").press_sequentially("ars")
    assert review.decisions() == []


def test_skipped_facts_can_be_revisited(server, review):
    def post(action, **form):
        assert (
            server.send("POST", f"/review/{action}", urlencode(form), content_type=FORM, origin=server.url).status
            == 303
        )

    items = review.queue().items
    server.get("/review")
    for item in items:
        if item.fact.object == "1962":
            assert "1926" in server.get("/review").text.partition("conflicts with")[2]
        post("skip", fact=item.fact.iri)
    assert f"0 waiting, {len(items)} skipped" in server.get("/review").text
    post("revisit")
    assert f"{len(items)} waiting." in server.get("/review").text


def test_merging_separating_and_splitting(server, review, page):
    for other, button in (
        ("Nora Pellam", "Keep separate"),
        ("Ada Quill", "Merge into it"),
        ("Nobody", "Merge into it"),
    ):
        page.goto(f"{server.url}/entity?iri={PETRA}")
        page.get_by_label("Another entity").fill(other)
        page.get_by_role("button", name=button).click()
    assert "Nothing is called 'Nobody'" in page.locator("main").inner_text()
    page.go_back()
    page.get_by_role("checkbox").first.check()
    page.get_by_role("button", name="namesake").click()
    assert page.locator(".status").all_inner_texts() == ["merge", "separate", "split"]
    with page.expect_navigation():
        page.get_by_role("button", name="Undo").first.click()
    assert [each.kind for each in review.decisions()] == ["separate", "split"]


def test_another_site_cannot_decide_or_read(server, review, page, listener):
    fact = review.queue().items[0].fact.iri
    listener.page = f'<form method=post action="{server.url}/review/accept"><button name=fact value="{fact}">'
    page.goto(listener.url)
    assert page.evaluate("url => fetch(url).then(() => 'read', () => 'blocked')", f"{server.url}/sparql") == "blocked"
    with page.expect_response(f"{server.url}/review/accept") as response:
        page.click("button")
    assert response.value.status == 403
    assert review.decisions() == []


def test_a_decision_needs_a_post_from_these_pages(server, review):
    form = urlencode({"fact": review.queue().items[0].fact.iri})
    for headers in ({}, {"origin": "null"}, {"origin": "https://other.example"}):
        assert server.send("POST", "/review/accept", form, content_type=FORM, **headers).status == 403
    assert server.send("GET", f"/review/accept?{form}").status == 405
    assert review.decisions() == []


def test_a_decision_on_a_facts_page_is_applied_without_a_restart(kb, reasoned, serving, page, eventually):
    """The one fact is a prediction, which every page marks."""
    fact = reasoned("""[] rdf:subject :Ada ; rdf:predicate :born ; rdf:object :Tarn ; kbc:confidence 0.7 ;
                          kbc:predictedBy :oracle ; kbc:restsOn "born in <Tarn>" .""")["Ada born Tarn"]
    places = "SELECT ?place { :Ada :born ?place }"
    with serving(kb.store, "--review") as server:
        replies = [server.get("/"), server.get("/review"), server.get("/entity", iri=fact.subject)]
        for reply in (*replies, server.get("/fact", **dict(zip("spo", fact.triple, strict=True)))):
            assert ">predicted</span>" in reply.text and "oracle from the words “born in &lt;Tarn&gt;”" in reply.text
        assert server.rows(places)
        page.goto(f"{server.url}/entity?iri={fact.subject}")
        page.get_by_role("link", name="why").click()
        page.get_by_role("button", name="Reject").click()
        page.get_by_text("out of date").wait_for()
        page.get_by_role("button", name="Apply decisions").click()
        page.get_by_text("out of date").wait_for(state="detached", timeout=120_000)
        eventually(lambda: not server.rows(places))
