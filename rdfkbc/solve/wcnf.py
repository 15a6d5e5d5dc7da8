"""WCNF files, the exchange format of MaxSAT solvers."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from io import BufferedIOBase, BufferedReader
from pathlib import Path

import numpy as np

from rdfkbc.errors import KbcError
from rdfkbc.solve._wcnf import Parser
from rdfkbc.solve.formula import Formula
from rdfkbc.solve.sat import encode_groups

CHUNK = 2**20
MAX_LINE = 2**26
BATCH = 100_000  # clauses formatted at a time


def read_wcnf(path: str | Path) -> Formula:
    """Read either WCNF format, or CNF with every clause weighing 1; plain, gzip, bzip2 or xz."""
    parser = Parser()
    try:
        with Path(path).open("rb") as file, _decompressed(file) as stream:
            while chunk := stream.read(CHUNK):
                rest = stream.readline(MAX_LINE)
                if len(rest) == MAX_LINE:
                    line = parser.line + chunk.count(b"\n") + 1
                    raise KbcError(f"{path}, line {line}: the line is longer than {MAX_LINE >> 20} MiB.")
                parser.feed(chunk + rest)
        return parser.finish()
    except ValueError as error:
        raise KbcError(f"{path}, line {parser.line}: {error}.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise KbcError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def write_wcnf(formula: Formula, path: str | Path) -> None:
    """Write the 2022 format, compressed if the name ends in .gz, .bz2 or .xz.

    Groups and negative weights become clauses over further variables. The comment `c offset N` gives what must be
    added to the file's optimum to get the formula's.
    """
    formula.validate()
    try:
        with _created(Path(path)) as stream:
            for text in _lines(formula):
                stream.write(text.encode())
    except OSError as error:
        raise KbcError(f"Cannot write {path}: {error.strerror}.") from error


def _lines(formula: Formula) -> Iterator[str]:
    positive, offset = formula.without_rewards()
    constant = ~positive.hard & (np.diff(positive.offsets) == 0)
    yield f"c variables {formula.variables}\nc offset {offset + int(positive.weights[constant].sum())}\n"
    rows = np.flatnonzero(positive.hard | (~constant & (positive.weights > 0)))
    for first in range(0, len(rows), BATCH):
        batch = positive.select(rows[first : first + BATCH])
        weights = np.where(batch.hard, "h", batch.weights.astype(str)).tolist()
        yield "".join(map(_line, weights, batch.clause_lists()))
    for clauses, _ in encode_groups(positive):
        yield "".join(_line("h", clause) for clause in clauses)


def _line(weight: str, clause: list[int]) -> str:
    return " ".join([weight, *map(str, clause), "0\n"])


def _decompressed(file: BufferedReader) -> BufferedIOBase | nullcontext[BufferedReader]:
    magic = file.peek(6)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(file)
    return bz2.BZ2File(file) if magic.startswith(b"BZh") else nullcontext(file)


def _created(path: Path) -> BufferedIOBase:
    match path.suffix:
        case ".gz":
            return gzip.GzipFile(path, "wb", compresslevel=6, mtime=0)
        case ".xz":
            return lzma.LZMAFile(path, "wb")
        case ".bz2":
            return bz2.BZ2File(path, "wb")
    return path.open("wb")
