import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rdfkbc.llm import client

ONTOLOGY = """
:Person a owl:Class ; rdfs:label "person" . :Company a owl:Class ; rdfs:label "company" ; owl:disjointWith :Person .
:worksFor rdfs:label "works for" ; rdfs:domain :Person ; rdfs:range :Company .
:birthDate rdfs:label "date of birth" ; rdfs:domain :Person ; rdfs:range xsd:date .
"""
PAID = re.compile(r"([A-Z]\w+ [A-Z]\w+) draws a wage at ([A-Z]\w+ Inc)")


class Mock(ThreadingHTTPServer):
    """An LLM that understands one wording. `script` may answer in its place: it gets the passage, and gives `None`,
    the text of a completion, that with a reason to finish, or a status with headers and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = {"llm": self.url, "llm_model": "mock", "fast": True}
        self.requests, self.passages, self.headers, self.times = [], [], [], []
        self.script = lambda passage: None

    def reply(self, passage):
        claims = [
            {"quote": match[0], "subject": match[1], "predicate": "works for", "object": match[2]}
            for match in PAID.finditer(passage)
        ]
        reply = self.script(passage) or json.dumps({"claims": claims})
        text, reason, *_ = reply = (reply, "stop") if isinstance(reply, str) else reply
        if isinstance(text, int):
            return reply
        return 200, {}, json.dumps({"choices": [{"message": {"content": text}, "finish_reason": reason}]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        passage = json.loads(request["messages"][-1]["content"])["passage"]
        mock.requests.append(request), mock.passages.append(passage)
        mock.headers.append(self.headers), mock.times.append(time.time())
        status, headers, body = mock.reply(passage) if self.path == "/v1/chat/completions" else (404, {}, "no")
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body.encode()))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0, 0))
    monkeypatch.delenv(client.KEY, raising=False)
    with Mock() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def ontology(write):
    return write("ontology.ttl", ONTOLOGY)


@pytest.fixture
def kb(kb, ontology):
    kb.load(ontology)
    return kb
