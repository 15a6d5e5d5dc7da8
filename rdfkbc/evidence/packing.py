"""Parses and readings as bytes, for the cache and for the way back from the workers.

They are written with `marshal`, which is quick and, unlike `pickle`, runs no code when a shared store is opened.
"""

import marshal
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from sys import intern
from typing import Any, TypeVar

import numpy as np

from rdfkbc.documents.document import Document
from rdfkbc.evidence.columns import POOLED, Mentions, Occurrences, Pool, Pools, Rows, Sentences
from rdfkbc.evidence.reading import Claim, Meaning, Reading, Referent, Sentence, Tag

Kind = TypeVar("Kind", bound=Rows[Any])
Fields = tuple[list[bytes], dict[str, list[Any]]]
"""The bytes of some columns, and the values that they number."""


def pack_parses(sentences: Iterable[Sentence]) -> bytes:
    return _dumps(_fields(Sentences.of(tuple(sentences))))


def unpack_parses(content: bytes, pools: Pools | None = None) -> Sentences:
    return _rows(Sentences, _loads(content), pools)


def pack_reading(reading: Reading) -> bytes:
    """Without its document and its parses. `marshal` interns again what was interned, so readings share their names."""
    return _dumps(
        (
            _fields(Mentions.of(reading.mentions, defaultdict(Pool))),
            [
                (term, intern(name), intern(label), tuple(map(tuple, meanings)))
                for term, name, label, meanings in reading.referents
            ],
            _fields(Occurrences.of(reading.occurrences, defaultdict(Pool))),
            list(map(tuple, reading.claims)),
            list(map(tuple, reading.tags)),
            reading.unlocated,
        )
    )


def unpack_reading(document: Document, sentences: Sentences, content: bytes) -> Reading:
    """It shares the pools of the sentences."""
    mentions, referents, occurrences, claims, tags, unlocated = _loads(content)
    return Reading(
        document,
        sentences,
        _rows(Mentions, mentions, sentences.pools),
        tuple([Referent(term, name, label, _meanings(meanings)) for term, name, label, meanings in referents]),
        _rows(Occurrences, occurrences, sentences.pools),
        tuple(map(Claim._make, claims)),
        tuple(map(Tag._make, tags)),
        unlocated,
    )


@lru_cache(maxsize=1 << 16)
def _meanings(fields: tuple[Any, ...]) -> tuple[Meaning, ...]:
    """The referents of a common name share theirs."""
    return tuple(map(Meaning._make, fields))


def _fields(rows: Rows[Any]) -> Fields:
    """Of rows that have their pools to themselves."""
    return [each.tobytes() for each in (rows.array, *rows.others)], {n: pool.listed for n, pool in rows.pools.items()}


def _rows(kind: type[Kind], fields: Fields, pools: Pools | None) -> Kind:
    contents, values = fields
    pools = defaultdict(Pool) if pools is None else pools
    arrays = [np.frombuffer(bytearray(each), dtype) for each, dtype in zip(contents, kind.DTYPES, strict=True)]
    for array in filter(len, arrays):
        for name in POOLED.intersection(array.dtype.names or ()):
            array[name] = pools[name].numbers(values[name])[array[name]]
    return kind(pools, *arrays)


def _dumps(value: Any) -> bytes:
    return zlib.compress(marshal.dumps(value), 1)


def _loads(content: bytes) -> Any:
    return marshal.loads(zlib.decompress(content))
