"""Telling which stored documents came from the files of an `extract`, however their paths are spelled."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, partial
from pathlib import Path

from rdfkbc.documents.batch import Batch
from rdfkbc.documents.paths import list_files
from rdfkbc.store.origins import DocumentFile, Origins, has_moved

_ROW_NUMBER = re.compile(r"#\d+$")


class Locator:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._folder = cache(self._locate_folder)

    def file(self, name: str) -> DocumentFile:
        """A link to a file is not followed, since tools that keep data point it elsewhere at each change."""
        folder, last = os.path.split(name)
        absolute, relative = self._folder(folder)
        return DocumentFile(name, f"{absolute.rstrip(os.sep)}{os.sep}{last}", f"{relative}{os.sep}{last}")

    def ids_at(self, name: str, origins: Origins) -> set[str]:
        """Of the documents that came from a file, or with a closing slash from a folder."""
        file = self.file(name)
        return {
            each
            for old in origins.files
            if (
                self.is_within(old, name)
                if name.endswith("/")
                else old.path == file.path or old.relative_path == file.relative_path
            )
            for each in old.ids
        }

    def _locate_folder(self, folder: str) -> tuple[str, str]:
        absolute = os.path.realpath(folder.replace("\0", ""))
        return absolute, os.path.relpath(absolute, self.root)

    def is_within(self, file: DocumentFile, folder: str) -> bool:
        absolute, relative = (f"{each.rstrip(os.sep)}{os.sep}" for each in self._folder(folder))
        return file.path.startswith(absolute) or file.relative_path.startswith(relative)


class Filing:
    """Each of the given files once, and the store's record of it."""

    def __init__(self, origins: Origins, root: Path, paths: list[str], stored: Collection[str]) -> None:
        self._origins, self._locator = origins, Locator(root)
        self._folders = [path for path in paths if Path(path).is_dir()]
        found: dict[str, DocumentFile] = {}
        for path in sorted(set(paths), key=lambda path: (len(path), path)):
            for name in list_files([path]):
                file = found.setdefault((new := self._locator.file(name)).path, new)
                file.depth = max(file.depth, name.removeprefix(path.rstrip("/")).count("/"))
        self.files = {file.name: file for file in found.values()}
        self._adopt(stored, found)
        by_place = {place: old for old in origins.files for place in (old.relative_path, old.path)}
        self._known = {
            name: old
            for name, file in self.files.items()
            if (old := by_place.get(file.path) or by_place.get(file.relative_path))
        }
        self._moved: set[str] = set()
        """The folders that files were found to have left."""
        self._recognise_moved({})

    @property
    def known_as(self) -> dict[str, str]:
        return {name: old.name for name, old in self._known.items()}

    def foreign(self, batch: Batch, texts: Mapping[str, str]) -> dict[str, tuple[str, DocumentFile | None]]:
        """The ids whose stored `texts` would give way to another file's, with that file's name and the old file."""
        unchanged = {each for each, text in texts.items() if batch.documents[each].text == text}
        shared = {name: ids & unchanged for name, ids in batch.ids.items()}
        self._recognise_moved(shared)
        owners = defaultdict(list)
        for old in self._origins.files:
            for each in old.ids:
                owners[each].append(old)

        foreign: dict[str, tuple[str, DocumentFile | None]] = {}
        for name, ids in batch.ids.items():
            # Where the store has no record, a file is known by the documents in it that have not changed.
            is_familiar = any(not owners[each] for each in shared[name])
            for each in sorted(ids.intersection(texts) - unchanged):
                is_own = any(old is self._known.get(name) for old in owners[each]) if owners[each] else is_familiar
                if not is_own and not (each in batch.pmids and all(old.has_pmids for old in owners[each])):
                    foreign[each] = name, next(iter(owners[each]), None)
        return foreign

    def record(self, batch: Batch, changed: Collection[str]) -> set[str]:
        """Note what each file holds now. Returns the ids that these files and folders held, and hold no longer."""
        self._origins.forget(changed)
        replaced = set(map(id, self._known.values()))
        others = [old for old in self._origins.files if id(old) not in replaced]
        for name, file in self.files.items():
            old, ids = self._known.get(name, DocumentFile(name, "", "")), batch.ids.get(name, set())
            # What could not be read may still be there.
            dropped = set(old.dropped if name in batch.problems else old.ids) - ids
            file.name, file.ids, file.dropped = old.name, sorted(ids.union(old.ids)), sorted(dropped)
            file.depth = max(file.depth, old.depth if file.path == old.path else 0)
            file.has_pmids = ids <= batch.pmids if ids else old.has_pmids
        self._origins.files = sorted([*others, *self.files.values()], key=lambda file: file.path)
        gone = {id(old) for old in others if self._is_gone(old)}
        held = (set(file.ids).difference(file.dropped) for file in self._origins.files if id(file) not in gone)
        lost = [*(file.dropped for file in self.files.values()), *(old.ids for old in others if id(old) in gone)]
        return set().union(*lost).difference(*held)

    def _is_gone(self, old: DocumentFile) -> bool:
        now = self._locator.file(old.name) if any(map(old.path.startswith, self._moved)) else old
        is_within = any(self._locator.is_within(now, folder) for folder in self._folders)
        return is_within and not any(map(os.path.lexists, (now.path, str(self._locator.root / now.relative_path))))

    def _recognise_moved(self, shared: Mapping[str, set[str]]) -> None:
        taken, namesakes = set(map(id, self._known.values())), defaultdict(list)
        for old in self._origins.files:
            if id(old) not in taken:
                namesakes[Path(old.name)].append(old)
        for name, file in self.files.items() if namesakes else ():
            for old in () if name in self._known else namesakes.get(Path(name), ()):
                if has_moved(old, file, self._locator.root, partial(_overlap, shared.get(name, set()), old.ids)):
                    self._known[name] = old
                    self._moved.add(os.path.normpath(old.path + "/.." * (old.depth or 1)) + os.sep)

    def _adopt(self, stored: Iterable[str], found: Collection[str]) -> None:
        """Stores of format 1 have no records, but the id of a document that is a file tells its path."""
        recorded = {each for file in self._origins.files for each in file.ids}
        adopted: dict[str, DocumentFile] = {}
        for each in sorted(set(stored) - recorded):
            file = self._locator.file(name := _ROW_NUMBER.sub("", each))
            is_within = "/" in name and any(self._locator.is_within(file, folder) for folder in self._folders)
            # A row's id, such as a URL, may only look like a path.
            if file.path in found or (is_within and os.path.lexists(Path(name).parent)):
                file.depth = int(is_within)
                adopted.setdefault(file.path, file).ids.append(each)
        self._origins.files += adopted.values()


def _overlap(ids: set[str], others: Iterable[str]) -> bool:
    return not ids.isdisjoint(others)
