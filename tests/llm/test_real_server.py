"""The protocol, against `transformers serve`. Its model is too small to extract anything."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from rdfkbc.llm import prompts

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def server(tmp_path):
    pytest.importorskip("fastapi")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--host", "127.0.0.1", f"--port={port}"]
    environment, log = os.environ | {"OMP_NUM_THREADS": "1"}, tmp_path / "server.log"
    with log.open("wb") as file, subprocess.Popen(command, env=environment, stdout=file, stderr=file) as process:
        try:
            patience = time.monotonic() + 900  # it may have to fetch the model
            while not is_up(f"http://127.0.0.1:{port}/health"):
                assert process.poll() is None and time.monotonic() < patience, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def is_up(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def test_a_real_server_answers_and_says_that_it_was_cut_off(kb, server, monkeypatch):
    monkeypatch.setattr(prompts, "_ANSWER_TOKENS", 4)
    report = kb.build([{"id": "d", "text": "Ada Quill works for Acme Inc."}], llm=server, llm_model=MODEL, fast=True)
    [problem] = report.skipped
    assert "cut off" in problem
    assert kb.status().llms == [f"llm:{MODEL}"] and report.counts["documents"] == 1
