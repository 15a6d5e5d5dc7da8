"""Where a knowledge base stands, and what to try where a stage gave nothing."""

from dataclasses import dataclass, field

from rdfkbc.store.manifest import Manifest, ModelKind, Settings, Source, TrainedModel

_IF_NONE = {
    "documents": "There are no documents or candidates. Add some with `rdfkbc extract` or `rdfkbc load`.",
    "mentions": "No names or dates were found in the documents. Check their language, and load names (rdfs:label).",
    "occurrences": (
        "No two mentions stand together in a way that a property could join. Load an ontology or seed facts"
        " with properties, and check that their domains and ranges fit the text."
    ),
    "candidates": (
        "No pattern is known to express a property. Load seed facts that the documents state, or label some documents."
    ),
    "accepted": (
        "Every candidate was known already or rejected."
        " `rdfkbc export --status rejected --format csv` lists the losers, and `rdfkbc explain` says why."
    ),
}


@dataclass(frozen=True)
class Report:
    settings: Settings
    sources: list[Source]
    models: dict[ModelKind, TrainedModel]
    prefixes: dict[str, str]
    counts: dict[str, int]
    """By stage: documents, mentions, meanings, occurrences; then patterns, candidates, and the facts by status."""
    reasoned: bool
    out_of_date: bool
    """Whether anything has changed since the last `reason`."""
    optimal: bool
    """Whether the selected world is proved to be the best one."""
    cost: float | None
    """The weight of the candidates and rules that it goes against, in log-odds."""
    lower_bound: float | None
    """It is proved that no world costs less."""
    notes: list[str]
    gaps: list[str]
    """Imports that are unresolved, and axioms that could not be read."""
    erasure_due: bool
    """Whether removed or replaced text is on the disk until the next `reason`."""
    llms: list[str]
    """Those whose answers the store keeps, by the names that `remove` takes."""
    skipped: list[str] = field(default_factory=list)
    """The documents, rows and lines that this step could not use, each with the cause."""
    load_remarks: list[str] = field(default_factory=list)
    """How this step understood the files that it loaded: which columns are unused, or stand for which property."""
    remarks: list[str] = field(default_factory=list)
    """What else this step has to say: guessed encodings, documents that are gone, decisions that outlast them."""
    changes: list[str] = field(default_factory=list, compare=False)
    """From `reason` and `build`: lines on how the facts differ from the results before, if there were any."""
    missing: list[str] = field(default_factory=list)
    """From `status`: the ids of the documents that have left an extracted folder."""
    estimated_seconds: float | None = None
    """After extracting a sample: how long `build` would take on all the documents, the models included."""

    @classmethod
    def of(cls, manifest: Manifest) -> "Report":
        notes = [] if manifest.out_of_date else manifest.notes
        reasoned = manifest.reasoned_base is not None
        return cls(
            manifest.settings,
            manifest.sources,
            manifest.models,
            manifest.prefixes,
            manifest.counts,
            reasoned,
            manifest.out_of_date,
            manifest.optimal,
            manifest.cost,
            manifest.lower_bound,
            notes,
            manifest.gaps,
            manifest.erasure_due,
            manifest.llms,
        )

    @property
    def optimality(self) -> str:
        """How close the selected world is to the best one, in words."""
        if self.optimal:
            return "The selected world is proved optimal."
        found = "The selected world is the best that the search found, not proved optimal."
        if not self.cost or self.lower_bound is None:
            return found
        gap = (self.cost - self.lower_bound) / abs(self.cost)
        return (
            f"{found} Its cost is {self.cost:,.1f}, and the lower bound is {self.lower_bound:,.1f}: a gap of {gap:.1%}."
        )

    @property
    def memories(self) -> list[str]:
        """The trained models that may still hold something of removed documents."""
        return [
            f"The {kind} had seen {count:,} document{'s' * (count > 1)} that the store no longer holds."
            f" To forget that text, run `rdfkbc train {kind}` again or `rdfkbc remove {kind}`."
            for kind, model in self.models.items()
            if (count := model.removed_documents)
        ]

    @property
    def advice(self) -> str | None:
        """The first stage after the last that found anything, with what to try."""
        stages = list(_IF_NONE)[: 3 if self.out_of_date else None]
        empty = None
        for stage in reversed([stage for stage in stages if stage in self.counts]):
            if self.counts[stage]:
                break
            empty = stage
        return empty and _IF_NONE[empty]
