"""What a generation holds, in a form that `status` reads at once."""

import json
import os
import re
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from pyoxigraph import NamedNode

from rdfkbc.errors import KbcError
from rdfkbc.rdf.prefixes import COMMON_PREFIXES
from rdfkbc.rdf.vocabulary import Namespace
from rdfkbc.store.generations import damaged

FORMAT = 4
"""Format 1 lacks the part `context` and the mentions' offsets. It is read as it is, and `Transaction` upgrades it.

Format 2 lacks some fields of the manifest, which have defaults. Up to format 3, Oxigraph holds all mentions and
occurrences.
"""
JUDGEMENTS = 28_000
"""About five minutes of two cores that multiply 8-bit integers natively (VNNI)."""
STARTER = "starter"
"""The name by which the bundled ontology of people, organisations and places is loaded."""
MODEL = Namespace("urn:rdfkbc:model:")


@dataclass(frozen=True)
class Settings:
    base: str = "https://example.org/kb/"
    """New entities, statements and result graphs are named under this IRI."""
    language: str = "en"
    """The language of the documents, and of the names that count."""
    model: str | None = None
    """The spaCy pipeline, if not the small one of the language."""
    fast: bool = field(default_factory=lambda: os.environ.get("RDFKBC_FAST") == "1")
    """Whether to run no large model."""
    judgements: int = JUDGEMENTS
    """What the large models may spend on a run."""
    properties: tuple[str, ...] = ()
    """If any, the only ones to extract, as the user named them."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "properties", tuple(sorted(set(self.properties))))
        try:
            NamedNode(f"{self.base}graph/facts")
        except ValueError as error:
            raise KbcError(f"The base {self.base!r} is not an IRI: {error}. Try https://example.org/kb/.") from error
        if not self.base.endswith(("/", "#", ":")):
            object.__setattr__(self, "base", f"{self.base}/")
        if self.judgements < 1:
            raise KbcError(f"A budget of {self.judgements} judgements is none. Give more, or pass --fast.")
        if not re.fullmatch(r"[a-z]{2,3}", self.language):
            raise KbcError(f"The language {self.language!r} is not a code such as en or de.")


@dataclass(frozen=True)
class Source:
    """A loaded file."""

    name: str
    path: str
    relative_path: str
    """From the store, so that the file is still recognised after both have moved."""
    triples: int
    prefixes: dict[str, str]
    ontologies: list[str] = field(default_factory=list)
    """The IRIs by which it can be imported."""
    imports: dict[str, str] = field(default_factory=dict)
    """Each IRI that it imports, with the `path` of the file that was found for it, if one was needed."""
    skipped: dict[str, int] = field(default_factory=dict)
    """How many OWL/XML elements of each name could not be read."""


class ModelKind(StrEnum):
    READER = "reader"
    TAGGER = "tagger"
    COMPLETER = "completer"

    @property
    def namespace(self) -> Namespace:
        """Where the trained models of this kind are named."""
        return Namespace(f"{MODEL.address}{self}:")


@dataclass(frozen=True)
class TrainedModel:
    iri: str
    """Its name in the provenance, taken from its content."""
    summary: str
    removed_documents: int = 0
    """How many of the documents that it learned from have been removed or changed since."""


@dataclass
class Manifest:
    settings: Settings = field(default_factory=Settings)
    sources: list[Source] = field(default_factory=list)
    models: dict[ModelKind, TrainedModel] = field(default_factory=dict)
    llms: list[str] = field(default_factory=list)
    """Those whose answers are kept, by their names as extractors."""
    counts: dict[str, int] = field(default_factory=dict)
    """Of the last `extract` and the last `reason`."""
    notes: list[str] = field(default_factory=list)
    """What the last `reason` had to say."""
    unusable_rows: dict[str, int] = field(default_factory=dict)
    """By the path of a loaded table: how many of its facts have a cell that cannot be read."""
    unnamed_values: int = 0
    """How many of Wikidata's facts have a value without a label."""
    iri_scheme: int = 2
    """How new entities are named: see `link/minting.py`. A store keeps the scheme that it was made with."""
    extractor: str = ""
    """The fingerprint of the extractor that wrote the documents' graphs."""
    decisions: str = ""
    """The fingerprint of the decisions that the results obey."""
    reasoned_base: str | None = None
    """The base under which the results are named; `None` until there are results."""
    optimal: bool = False
    """Whether the selected world is proved to be the best."""
    cost: float | None = None
    lower_bound: float | None = None
    is_sample: bool = False
    """Whether all the documents came by `--sample`."""
    out_of_date: bool = True
    erasure_due: bool = False
    """Whether something was removed whose text the next `reason` must take off the disk."""

    @property
    def namespaces(self) -> list[tuple[str, str]]:
        """Each prefix with each of its addresses: those of larger files first, and the bundled ones last."""
        ranked = sorted(
            (source.path == STARTER, -source.triples, *pair)
            for source in self.sources
            for pair in source.prefixes.items()
        )
        return list(dict.fromkeys([*((name, address) for _, _, name, address in ranked), *COMMON_PREFIXES.items()]))

    @property
    def prefixes(self) -> dict[str, str]:
        """Where only one address will do, a prefix has its first."""
        return COMMON_PREFIXES | dict(sorted(dict(reversed(self.namespaces)).items()))

    @property
    def gaps(self) -> list[str]:
        """What the loaded files hold or import, and the store lacks."""
        present = {name for source in self.sources for name in (source.path, *source.ontologies)}
        gaps = []
        for source in self.sources:
            gaps += [
                f"{source.name} imports <{address}>, which no local file provides. Imports are never downloaded:"
                " fetch it and load it."
                for address, path in source.imports.items()
                if present.isdisjoint((address, path))
            ]
            if skipped := ", ".join(f"{name} ({count:,})" for name, count in sorted(source.skipped.items())):
                gaps.append(f"{source.name}: the OWL/XML parser skipped {skipped}. Save it as Turtle to keep them.")
            if count := self.unusable_rows.get(source.path):
                gaps.append(f"{source.name}: {count:,} of its facts are left out, which each `load` of it lists.")
        if self.unnamed_values:
            gaps.append(
                f"Wikidata's facts whose value has no label: {self.unnamed_values:,}. A text may mean such a value, so"
                " its fact is rejected as perhaps known. Load the values' labels."
            )
        return gaps

    @staticmethod
    def format_of(path: Path) -> int:
        """Of one that has been read."""
        return int(json.loads(path.read_text("utf-8"))["format"])

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            fields = json.loads(path.read_text("utf-8"))
            if (found := fields.pop("format")) not in range(1, FORMAT + 1):
                raise KbcError(f"{path}: the store has format {found}, and this rdfkbc reads {FORMAT}. Upgrade rdfkbc.")
            settings, sources = Settings(**fields.pop("settings")), [Source(**each) for each in fields.pop("sources")]
            models = {ModelKind(kind): TrainedModel(**entry) for kind, entry in fields.pop("models").items()}
            return cls(settings, sources, models, **{"iri_scheme": 1, **fields})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(path, error) from error

    def write(self, path: Path) -> None:
        path.write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1), "utf-8")
