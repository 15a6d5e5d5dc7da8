"""Requests to the chat endpoint of an OpenAI-compatible server. Several threads share one client."""

import os
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx

from rdfkbc.errors import KbcError, require_utf8

KEY = "OPENAI_API_KEY"

PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0)
"""The seconds before each retry, unless the server says how long to wait."""

_BUSY = (408, 429, *range(502, 600))
"""Gateways and providers have codes of their own, such as 524 and 529."""
_LONGEST_PAUSE = 900
_TIMEOUT = httpx.Timeout(900, connect=10)
_EXCERPT = 300
_ENDPOINT = "/chat/completions"
_OPTIONAL = ("temperature", "max_completion_tokens", "response_format")
"""Some servers and models refuse these parameters. The prompt describes the answer's form too."""

RESUME = "The answers so far are kept, so the same command goes on from here."


@dataclass(frozen=True)
class Llm:
    """Which model to ask, and about how much."""

    endpoint: httpx.URL
    model: str
    sample: int | None
    """The number of passages, if not all."""

    @classmethod
    def of(cls, url: str | None, model: str | None, sample: int | None) -> "Llm":
        if not url or not model:
            raise KbcError("To ask an LLM, give both --llm URL and --llm-model NAME (in Python, llm and llm_model).")
        if sample is not None and sample < 1:
            raise KbcError(f"The LLM's sample is {sample} passages. Give at least 1, or leave it out to read all.")
        require_utf8(model, "Check --llm-model")
        with suppress(httpx.InvalidURL, UnicodeError):
            address = httpx.URL(url)
            if address.scheme in ("http", "https") and address.host and not address.userinfo:
                path = address.path.rstrip("/").removesuffix(_ENDPOINT) if address.path != "/" else "/v1"
                return cls(address.copy_with(path=path + _ENDPOINT), model, sample)
        # The address is not repeated, since it may hold a key.
        raise KbcError(f"--llm takes a URL such as http://localhost:8000/v1. Give the key, if any, in {KEY}.")

    @property
    def server(self) -> str:
        return str(self.endpoint.copy_with(query=None, fragment=None)).removesuffix(_ENDPOINT)


class Completion(NamedTuple):
    text: str
    is_cut_off: bool


class NoCompletion(Exception):
    """The server failed on this request, and may still answer others."""


class Client:
    def __init__(self, llm: Llm) -> None:
        self._llm, self._key = llm, os.environ.get(KEY, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise KbcError(f"{KEY} holds spaces or letters that a key cannot. Set it to the key alone.")
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        self._http = httpx.Client(headers=headers, timeout=_TIMEOUT)
        self._refused: set[str] = set()
        self._resume_at = 0.0
        self.stopped = threading.Event()
        """Once it is set, nothing more is sent."""

    def close(self) -> None:
        self.stopped.set()
        self._http.close()

    def complete(self, request: dict[str, Any]) -> Completion:
        """Raises `KbcError` where no other request would fare better."""
        pauses = iter(PAUSES)
        while True:
            self._wait()
            body = {name: value for name, value in request.items() if name not in self._refused}
            try:
                response = self._http.post(self._llm.endpoint, json=body)
            except httpx.HTTPError as error:
                status, asked, problem = 503, None, f"cannot be reached ({self._excerpt(repr(error))})"
            else:
                if response.is_success:
                    return self._completion(response)
                status, asked = response.status_code, _seconds(response.headers.get("Retry-After", ""))
                problem = f"answers {status} {httpx.codes.get_reason_phrase(status)}: “{self._excerpt(response.text)}”"
                if status in (400, 422) and (named := {each for each in _OPTIONAL if each in response.text} & {*body}):
                    self._refused |= named
                    continue
            if status not in (*_BUSY, 500) or (pause := next(pauses, None)) is None:
                raise self._failure(status, problem)
            if asked and asked > _LONGEST_PAUSE:
                raise KbcError(f"{self._llm.server} {problem}, and asks for {asked / 60:,.0f} minutes' rest. {RESUME}")
            self._resume_at = max(self._resume_at, time.monotonic() + (pause if asked is None else asked))

    def _wait(self) -> None:
        """A pause that one request was told to make holds for all."""
        while (seconds := self._resume_at - time.monotonic()) > 0 and not self.stopped.wait(seconds):
            pass
        if self.stopped.is_set():
            raise NoCompletion("it was not asked")

    def _failure(self, status: int, problem: str) -> Exception:
        if status in (400, 413, 422, 500):
            return NoCompletion(f"the server {problem}")
        if status in (401, 402, 403):
            remedy = f"Set {KEY} to a key that may use {self._llm.model}"
        else:
            remedy = "Check that it runs, or try later" if status in _BUSY else "Check --llm and --llm-model"
        return KbcError(f"{self._llm.server} {problem}. {remedy}. {RESUME}")

    def _completion(self, response: httpx.Response) -> Completion:
        with suppress(ValueError, RecursionError):
            match response.json():
                case {"choices": [{"message": {"content": str() | None as text}} as choice, *_]}:
                    return Completion(text or "", choice.get("finish_reason") == "length")
        raise NoCompletion(f"the server's reply is no chat completion: “{self._excerpt(response.text)}”")

    def _excerpt(self, text: str) -> str:
        """Servers repeat the key in their complaints."""
        for secret in filter(None, (self._key, *self._llm.endpoint.params.values())):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:_EXCERPT]


def _seconds(retry_after: str) -> float | None:
    """The header holds a number of seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return None
