"""What `check` found, and how it reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

EXAMPLES = 3
HERMIT_SECONDS = 30.0


@dataclass(frozen=True)
class Opinion:
    """HermiT's answer about one set of triples."""

    consistent: bool | None
    """`None` if there is no answer."""
    remark: str = ""
    """Why there is none."""
    unsatisfiable: Sequence[str] = ()

    def __str__(self) -> str:
        return {True: "consistent", False: "INCONSISTENT", None: f"not tested, because {self.remark}"}[self.consistent]


@dataclass(frozen=True)
class Findings:
    enforced: dict[str, int]
    """How many axioms of each kind are enforced in full."""
    unenforced: dict[str, list[str]]
    """The other axioms, under each thing that the rules leave undone. One axiom may stand under several."""
    gaps: list[str]
    """Imports that are unresolved, and axioms that could not be read."""
    contradiction: str | None
    """How the axioms contradict each other even without facts, if they do."""
    unsatisfiable: dict[str, str]
    """The classes that can have no member, each with the reason."""
    unnamed: list[str]
    """The entities that no text can mention, since they have no name in the store's language."""
    hermit_on_ontology: Opinion
    hermit_on_result: Opinion
    missing: Sequence[str] = ()
    """The values that a shape requires and the current result lacks."""

    def __str__(self) -> str:
        return self.text()

    def text(self, examples: int | None = EXAMPLES) -> str:
        """Each list is cut to so many examples; `None` shows all."""
        return "\n".join(self._lines(examples))

    def _lines(self, examples: int | None) -> Iterator[str]:
        def listed(heading: str, items: Sequence[str], indent: str = "") -> Iterator[str]:
            yield f"{indent}{heading}: {len(items):,}"
            yield from (f"{indent}    {item}" for item in items[:examples])
            if examples is not None and len(items) > examples:
                yield f"{indent}    and {len(items) - examples:,} more"

        yield from self.gaps
        yield f"Axioms enforced: {sum(self.enforced.values()):,}"
        if self.enforced:
            yield "    " + ", ".join(f"{kind} {count:,}" for kind, count in self.enforced.items())
        yield f"Axioms not enforced, or only in part: {len(set().union(*self.unenforced.values())):,}"
        for undone, axioms in self.unenforced.items():
            yield from listed(undone, axioms, "    ")
        if self.contradiction:
            yield f"The axioms contradict each other, so `reason` would fail: {self.contradiction}"
        else:
            yield from listed("Unsatisfiable classes", [f"{name}: {why}" for name, why in self.unsatisfiable.items()])
        yield from listed("Entities without a name", self.unnamed)
        if self.missing:
            yield from listed("Missing values that a shape requires", self.missing)
        if self.hermit_on_ontology == self.hermit_on_result:
            yield f"HermiT on the ontology and the result: {self.hermit_on_ontology}."
            return
        yield f"HermiT on the ontology: {self.hermit_on_ontology}."
        if classes := self.hermit_on_ontology.unsatisfiable:
            yield from listed("Classes that it finds unsatisfiable", classes, "    ")
        yield f"HermiT on the result: {self.hermit_on_result}."
