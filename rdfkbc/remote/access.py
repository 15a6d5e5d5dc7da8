"""A store's address and its credentials, kept apart so that no message or log can hold the latter."""

import os
import re
from base64 import b64encode
from urllib.parse import quote

import httpx

from rdfkbc.errors import KbcError

USER, PASSWORD, TOKEN = "RDFKBC_USER", "RDFKBC_PASSWORD", "RDFKBC_TOKEN"


class Access:
    def __init__(self, address: str) -> None:
        try:
            url = httpx.URL(address)
        except httpx.InvalidURL:
            url = httpx.URL()
        # A mistyped address is not repeated: a password that holds `/` or `#` ends up anywhere in it.
        if url.scheme not in ("http", "https") or not url.host or "@" in url.path + url.fragment + url.query.decode():
            raise KbcError(
                "The target is not a URL such as http://localhost:7878/store."
                f" Give credentials in {USER} and {PASSWORD}, or in {TOKEN}."
            )
        if "graph" in url.params or "default" in url.params:
            raise KbcError("The target's URL names a graph. Leave that out: results go to graphs under their base.")
        self.url = url.copy_with(userinfo=b"", fragment=None)
        self._user = url.username or os.environ.get(USER, "")
        self._password = url.password or os.environ.get(PASSWORD, "")
        self._token = os.environ.get(TOKEN, "").strip()
        if not re.fullmatch(r"[!-~]*", self._token):
            raise KbcError(f"{TOKEN} holds spaces or letters that a token cannot. Set it to the token alone.")

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._token}"} if self._token else {}

    def answer(self, challenges: str) -> httpx.Auth | None:
        """How to sign in. The password waits for a challenge, as Basic would show it to a store that wants Digest."""
        if not self._user:
            return None
        if re.search(r"(^|,)\s*digest\s", challenges, re.IGNORECASE):
            return httpx.DigestAuth(self._user, self._password)
        return httpx.BasicAuth(self._user, self._password)

    def without_secrets(self, text: str) -> str:
        """Servers repeat requests in their complaints."""
        basic = b64encode(f"{self._user}:{self._password}".encode()).decode() if self._user else ""
        secrets = {basic, self._token, self._password, *self.url.params.values()}
        for secret in sorted(filter(None, {*secrets, *map(quote, secrets)}), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def shown(url: httpx.URL) -> str:
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))
