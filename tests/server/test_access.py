import psutil
import pytest

ASK = "/sparql?query=ASK{}"
FRIEND = "https://friend.example"


def test_it_listens_on_loopback_only(demo):
    sockets = psutil.Process(demo.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize("path", [ASK, "/", "/static/style.css"])
def test_the_host_header_must_name_loopback(demo, path):
    for host in ("rebound.example", f"localhost.rebound.example:{demo.port}", "127.0.0.1.rebound.example", ""):
        assert demo.send("GET", path, host=host).status == 403
    assert demo.send("GET", path, host=f"localhost:{demo.port}").status == 200


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1", f"{FRIEND}.other.example"])
def test_other_origins_get_nothing(demo, origin):
    for method in ("GET", "OPTIONS"):
        reply = demo.send(method, ASK, origin=origin)
        assert (reply.status, reply.headers["access-control-allow-origin"]) == (403, None)


def test_an_allowed_origin_gets_the_endpoint_only(demo):
    for status, method, path in ((200, "GET", ASK), (204, "OPTIONS", "/sparql"), (400, "GET", "/sparql?query=x")):
        reply = demo.send(method, path, origin=FRIEND, sec_fetch_site="cross-site")
        assert (reply.status, reply.headers["access-control-allow-origin"]) == (status, FRIEND)
    assert demo.send("GET", "/", origin=FRIEND).status == 403


def test_other_sites_may_link_to_pages_but_not_embed_them_or_run_queries(demo):
    def status(path, destination):
        return demo.send("GET", path, sec_fetch_site="cross-site", sec_fetch_dest=destination).status

    assert status("/facts", "document") == 200
    assert status("/facts", "image") == status(ASK, "document") == status("/query?query=ASK{}", "document") == 403


def test_oversized_requests_are_cut_short(demo):
    assert demo.ask("ASK {}" + " " * 20_000_000).status == 413
    with pytest.raises(ConnectionError):
        demo.send("GET", ASK, padding="x" * 5_000_000)
    assert demo.send("GET", ASK).status == 200


def test_without_review_nothing_writes(demo, demo_store):
    before = sorted(demo_store.iterdir())
    for path in ("/review/accept", "/decisions/merge", "/decisions/apply"):
        assert demo.send("POST", path, "", origin=demo.url).status == 404
    assert demo.get("/review").status == 404
    assert sorted(demo_store.iterdir()) == before
