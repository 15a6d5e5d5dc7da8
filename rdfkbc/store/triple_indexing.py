"""Writing a generation's triple indexes."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import numpy as np

from rdfkbc.bits import packed
from rdfkbc.errors import KbcError
from rdfkbc.store.database import quads_of, share
from rdfkbc.store.layout import TRIPLE_INDEXES, Part, Tier
from rdfkbc.store.triple_index import FOOTER, TripleIndex
from rdfkbc.tables import Tables, scratch_tables


def write_triple_indexes(previous: Path | None, draft: Path, replaced: Collection[Part]) -> None:
    for part, name in TRIPLE_INDEXES.items():
        if previous and part not in replaced and _is_whole(previous / name):
            share(previous / name, draft / name)
        else:
            with scratch_tables(draft) as tables:
                write_triple_index(tables, quads_of(draft, [Tier.PROVENANCE], [part]), draft / name)


def write_triple_index(tables: Tables, triples: str, path: Path) -> None:
    texts = " UNION ".join(f"SELECT DISTINCT {place} AS text FROM ({triples})" for place in "spo")
    terms = tables.create("terms", f"FROM ({texts}) ORDER BY text")
    tables.write_lines("FROM terms").replace(path)
    [lengths] = tables.columns("SELECT strlen(text) + 1 FROM terms")
    columns = tables.columns(
        f"""SELECT a.rowid::INTEGER, b.rowid::INTEGER, c.rowid::INTEGER FROM ({triples})
            JOIN terms a ON s = a.text JOIN terms b ON p = b.text JOIN terms c ON o = c.text ORDER BY ALL"""
    )
    with path.open("ab") as file:
        file.write(bytes(-file.tell() % 8))
        footer = FOOTER.pack(file.tell(), terms, len(columns[0]))
        file.writelines(each.data for each in (np.append(0, lengths).cumsum(dtype=np.int64), *columns))
        for column in columns[1:]:
            # With the row in the low bits, a plain sort is a stable one, and several times quicker.
            keys = packed(column, np.arange(len(column), dtype=np.int32), 32)
            keys.sort()
            file.write(keys.astype(np.int32).data)
        file.write(footer)


def _is_whole(path: Path) -> bool:
    with suppress(KbcError):
        return bool(TripleIndex(path))
    return False
