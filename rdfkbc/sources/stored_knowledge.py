"""The knowledge of a published generation, for the commands that only read."""

from collections.abc import Iterable

from rdfkbc.documents import Document
from rdfkbc.knowledge import Knowledge
from rdfkbc.logic.atoms import Origin
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.store.layout import Part
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import scratch_tables


def loaded_knowledge(current: Snapshot, labelled: Iterable[Document] = ()) -> Knowledge:
    settings = current.manifest.settings
    with scratch_tables() as tables:
        tables.run(f"CREATE VIEW sources AS {read_part(current.generation, Part.SOURCES)}")
        create_loaded(tables, current.manifest)
        triples = tables.stream(f"SELECT s, p, o FROM loaded WHERE origin >= {Origin.SEED}")
        return Knowledge.build(triples, labelled, settings.language, settings.base)
