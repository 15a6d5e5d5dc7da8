"""What a server allows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rdfkbc.errors import KbcError

PORT = 8000
SECONDS = 30.0
MEGABYTES = 2000


@dataclass(frozen=True)
class ServerSettings:
    port: int
    """0 takes any free one."""
    seconds: float
    megabytes: int
    """The limits of one query."""
    origins: Sequence[str]
    """The sites whose pages may query the endpoint."""
    review: bool
    gold: Path | None

    def __post_init__(self) -> None:
        for origin in self.origins:
            if not re.fullmatch(r"https?://[^/\s*?#@]+/?", origin):
                raise KbcError(f"{origin!r} is not an origin. Give a scheme and a host, such as https://example.org.")
        if not self.seconds > 0:
            raise KbcError(f"The time limit is {self.seconds:g} seconds. Give one above zero.")
        if self.gold and not self.gold.is_file():
            raise KbcError(f"{self.gold}: no such file. Check the path.")
