"""Real triple stores, and a stand-in that misbehaves on request. All listen on loopback."""

import shutil
import socket
import subprocess
import sysconfig
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from rdfkbc.remote import graph_store

VIRTUOSO_SETTINGS = """
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
NumberOfBuffers = 2000
[HTTPServer]
ServerPort = 127.0.0.1:{port}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 600
"""


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    for name in ("RDFKBC_USER", "RDFKBC_PASSWORD", "RDFKBC_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(graph_store, "PAUSES", (0, 0))


@dataclass
class RealStore:
    url: str
    sparql: str
    account: tuple[str, str] | None = None

    def select(self, query):
        headers = {"Accept": "application/sparql-results+json"}
        answer = httpx.post(self.sparql, data={"query": query}, headers=headers, trust_env=False, timeout=60)
        return [{name: term["value"] for name, term in row.items()} for row in answer.json()["results"]["bindings"]]

    def put(self, graph, turtle):
        auth = self.account and httpx.DigestAuth(*self.account)
        options = {"params": {"graph": graph}, "headers": {"Content-Type": "text/turtle"}, "timeout": 60}
        httpx.put(self.url, content=turtle, auth=auth, trust_env=False, **options).raise_for_status()


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def running(command, folder, ready):
    log = folder / "output.log"
    with log.open("wb") as output, subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while ready not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield
        finally:
            server.kill()


@pytest.fixture(scope="module")
def oxigraph(tmp_path_factory):
    [port] = free_ports(1)
    command = [shutil.which("oxigraph", path=sysconfig.get_path("scripts")), "serve", "--bind", f"127.0.0.1:{port}"]
    with running(command, tmp_path_factory.mktemp("oxigraph"), "Listening"):
        yield RealStore(f"http://127.0.0.1:{port}/store", f"http://127.0.0.1:{port}/query")


@pytest.fixture(scope="module")
def virtuoso(tmp_path_factory):
    if not shutil.which("virtuoso-t"):
        pytest.skip("Virtuoso is not installed")
    folder, (port, sql_port) = tmp_path_factory.mktemp("virtuoso"), free_ports(2)
    (folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(port=port, sql_port=sql_port))
    with running(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], folder, "Server online"):
        origin = f"http://127.0.0.1:{port}"
        yield RealStore(f"{origin}/sparql-graph-crud-auth", f"{origin}/sparql", ("dba", "dba"))


@dataclass
class StandIn:
    url: str = ""
    graphs: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)
    """The method and the Authorization header of each."""

    def interfere(self, method, graph, authorization):
        """Tests replace this to answer with a status, headers and a body of their own, or to hang up with `()`."""

    def answer(self, method, graph, authorization, body):
        self.requests.append((method, authorization))
        if (answer := self.interfere(method, graph, authorization)) is not None:
            return answer
        if method in ("PUT", "POST"):
            self.graphs[graph] = (self.graphs[graph] if method == "POST" else b"") + body
        elif graph not in self.graphs:
            return 404, {}, b""
        content = self.graphs.pop(graph) if method == "DELETE" else self.graphs[graph]
        return 200, {"Content-Type": "text/turtle"}, content if method == "GET" else b""


@contextmanager
def serving(stand_in):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            [graph] = parse_qs(urlsplit(self.path).query).get("graph", [""])
            if answer := stand_in.answer(self.command, graph, self.headers.get("Authorization"), body):
                status, headers, content = answer
                self.send_response_only(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_PUT = do_POST = do_DELETE = respond

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        stand_in.url = f"http://127.0.0.1:{server.server_port}/store"
        try:
            yield stand_in
        finally:
            server.shutdown()


@pytest.fixture
def stand_in():
    with serving(StandIn()) as served:
        yield served


@pytest.fixture
def elsewhere():
    with serving(StandIn()) as served:
        yield served
