"""What a reader has to tell about a file, beside its triples."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from rdfkbc.errors import KbcError, Skip, fail

Row = TypeVar("Row")
Item = TypeVar("Item")


@dataclass
class ReadLog:
    """It is complete once the triples have been consumed."""

    skip: Skip = fail
    """Takes each row or line that cannot be used. `load` names them, and ends with status 3."""
    remarks: list[str] = field(default_factory=list)
    """How the file was understood, where that is not obvious. `load` prints them."""
    prefixes: dict[str, str] = field(default_factory=dict)
    unread_elements: Counter[str] = field(default_factory=Counter)
    """Of OWL/XML, by name."""
    line: int = 0
    """That of the row whose triples are being given out."""
    unit: str = "line"
    """What that number counts."""

    def convert_rows(
        self, name: object, rows: Iterable[tuple[int, Row]], convert: Callable[[Row], Iterable[Item]]
    ) -> Iterator[Item]:
        """Rows come with their line numbers. One for which `convert` raises a `ValueError` is skipped whole."""
        for self.line, row in rows:
            try:
                items = list(convert(row))
            except ValueError as error:
                self.skip_row(name, error)
            else:
                yield from items

    def skip_row(self, name: object, problem: object) -> None:
        self.skip(KbcError(f"{name}, {self.unit} {self.line}: {problem}."))

    def unused_columns(self, name: object, columns: Iterable[str]) -> None:
        if unused := [column for column in columns if column]:
            self.remarks.append(f"{name}: not used: the column{'s' * (len(unused) > 1)} {', '.join(unused)}.")
