"""Where curators' decisions lie. `rdfkbc.review` reads and writes them; the store only notices that they changed."""

import hashlib
from pathlib import Path

from rdfkbc.errors import KbcError

DECISIONS = "decisions.nt"


def read_decisions(root: Path) -> bytes:
    try:
        return (root / DECISIONS).read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise KbcError(f"{root / DECISIONS}: cannot be read: {error.strerror}. Check its permissions.") from error


def fingerprint(decisions: bytes) -> str:
    return hashlib.sha256(decisions).hexdigest() if decisions else ""
