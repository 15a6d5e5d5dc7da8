"""Following a store from one generation to the next."""

import gc
import os
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from rdfkbc.store import generations
from rdfkbc.store.snapshot import MANIFEST, Snapshot


class _Held(NamedTuple):
    snapshot: Snapshot
    manifest: Path
    written: int
    """A store that is deleted and built again repeats its generations' numbers, but not their times."""


class Published:
    """Keeps the newest generation open. An older one stays leased until nothing refers to its snapshot."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._held: _Held | None = None
        self._confirmed: tuple[Path, list[str]] | None = None
        """A generation, and what the store's folder held when it was last seen to be the newest."""
        self._leased: weakref.WeakSet[Snapshot] = weakref.WeakSet()

    def current(self) -> Snapshot:
        held = self._held
        if held is None or not self._is_newest(held):
            self._held = None
            with ExitStack() as lease:
                generation = lease.enter_context(generations.reading(self._root))
                manifest = generation / MANIFEST
                held = self._held = _Held(Snapshot(generation), manifest, manifest.stat().st_mtime_ns)
                weakref.finalize(held.snapshot, lease.pop_all().close)
            self._leased.add(held.snapshot)
        return held.snapshot

    def holds(self, snapshot: Snapshot) -> bool:
        return bool((held := self._held) and held.snapshot is snapshot)

    def release_outdated(self) -> None:
        if (held := self._held) and not self._is_newest(held):
            self._held = held = None
        if len(self._leased) > bool(held):
            gc.collect()  # Cycles may be all that is left of its users, and an idle process never collects.

    def _is_newest(self, held: _Held) -> bool:
        """Each query asks, so the generations are looked through only when the folder has changed."""
        with suppress(OSError):
            seen = held.snapshot.generation, os.listdir(self._root)  # noqa: PTH208
            if seen == self._confirmed or seen[0] == generations.latest(self._root):
                self._confirmed = seen
                return held.manifest.stat().st_mtime_ns == held.written
        return False
