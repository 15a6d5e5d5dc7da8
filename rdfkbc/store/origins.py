"""Which file each document came from. It is kept outside the graphs, since no result may depend on a local path."""

import json
import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from rdfkbc.store.generations import damaged

ORIGINS = "origins.json"


class Placed(Protocol):
    """A file by the name that it was given under, by its absolute path, and by its path from the store."""

    @property
    def name(self) -> str: ...
    @property
    def path(self) -> str: ...
    @property
    def relative_path(self) -> str: ...


def has_moved(old: Placed, new: Placed, root: Path, shares_content: Callable[[], bool]) -> bool:
    """Whether a file is one that the store knows from another place, and no namesake from another folder."""
    if Path(old.path).name != Path(new.path).name or not Path(old.path).is_absolute():
        return False
    stayed, moved_along = _places(old, root)
    if os.path.lexists(stayed) or os.path.lexists(moved_along):
        return False
    has_store_moved = stayed != moved_along
    return (has_store_moved and Path(old.name) == Path(new.name)) or shares_content()


def _places(file: Placed, root: Path) -> tuple[str, str]:
    """Where it is if it stayed, and where if it has moved along with the store."""
    return file.path, os.path.normpath(root / file.relative_path)


@dataclass
class DocumentFile:
    name: str
    """As it was first given. The ids of its documents may begin with it."""
    path: str
    relative_path: str
    ids: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    """Those of the ids that it no longer held when it was last read."""
    depth: int = 0
    """How many levels below an extracted folder it lies, if it was found in one."""
    has_pmids: bool = False

    def missing(self, root: Path) -> list[str]:
        """The ids that have left an extracted folder. A store that has travelled without the folder misses none."""
        places = _places(self, root) if self.depth else ()
        if any(map(os.path.lexists, places)):
            return self.dropped
        return self.ids if any(Path(os.path.normpath(place + "/.." * self.depth)).is_dir() for place in places) else []


@dataclass
class Origins:
    files: list[DocumentFile] = field(default_factory=list)
    withdrawn: dict[str, str] = field(default_factory=dict)
    """The PMIDs that are no evidence, each with the cause."""

    def missing(self, root: Path) -> list[str]:
        """The documents that have left all the extracted folders that held them."""
        root = root.resolve()
        gone = [set(file.missing(root)) for file in self.files]
        kept = {each for file, lost in zip(self.files, gone, strict=True) for each in file.ids if each not in lost}
        return sorted(set().union(*gone) - kept)

    def forget(self, ids: Collection[str]) -> None:
        for file in self.files:
            file.ids = [each for each in file.ids if each not in ids]
            file.dropped = [each for each in file.dropped if each not in ids]
        self.files = [file for file in self.files if file.ids]

    @classmethod
    def read(cls, generation: Path) -> "Origins":
        try:
            fields = json.loads((generation / ORIGINS).read_bytes())
            return cls([DocumentFile(**each) for each in fields["files"]], dict(fields["withdrawn"]))
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError, KeyError, TypeError) as error:
            remedy = "Delete it, and extract the documents again, which writes it anew."
            raise damaged(generation / ORIGINS, error, remedy) from error

    def write(self, generation: Path) -> None:
        (generation / ORIGINS).write_text(json.dumps(self, default=vars), "ascii")
