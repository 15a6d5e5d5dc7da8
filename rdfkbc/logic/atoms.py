"""Terms and atoms as numbers.

The table `terms(id, text)` and the given atoms are numbered in sorted order, so that nothing
downstream depends on the order of the input. Derived atoms follow the given ones, round by round.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.tables import TRIPLE_COLUMNS, Tables


class Origin(IntEnum):
    """How an atom entered the reasoner. Where it did so in several ways, the highest counts."""

    DERIVED = 0
    CANDIDATE = 1
    SEED = 2
    CERTAIN = 3


@dataclass(frozen=True)
class Atoms:
    subjects: NDArray[np.int32]
    predicates: NDArray[np.int32]
    objects: NDArray[np.int32]
    origins: NDArray[np.int8]
    weights: NDArray[np.float64]
    """The log-odds of each atom that was proposed with some, else NaN."""

    def __len__(self) -> int:
        return len(self.origins)

    def extended(self, triples: NDArray[np.int32]) -> "Atoms":
        """The triples begin with these atoms, and the rest are derived."""
        more = (0, len(triples) - len(self))
        subjects, predicates, objects = triples.T.copy()
        weights = np.pad(self.weights, more, constant_values=np.nan)
        return Atoms(subjects, predicates, objects, np.pad(self.origins, more), weights)


def probability(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(0.5 + np.tanh(log_odds / 2) / 2)


def atoms_query(
    tables: Tables, name: str, certain: Iterable[Triple], weighted: Iterable[tuple[Triple, float]] = ()
) -> str:
    """A query for certain atoms and weighted candidates, which are kept in a table of that name."""
    rows = chain(
        ((*triple, str(Origin.CERTAIN), "") for triple in certain),
        ((*triple, str(Origin.CANDIDATE), str(float(weight))) for triple, weight in weighted),
    )
    tables.create_from_rows(name, f"{TRIPLE_COLUMNS}, origin TINYINT, weight DOUBLE", rows)
    return f"FROM {name}"


def add_certain(tables: Tables, table: str, triples: Iterable[Triple]) -> None:
    tables.run(f"INSERT INTO {table} {atoms_query(tables, 'more_atoms', triples)}")


def intern(tables: Tables, constants: Iterable[Term]) -> tuple[dict[Term, int], Atoms]:
    """Number the table `given(s, p, o, origin, weight)`. Returns the numbers of the constants, and the atoms."""
    tables.create_from_rows("constants", "text VARCHAR", ((term,) for term in constants))
    texts = "SELECT s AS text FROM given UNION SELECT p FROM given UNION SELECT o FROM given UNION FROM constants"
    # Closing marks sort first, so that "Ann" precedes "Ann Lee": rules compare strings by these numbers.
    order = """replace(replace(text, '"', chr(1)), '>', chr(2))"""
    tables.create("terms", f"SELECT (row_number() OVER (ORDER BY {order}) - 1)::INTEGER AS id, text FROM ({texts})")
    tables.create(
        "given_atoms",
        """SELECT (row_number() OVER (ORDER BY p.id, s.id, o.id) - 1)::INTEGER AS id, s.id AS s, p.id AS p, o.id AS o,
                  max(origin) AS origin, sum(weight::DECIMAL(18, 9))::DOUBLE AS weight
           FROM given JOIN terms s ON given.s = s.text JOIN terms p ON given.p = p.text JOIN terms o ON given.o = o.text
           GROUP BY s.id, p.id, o.id ORDER BY 1""",
    )
    given = Atoms(*tables.columns("SELECT s, p, o, origin, coalesce(weight, 'NaN') FROM given_atoms ORDER BY id"))
    return dict(tables.rows("SELECT text, id FROM terms JOIN constants USING (text)")), given
