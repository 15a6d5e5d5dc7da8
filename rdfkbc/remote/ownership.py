"""Telling our earlier export from that of another store with the default base, whose graphs have the same names."""

from contextlib import suppress
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import replacing

_EXPORTED = "exported.txt"


class Receipts:
    """The IRIs of all the statements that a store has sent anywhere. They are hashes, and give nothing away."""

    def __init__(self, root: Path) -> None:
        self._path = root / _EXPORTED
        self.statements: set[str] = set()
        with suppress(OSError):
            self.statements = set(self._path.read_text("ascii", "replace").split())

    def add(self, statements: set[str]) -> None:
        """A store that cannot be written cannot change either, so it needs no receipts."""
        if not statements <= self.statements:
            self.statements |= statements
            with suppress(KbcError), replacing(self._path) as file:
                file.write("\n".join(sorted(self.statements)).encode())
