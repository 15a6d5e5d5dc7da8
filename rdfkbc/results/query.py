"""SPARQL over the selected world."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyoxigraph as ox

from rdfkbc.errors import KbcError, require_utf8
from rdfkbc.progress import Progress
from rdfkbc.rdf.sparql_errors import syntax_error
from rdfkbc.store.on_demand import database_with
from rdfkbc.store.reach import tier_of
from rdfkbc.store.snapshot import Snapshot

Results = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples


@contextmanager
def answering(snapshot: Snapshot, sparql: str, progress: Progress) -> Iterator[Results]:
    """Results are computed as they are read. The prefixes of the loaded files need no declaration."""
    require_utf8(sparql, "Set your terminal or editor to it")
    database = database_with(tier_of(sparql, snapshot.manifest.prefixes), snapshot, progress)
    try:
        yield database.query(sparql, prefixes=snapshot.manifest.prefixes)
    except SyntaxError as error:
        raise KbcError(syntax_error(sparql, snapshot.manifest.prefixes)) from error
    except BrokenPipeError:
        raise
    except (OSError, RuntimeError) as error:
        raise KbcError(f"The query failed: {error}") from error
