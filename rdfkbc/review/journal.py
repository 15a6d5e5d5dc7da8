"""The store's file of decisions, as sorted N-Triples.

It lies beside the generations and has a lock of its own, so a decision costs one small write and never waits
for `extract` or `reason`.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import pyoxigraph as ox
from filelock import FileLock

from rdfkbc.errors import KbcError
from rdfkbc.files import replacing
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term
from rdfkbc.review.decision import Decision
from rdfkbc.store.decisions import DECISIONS, read_decisions

_LOCK = "decisions.lock"


class Journal:
    """The decisions as they were when it was made."""

    def __init__(self, root: Path) -> None:
        self._path = root / DECISIONS
        self.content = read_decisions(root)

    def nodes(self) -> set[Term]:
        return {_node(line) for line in self.content.splitlines()}

    def decisions(self, nodes: Collection[Term] | None = None) -> list[Decision]:
        """All, or those of the given names, in the order of their names."""
        lines = [line for line in self.content.splitlines() if nodes is None or _node(line) in nodes]
        try:
            quads = ox.parse(b"\n".join(lines), ox.RdfFormat.N_TRIPLES)
            triples = {(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads}
            graph = Graph(triples)
            return [Decision.read(graph, node) for node in sorted({node for node, _, _ in triples})]
        except (SyntaxError, ValueError) as error:
            raise KbcError(
                f"{self._path}: is damaged: {error}. Restore it from a backup, or delete it to drop all decisions."
            ) from error


def record(root: Path, decisions: Collection[Decision] = (), undone: Iterable[Term] = ()) -> None:
    """All of it is on the disk when this returns, or none."""
    dropped = {*undone, *(decision.node for decision in decisions)}
    added = {f"{' '.join(triple)} .".encode() for decision in decisions for triple in decision.triples()}
    try:
        with FileLock(root / _LOCK), replacing(root / DECISIONS) as file:
            kept = [line for line in read_decisions(root).splitlines() if _node(line) not in dropped]
            file.writelines(line + b"\n" for line in sorted([*kept, *added]))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise KbcError(f"{root}: cannot be written: {error}. Check the permissions; nothing was decided.") from error
    _sync_names(root)


def _sync_names(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _node(line: bytes) -> Term:
    return line.partition(b" ")[0].decode(errors="replace")
