import html
import json
import re

import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.server.browser.examples import EXAMPLES
from rdfkbc.server.browser.listings import PAGE_SIZE
from rdfkbc.store import generations
from rdfkbc.store.index import Index

MARKUP = "<img src=x onerror=alert(1)></title><script>alert(1)</script>"
TEXT = f"😀 {MARKUP}\n\n  Zoë Ångström hails from Tarn. That is all."
FANS = 2 * PAGE_SIZE + 3


@pytest.fixture(scope="module")
def odd_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    fans = "".join(f':fan{number} :likes :tarn ; rdfs:label "Tarn fan {number}" .' for number in range(FANS))
    (folder / "seed.ttl").write_text(
        f"""@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        <javascript:alert(1)> rdfs:label "Zoë Ångström" ; rdfs:comment "{MARKUP}" ; :from :tarn ; :likes :odd ;
            :motto "{MARKUP}"@en .
        :odd rdfs:label "{MARKUP}" . :tarn rdfs:label "Tarn" . :likes rdfs:label "{MARKUP}" . {fans}""",
        "utf-8",
    )
    labels = [{"subject": "javascript:alert(1)", "predicate": "http://ex/from", "object": "http://ex/tarn"}]
    document = {"id": MARKUP, "title": MARKUP, "url": "javascript:alert(1)", "text": TEXT, "facts": labels}
    (folder / "documents.jsonl").write_text(json.dumps(document))
    kb = KnowledgeBase(folder / "kb")
    kb.build(folder / "documents.jsonl", load=folder / "seed.ttl", workers=1)
    return kb.store


@pytest.fixture(scope="module")
def odd(serving, odd_store):
    with serving(odd_store) as server:
        yield server


def crawl(server):
    """Every page that links lead to."""
    pages, due = {}, ["/"]
    while due:
        if (path := due.pop()) not in pages:
            reply = server.send("GET", path)
            assert reply.status == 200, path
            pages[path] = reply.text
            found = map(html.unescape, re.findall(r'(?:href|src)="(/[^"#]*)', reply.text))
            # Filters, orders and downloads combine without end.
            due += (link for link in found if not re.search("[?&](sort|format|subject|property|value|document)=", link))
    return pages


def test_every_fact_can_be_reached_and_no_link_is_broken(demo, demo_store):
    titles = {html.unescape(title) for text in crawl(demo).values() for title in re.findall("<title>(.*) · ", text)}
    facts = KnowledgeBase(demo_store).facts(status=["accepted", "known", "entailed", "rejected"])
    assert titles > set(map(str, facts))


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_has_answers(demo, name):
    assert demo.rows(EXAMPLES[name])


@pytest.mark.parametrize(
    ("status", "path"),
    [
        (404, "/entity"),
        (404, "/entity?iri=no+iri"),
        (404, "/entity?iri=urn:unknown"),
        (404, "/fact?s=%22&p=%22a%22&o=%22%5C"),
        (404, "/fact?s=%22a%22&p=<urn:p>&o=<urn:o>"),
        (404, "/fact?s=<urn:s>&p=<urn:p>&o=%22a%22@"),
        (404, "/document?id=%00%FF"),
        (404, "/facts?status=x>"),
        (404, "/facts?sort=x"),
        (400, "/facts?min_confidence=x"),
        (400, "/facts?property=a+b"),
        (200, "/facts?subject=urn:none&property=urn:none&max_confidence=nan"),
        (400, "/facts?page=0"),
        (400, "/facts?page=%C2%B2"),
        (200, "/facts?page=9999999999"),
        (200, "/document?id=fiction/leaflet-1&start=999&quote=a"),
        (200, "/search?q=%22*+OR+NEAR(%00"),
        (303, "/search?q=:birthPlace"),
        (400, "/query?query=nonsense"),
        (200, "/query?query=DESCRIBE+:Person"),
        (200, "/query?query=ASK{}"),
        (200, "/query?query=SELECT(TRIPLE(:a,:b,1)AS?t)(BNODE()AS?b)?none{}"),
    ],
)
def test_odd_parameters(demo, status, path):
    assert demo.send("GET", path).status == status


def test_search_ignores_case_accents_and_order_and_puts_the_closest_first(odd_store):
    index = Index(generations.latest(odd_store))
    for typed in ("zoe", "ÅNGSTRÖM Zoë", "zoe ang"):
        assert [hit.name for hit in index.search(typed, 5)] == ["Zoë Ångström"]
    assert [hit.name for hit in index.search("tarn", 2)] == ["Tarn", "Tarn fan 0"]
    assert [hit.thing for hit in index.search("motto", 5)] == ["<http://ex/motto>"]
    assert index.search("zoe tarn", 5) == index.search("*", 5) == []


def test_pages_of_a_hub_hold_each_fact_once(odd):
    pages = [odd.get("/entity", iri="http://ex/tarn", pointing=number).text for number in (1, 2, 3)]
    fans = [int(number) for text in pages for number in re.findall(r"fan (\d+)</a></td>", text)]
    assert sorted(fans) == list(range(FANS))
    assert ['rel="next"' in text for text in pages] == [True, True, False]


def test_users_text_stays_text_on_every_page(odd):
    pages = crawl(odd) | {"search": odd.get("/search", q=MARKUP).text, "refusal": odd.get("/entity", iri=MARKUP).text}
    assert sum("&lt;script&gt;" in text for text in pages.values()) > 5
    for path, text in pages.items():
        assert not re.search(r"<script|<img src=x|href=.?javascript", text), path


def test_a_document_is_shown_whole_with_its_mentions_in_place(odd, page):
    page.goto(f"{odd.url}/search?q=zoe")
    page.get_by_role("link", name="Zoë Ångström").click()
    assert page.locator("a[href^=javascript]").count() == 0
    page.get_by_role("row").filter(has_text="from").get_by_role("link", name="1 quote").click()
    assert page.locator("blockquote mark").all_inner_texts() == ["Zoë Ångström", "Tarn"]
    page.locator("figcaption a").click()
    assert page.locator("article").text_content() == TEXT
    assert page.locator("#quote a mark").all_inner_texts() == ["Zoë Ångström", "Tarn"]
    assert page.locator("main img, main script, a[href^=javascript]").count() == 0
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<a id=x href=\"javascript:document.title=1\">x</a>')")
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.click("#x")


def test_a_walk_from_a_name_to_the_reason_for_a_rejection(demo, page):
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(demo.url)
    assert "36 documents" in " ".join(page.locator(".stages").first.inner_text().split())
    page.get_by_role("searchbox").fill("saltm")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Saltmarsh Glassworks", exact=True).click()
    page.locator("svg .rejected rect").click(position={"x": 5, "y": 5})
    assert page.locator("h1").inner_text() == "Saltmarsh Glassworks founding date 1926"
    assert "Rival: Saltmarsh Glassworks / founding date / 1962" in page.locator(".reasons").inner_text()
    page.goto(f"{demo.url}/facts?status=rejected")
    assert re.search("has one value.*1962", page.get_by_role("row").filter(has_text="1926").inner_text(), re.DOTALL)
    page.get_by_role("link", name="Patterns").click()
    assert page.locator("code", has_text="hail").count() == 1
    page.get_by_role("link", name="Query").click()
    page.get_by_role("button", name="Run").click()
    page.locator("td a", has_text="Ada Quill").first.click()
    assert page.locator("h1").inner_text() == "Ada Quill"
    assert complaints == []
    assert all(url.startswith(demo.url) for url in requests)


def test_an_ambiguous_mention_links_to_the_chosen_meaning(demo):
    text = demo.get("/document", id="fiction/who-is-who-9").text
    assert re.findall(r'title="([^"]*)"><mark[^>]*>Jonas Varrow<', text) == ["Jonas Varrow the Younger"]


def test_complete_labels_give_a_calibration_plot(serving, kb, write, demo):
    rows = []
    for number in range(150):
        person, town = (f"{start}{chr(97 + number // 26)}{chr(97 + number % 26)}" for start in ("Ann Mar", "Tarn"))
        text = f"{person} {'was born in' if number % 3 else 'wrote about'} {town}."
        spans = {"subject": [0, len(person)], "object": [text.index(town), len(text) - 1]}
        facts = [{"predicate": "http://ex/bornIn", **spans}] if number % 3 else []
        complete = [{"span": [0, len(text)], "for": ["http://ex/bornIn"]}]
        rows.append(json.dumps({"id": str(number), "text": text, "facts": facts, "complete": complete}))
    kb.build(write("labelled.jsonl", "\n".join(rows)), workers=1)
    counts = kb.query("SELECT ?count { GRAPH ?g { [] a kbc:CalibrationBin ; kbc:support ?count } }")
    with serving(kb.store) as server:
        dots = re.findall(r"<circle[^>]*><title>(\d+) ", server.get("/calibration").text)
    assert sorted(dots) == sorted(row["count"].value for row in counts) != []
    assert "--gold" in demo.get("/calibration").text


def test_light_and_dark_on_a_narrow_screen(demo, page):
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(f"{demo.url}/entity?iri=https://example.org/orrowan/AdaQuill")
    reds = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        reds.append(int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]))
    assert reds[0] > 200 > 50 > reds[1]
    assert page.evaluate("document.documentElement.scrollWidth") == 380
