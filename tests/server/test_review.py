import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from rdfkbc import KnowledgeBase
from rdfkbc.store import generations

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


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def at_once(page, keys):
    """All of them before any answer can come."""
    pressing = "key => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    page.evaluate(f"keys => [...keys].forEach({pressing})", keys)
    page.wait_for_function("() => steps.length == 0")


def page_of(server, fact):
    return f"{server.url}/fact?{urlencode(dict(zip('spo', fact.triple, strict=True)))}"


def birth(name, text):
    sides = {"subject": [0, text.index(" was")], "object": [text.index(" in ") + 4, len(text) - 1]}
    return {"id": name.lower(), "title": name, "text": text, "facts": [{"predicate": "http://ex/born", **sides}]}


def kinds(review):
    return [each.kind for each in review.decisions()]


@pytest.fixture(scope="module")
def other_tab(chromium):
    return chromium.new_page()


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


def test_a_second_tab_overwrites_nothing_and_undoes_only_its_own_steps(server, review, page, other_tab):
    first = review.queue().items[0].fact
    for tab in (page, other_tab):
        tab.goto(f"{server.url}/review")
    press(page, "a")
    assert press(other_tab, "r") == page.locator("h1").inner_text()
    assert f"{first} is already decided, and stays accepted" in other_tab.get_by_role("alert").inner_text()
    press(other_tab, "u")
    assert "no step to undo" in other_tab.get_by_role("alert").inner_text()
    press(other_tab, "r")
    assert kinds(review) == ["accept", "reject"]
    page.get_by_role("link", name="Decisions").click()
    with page.expect_navigation():
        page.get_by_role("link", name="Review").click()
    assert f"Last step: accept {first}" in page.locator("main").inner_text()
    press(page, "u")
    assert kinds(review) == ["reject"]


def test_keys_that_are_quicker_than_the_page(server, review, page):
    page.goto(f"{server.url}/review")
    first = page.locator("h1").inner_text()
    at_once(page, "au")
    assert (kinds(review), page.locator("h1").inner_text()) == ([], first)
    at_once(page, "ar")
    assert kinds(review) == ["accept"]
    assert "already decided" in page.get_by_role("alert").inner_text()
    assert press(page, "u") == first


def test_a_fact_whose_decision_is_undone_elsewhere_waits_again(server, review, page, other_tab):
    page.goto(f"{server.url}/review")
    first = page.locator("h1").inner_text()
    press(page, "a")
    other_tab.goto(f"{server.url}/decisions")
    click(other_tab, "Undo")
    page.reload()
    assert page.locator("h1").inner_text() == first
    assert "Last step" not in page.locator("main").inner_text()


def test_a_pending_decision_shows_on_every_page_of_its_fact(server, copy, review, page, other_tab):
    [fact] = copy.explain("Saltmarsh Glassworks", "founding date", "1926").facts
    page.goto(f"{server.url}/entity?iri={fact.subject}")
    page.get_by_role("row").filter(has_text="1926").get_by_role("link", name="quote").click()
    other_tab.goto(page.url)
    click(page, "Accept")
    click(other_tab, "Reject")
    assert "already decided" in other_tab.get_by_role("alert").inner_text()
    for tab in (page, other_tab):
        assert tab.locator(".pending").all_inner_texts() == ["pending: accept"]
    while "/fact" in page.url:
        page.go_back()
    assert "pending: accept" in page.get_by_role("row").filter(has_text="1926").inner_text()


def test_accepting_a_rival_value_warns(server, copy, review, page):
    [old], [new] = (copy.explain("Saltmarsh Glassworks", "founding date", year).facts for year in ("1926", "1962"))
    review.accept(old)
    page.goto(page_of(server, new))
    click(page, "Accept")
    warning = page.get_by_role("alert").inner_text()
    assert "has one value" in warning and str(old) in warning
    assert [each.triple for each in review.decisions()] == [old.triple]
    click(page, "Replace that decision")
    assert [each.triple for each in review.decisions()] == [new.triple]
    page.goto(page_of(server, old))
    click(page, "Accept")
    click(page, "Record it anyway")
    assert kinds(review) == ["accept", "accept"]


def test_a_decision_that_went_to_a_namesake_conflicts_with_nothing(kb, write, serving, page):
    births = [birth(town, f"Ann Marsh was born in {town}.") for town in ("Tarn", "Brindle")]
    ontology = write("born.ttl", ":born a owl:ObjectProperty, owl:FunctionalProperty .")
    kb.build(births, load=ontology, workers=1, fast=True)
    facts = {fact.object_label: fact for fact in kb.facts(status=["accepted", "rejected"])}
    kb.review.accept(facts["Tarn"])
    kb.review.split("Ann Marsh", "tarn")
    kb.reason()
    with serving(kb.store, "--review") as server:
        page.goto(page_of(server, facts["Brindle"]))
        click(page, "Accept")
        assert kinds(kb.review) == ["accept", "accept", "split"]
        page.goto(f"{server.url}/document?id=tarn")
        page.get_by_role("link", name="Ann Marsh").first.click()
        assert "Tarn" in page.locator("#about").inner_text() and "Brindle" not in page.locator("main").inner_text()


def test_a_fact_is_corrected_on_its_page(server, copy, review, page):
    [fact] = copy.explain("Saltmarsh Glassworks", "founding date", "1962").facts
    page.goto(page_of(server, fact))
    page.get_by_text("Correct it").click()
    page.get_by_label("Value").fill("soon")
    click(page, "Save the correction")
    assert "soon" in page.get_by_role("alert").inner_text() and page.get_by_label("Value").input_value() == "soon"
    page.get_by_label("Value").fill("1963")
    click(page, "Save the correction")
    assert "corrected it to Saltmarsh Glassworks / founding date / 1963" in page.locator(".decided").inner_text()
    assert kinds(review) == ["correct", "reject"]
    click(page, "Undo")
    assert kinds(review) == []


def test_a_fact_is_added_by_selecting_its_mentions(kb, write, serving, page):
    text = "😀 One line.\r\nAnn Marsh was born in Tarn.\r\nAnn Marsh admires 😀 the old mill."
    facts = [{"subject": "http://ex/ann", "predicate": "http://ex/born", "object": "http://ex/tarn"}]
    names = ':ann rdfs:label "Ann Marsh" . :tarn rdfs:label "Tarn" . :admires a owl:ObjectProperty .'
    kb.build([{"id": "ann", "text": text, "facts": facts}], load=write("names.ttl", names), workers=1, fast=True)
    with serving(kb.store, "--review") as server:
        page.goto(f"{server.url}/document?id=ann")
        page.get_by_text("Add a fact").click()
        page.locator("mark", has_text="Ann Marsh").last.click()
        expect(page.get_by_label("Subject")).to_have_value("Ann Marsh")
        assert page.evaluate("find('old mill')")
        expect(page.get_by_label("Value")).to_have_value("old mill")
        page.get_by_label("Property").select_option(label="admires")
        click(page, "Add")
        assert "Ann Marsh / admires / old mill" in page.locator(".added").inner_text()
    [decision] = kb.review.decisions()
    assert decision.triple[0] == "<http://ex/ann>"
    assert [decision.citation.subject[0], decision.citation.object[0]] == [text.rindex("Ann"), text.index("old")]


def test_a_failed_run_is_forgotten_once_another_succeeds(server, copy, review, page):
    page.goto(f"{server.url}/decisions")
    with pytest.raises(InterruptedError), generations.writing(copy.store):
        click(page, "Apply decisions")
        page.get_by_text("another command is writing").wait_for()
        raise InterruptedError  # or the empty draft would be published
    copy.reason()
    page.reload()
    assert "failed" not in page.locator("main").inner_text()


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


def compare(page, server, name):
    page.goto(f"{server.url}/entity?iri={PETRA}")
    page.get_by_role("link", name="Merge or split").click()
    page.get_by_label("Another entity").fill(name)
    click(page, "Compare")


@pytest.mark.parametrize(
    ("name", "error"), [("Nobody", "No other entity"), ("founded by", "is a property"), (":Person", "or a class")]
)
def test_a_merge_with_no_entity_is_refused_in_its_form(server, page, name, error):
    compare(page, server, name)
    assert error in page.get_by_role("alert").inner_text()
    assert page.get_by_label("Another entity").input_value() == name
    assert page.get_by_role("button", name="Merge").count() == 0


def test_a_merge_is_suggested_and_previewed(server, review, page):
    compare(page, server, "Nora Pellam")
    click(page, "Keep separate")
    compare(page, server, "thra")
    assert {"Oscar Thrale", "Ingrid Thrale"} <= set(page.locator(".profile h3").all_inner_texts())
    page.get_by_label("Another entity").fill("ada q")
    expect(page.locator("#names option")).to_have_text(["Ada Quill"])
    click(page, "Compare")
    assert page.locator(".profile h3").all_inner_texts() == ["Petra Lindow", "Ada Quill"]
    assert "Lindow" in page.locator(".profile blockquote").first.inner_text()
    click(page, "Merge into Ada Quill")
    assert page.locator(".status").all_inner_texts() == kinds(review) == ["merge", "separate"]


def test_duplicates_are_merged_and_a_namesake_is_split_off(kb, write, serving, page):
    texts = {
        "Harbour news": "Petra Lindow was born in Tarn.",
        "A voyage": "Petra Lindow was born in Brindle.",
        "Misprints": "Petra Lindowe was born in Tarn.",
    }
    documents = [birth(title, text) for title, text in texts.items()]
    kb.build(
        documents, load=write("born.ttl", ':born a owl:ObjectProperty ; rdfs:label "born in" .'), workers=1, fast=True
    )
    [pair] = kb.review.duplicates()
    with serving(kb.store, "--review") as server:
        page.goto(f"{server.url}/search?q=Petra+Lindow")
        page.get_by_role("link", name="Petra Lindow", exact=True).click()
        page.get_by_role("link", name="Merge or split").click()
        click(page, "Preview the split")
        assert "Tick the documents" in page.get_by_role("alert").inner_text()
        page.get_by_label(texts["A voyage"]).check()
        click(page, "Preview the split")
        assert [table.count("Brindle") for table in page.locator("table").all_inner_texts()] == [1, 0]
        page.get_by_label(texts["A voyage"]).uncheck()
        page.get_by_label("A voyage").check()
        click(page, "Preview the split")
        click(page, "Split off the namesake")
        assert kinds(kb.review) == ["split"]
        click(page, "Undo")

        page.get_by_role("link", name="Duplicates").click()
        assert texts["Misprints"] in page.locator("blockquote").all_inner_texts()
        click(page, "Merge into")
        assert "No two entities" in page.locator("main").inner_text()
        kb.reason()
        page.goto(f"{server.url}/entity?{urlencode({'iri': pair.entity})}")
        assert page.url == f"{server.url}/entity?{urlencode({'iri': pair.other})}"
        assert "2 quotes" in page.locator("table").first.inner_text()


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
        page.get_by_text("0 added, 1 removed").wait_for(timeout=120_000)
        assert page.locator("#changes td").all_inner_texts() == ["removed", "Ada / born / Tarn"]
        assert "removed,Ada,born,Tarn" in server.get("/changes").text
        assert "out of date" not in page.locator("main").inner_text()
        eventually(lambda: not server.rows(places))
