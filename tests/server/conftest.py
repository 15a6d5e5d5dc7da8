import http.client
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple
from urllib.parse import urlencode

import psutil
import pytest

from rdfkbc import KnowledgeBase


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


class Server:
    """`rdfkbc serve`, as a user runs it."""

    def __init__(self, store, *options):
        command = [sys.executable, "-c", "from rdfkbc.cli.main import main; main()", "serve", "--port", "0"]
        self.process = subprocess.Popen([*command, "--store", store, *options], stderr=subprocess.PIPE, text=True)
        greeting = self.process.stderr.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)", greeting)
        assert found, greeting + self.process.stderr.read()
        self.url, self.port = found[0], int(found[1])

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, method, path, body=None, **headers):
        with closing(self.connect()) as connection:
            connection.request(method, path, body, {name.replace("_", "-"): text for name, text in headers.items()})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())

    def get(self, path, **parameters):
        return self.send("GET", f"{path}?{urlencode(parameters)}")

    def ask(self, query, **headers):
        return self.send("POST", "/sparql", query.encode(), content_type="application/sparql-query", **headers)

    def rows(self, query):
        reply = self.ask(query, accept="text/csv")
        assert reply.status == 200, reply.text
        return reply.text.splitlines()[1:]

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert "Traceback" not in (log := self.process.communicate(timeout=30)[1]), log


@pytest.fixture(scope="session")
def serving():
    return Server


@pytest.fixture(scope="session")
def eventually():
    def eventually(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return eventually


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory):
    kb = KnowledgeBase(tmp_path_factory.mktemp("served") / "kb")
    kb.demo()
    return kb.store


@pytest.fixture(scope="session")
def demo(demo_store):
    with Server(demo_store, "--allow-origin", "https://friend.example/") as server:
        yield server


@pytest.fixture
def listener():
    """Another site on loopback. It shows its `page`, and notes the `requests` that it gets."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            self.rfile.read(int(self.headers.get("content-length", 0)))
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write(site.page.encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        site.requests, site.page, site.url = [], "", f"http://127.0.0.1:{site.server_port}/"
        threading.Thread(target=site.serve_forever, args=(0.02,)).start()
        yield site
        site.shutdown()


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=program)) as browser:
        yield browser


@pytest.fixture(scope="module")
def page(chromium):
    """One for a module's tests, since each new page starts processes of its own."""
    return chromium.new_page()
