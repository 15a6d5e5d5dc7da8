"""The server gives a local user no more than the store's permissions do."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.server import peers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other users are told apart on Linux")

OTHER = 54321
CLIENT = """
import http.client, os, sys, encodings.idna
os.setgroups([]), os.setgid({user}), os.setuid({user})
connection = http.client.HTTPConnection("127.0.0.1", {port})
connection.request("{method}", "{path}")
print(connection.getresponse().status)
"""


@pytest.fixture
def store():
    """Outside pytest's folder, which only its owner may enter."""
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch)).chmod(0o755)
        (folder / "seed.nt").write_text("<urn:a> <urn:knows> <urn:b> .")
        KnowledgeBase(folder / "kb").load(folder / "seed.nt")
        for path in folder.rglob("*"):
            path.chmod(0o755)
        yield folder / "kb"


@pytest.mark.parametrize("closed", [".", "..", "generation-00000001/oxigraph"])
def test_another_user_needs_the_permission_to_read(store, closed):
    permissions = peers.Permissions(store)
    assert permissions.allow(OTHER, writing=False) and not permissions.allow(OTHER, writing=True)
    (store / closed).chmod(0o750)
    assert not permissions.allow(OTHER, writing=False) and not permissions.allow(None, writing=False)
    assert permissions.allow(os.geteuid(), writing=True)


@pytest.mark.parametrize("tables", [peers._TABLES, {}], ids=["Linux", "elsewhere"])
def test_a_connection_has_a_user_while_it_is_open(monkeypatch, tables):
    monkeypatch.setattr(peers, "_TABLES", tables)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as client:
            ends = client.getsockname(), listener.getsockname()
            assert peers.user_at(*ends) == os.geteuid()
        assert peers.user_at(*ends) is None


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as another user")
def test_the_server_obeys_the_permissions(store, serving):
    def status(user, method="GET", path="/sparql?query=ASK%7B%7D"):
        code = CLIENT.format(user=user, port=server.port, method=method, path=path)
        return int(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)

    with serving(store, "--review") as server:
        assert (status(OTHER), status(OTHER, "POST", "/review")) == (200, 403)
        store.chmod(0o700)
        assert (status(OTHER), status(OTHER, path="/"), status(0)) == (403, 403, 200)
