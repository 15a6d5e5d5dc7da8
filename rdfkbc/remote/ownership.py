"""Telling our earlier export from that of another store with the default base, whose graphs have the same names."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import replacing
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.rdf.vocabulary import RDF
from rdfkbc.remote.graph_store import RequestFailed
from rdfkbc.results.selection import Selection
from rdfkbc.store.layout import ResultGraph, ResultNames
from rdfkbc.store.manifest import Settings
from rdfkbc.tables import quote

_EXPORTED = "exported.txt"


def claim(described: Iterable[Term], selection: Selection, root: Path, *, dry_run: bool, replace: bool) -> None:
    """Under the default base, the target's graphs are ours only if we have sent every statement that they describe.

    It needs the table `outgoing`, and reads `described` only if it must.
    """
    if selection.graph(ResultGraph.PROVENANCE) != ResultNames(Settings.base).graph(ResultGraph.PROVENANCE):
        return
    receipts = Receipts(root)
    sending = {
        value_of(s) for (s,) in selection.tables.stream(f"SELECT s FROM outgoing WHERE p = {quote(RDF.subject)}")
    }
    if not replace and (foreign := set(map(value_of, described)) - sending - receipts.statements):
        raise RequestFailed(
            f"It holds results that this store did not send ({len(foreign):,} statements), under the same default base."
            " To keep both, give this store its own with `rdfkbc reason --base IRI`. To overwrite them, pass --replace."
        )
    if not dry_run:
        receipts.add(sending)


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
