"""A scratch DuckDB database: where triples are joined, compared and reshaped in bulk."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from rdfkbc.errors import KbcError
from rdfkbc.rdf.vocabulary import Namespace

TRIPLE_COLUMNS = "s VARCHAR, p VARCHAR, o VARCHAR"
QUAD_COLUMNS = f"g VARCHAR, {TRIPLE_COLUMNS}"

_LEAST_MEMORY = 2**31
_SEPARATOR = "\x1f"  # N-Triples escapes it, as it does line breaks, so no term holds it


def quote(text: object) -> str:
    """An SQL string constant."""
    return "'" + str(text).replace("'", "''") + "'"


def one_of(texts: Iterable[object]) -> str:
    """What follows `IN`. With no texts, it is a string that no term equals."""
    return f"({', '.join(map(quote, texts)) or quote('?')})"


def within(column: str, *spaces: Namespace) -> str:
    """SQL for whether the column's term is in one of the namespaces."""
    return "(" + " OR ".join(f"starts_with({column}, {quote(space.opening)})" for space in spaces) + ")"


def file_source(path: Path) -> str:
    """The arguments that make a `read_` function read this file: DuckDB takes paths for patterns and columns."""
    pattern = "".join(f"[{letter}]" if letter in "[*?" else letter for letter in str(path))
    return f"{quote(pattern)}, hive_partitioning = false"


class Tables:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._connection = duckdb.connect(
            config={"temp_directory": str(scratch / "spill"), "autoinstall_known_extensions": False}
        )
        self.run("SET enable_progress_bar = false")
        # Beyond this it spills to disk, which leaves room for the arrays and for the user's other programs.
        memory = self._usable_memory()
        self.run(f"SET memory_limit = '{max(memory // 4, min(memory // 2, _LEAST_MEMORY))}B'")
        self.run("SET allocator_flush_threshold = '8MB'; SET allocator_bulk_deallocation_flush_threshold = '8MB'")
        # A part's file is replaced under its name, too quickly for the cache to notice.
        self.run("SET enable_external_file_cache = false")
        # It gives wrong rows, without an error, for some queries that repeat a join (seen in DuckDB 2.0.1).
        self.run("SET disabled_optimizers = 'common_subplan'")

    def _usable_memory(self) -> int:
        """DuckDB starts with a limit of 80% of what the machine, the container or the batch job allows."""
        amount, unit = self.rows("SELECT current_setting('memory_limit')")[0][0].split()
        return int(float(amount) * 1024 ** "bKMGTP".index(unit[0]) / 0.8)

    def run(self, sql: str) -> None:
        self._connection.execute(sql)

    def create(self, name: str, query: str) -> int:
        """Keep the query's result as a table, and return its size."""
        return self.count(f"CREATE OR REPLACE TABLE {name} AS {query}")

    def count(self, sql: str) -> int:
        return int(self.rows(sql)[0][0] or 0)

    def rows(self, query: str) -> list[Any]:
        return self._connection.execute(query).fetchall()

    def stream(self, query: str) -> Iterator[Any]:
        """Other queries may run meanwhile, in this thread or another."""
        cursor = self._connection.cursor().execute(query)
        while batch := cursor.fetchmany(20_000):
            yield from batch

    def columns(self, query: str) -> list[NDArray[Any]]:
        return [np.asarray(column) for column in self._connection.execute(query).fetchnumpy().values()]

    def create_from_arrays(self, name: str, **columns: NDArray[Any]) -> None:
        self._connection.register("arrays", {key: np.ascontiguousarray(column) for key, column in columns.items()})
        self.create(name, "FROM arrays")
        self._connection.unregister("arrays")

    def create_from_rows(self, name: str, columns: str, rows: Iterable[Sequence[str]]) -> int:
        with self.spooled(columns, rows) as query:
            return self.create(name, query)

    @contextmanager
    def spooled(self, columns: str, rows: Iterable[Sequence[str]]) -> Iterator[str]:
        """A query for rows that wait in a file, DuckDB's fastest way in. An empty cell is NULL."""
        longest = 0
        with TemporaryDirectory(dir=self.scratch) as folder:
            path = Path(folder, "rows")
            with path.open("wb") as file:
                remaining = iter(rows)
                while lines := list(map(str.encode, map(_SEPARATOR.join, islice(remaining, 1000)))):
                    longest = max(longest, *map(len, lines))
                    file.write(b"\n".join([*lines, b""]))
            types = ", ".join(": ".join(map(quote, column.split())) for column in columns.split(", "))
            options = f"delim = '{_SEPARATOR}', quote = '', escape = '', header = false, auto_detect = false"
            shape = f"columns = {{{types}}}, max_line_size = {longest + 100_000}"
            yield f"FROM read_csv({file_source(path)}, {shape}, {options})"

    def write_lines(self, query: str) -> Path:
        """Write a one-column query to a scratch file, which the next call overwrites."""
        path = self.scratch / "lines"
        self.run(f"COPY ({query}) TO {quote(path)} (DELIMITER '{_SEPARATOR}', QUOTE '', ESCAPE '', HEADER false)")
        return path

    def close(self) -> None:
        self._connection.close()


@contextmanager
def scratch_tables(parent: Path | None = None) -> Iterator[Tables]:
    with TemporaryDirectory(prefix="rdfkbc-", dir=parent) as scratch:
        tables = Tables(Path(scratch))
        try:
            yield tables
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise KbcError(f"{scratch}: {error}. Free some disk space or memory and try again.") from error
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # all that DuckDB leaves of Ctrl-C
                raise KeyboardInterrupt from None
            raise
        finally:
            tables.close()
