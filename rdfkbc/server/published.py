"""Following a store from one generation to the next."""

import gc
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

from rdfkbc.store import generations
from rdfkbc.store.snapshot import MANIFEST, Snapshot

Version = tuple[Path, int]


class Published:
    """Keeps the newest generation open. An older one stays leased until nothing refers to its snapshot."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._held: tuple[Version | None, Snapshot] | None = None
        self._leased: weakref.WeakSet[Snapshot] = weakref.WeakSet()

    def current(self) -> Snapshot:
        held = self._held
        if held is None or held[0] != _version(generations.latest(self._root)):
            self._held = None
            lease = ExitStack()
            generation = lease.enter_context(generations.reading(self._root))
            held = self._held = _version(generation), Snapshot(generation)
            weakref.finalize(held[1], lease.close)
            self._leased.add(held[1])
        return held[1]

    def holds(self, snapshot: Snapshot) -> bool:
        return bool((held := self._held) and held[1] is snapshot)

    def release_outdated(self) -> None:
        if (held := self._held) and held[0] != _version(generations.latest(self._root)):
            self._held = held = None
        if len(self._leased) > bool(held):
            gc.collect()  # Cycles may be all that is left of its users, and an idle process never collects.


def _version(generation: Path | None) -> Version | None:
    """A store that is deleted and built again repeats its numbers, so the time counts too."""
    with suppress(OSError):
        if generation:
            return generation, (generation / MANIFEST).stat().st_mtime_ns
    return None
