"""Which large pretrained models a run uses, and what each may spend."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rdfkbc.documents.document import Document, Finding
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.language.templates import Parse, templates_of
from rdfkbc.extract.sampling import Sample
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.store.manifest import Settings
from rdfkbc.workers import WorkerPool

if TYPE_CHECKING:
    from rdfkbc.score.judging.inquiry import Judging

_PROPOSING_SHARE = 0.25


@dataclass(frozen=True)
class PretrainedModels:
    knowledge: Knowledge
    documents: Sequence[Document]
    settings: Settings
    parse: Parse
    cache: Path
    pool: WorkerPool
    progress: Progress

    @property
    def version(self) -> str:
        """Changes whenever the proposals for a document could, though it and the knowledge stay the same."""
        return repr(self._sample)

    def proposals(
        self, documents: Sequence[Document], read: Callable[[list[Document]], Iterable[Reading]]
    ) -> dict[str, list[Finding]]:
        """By document, what the span proposer adds to what `read` finds."""
        if not (self._sample and (sampled := list(filter(self._sample.parts, documents)))):
            return {}
        from rdfkbc.extract.extractors.answers import SpanProposer  # the models' libraries are slow to import

        templates = templates_of(self.knowledge, self.parse)
        proposer = SpanProposer(self.knowledge, templates, self.cache, self.pool, self.progress)
        return proposer.findings(list(read(sampled)), self._sample)

    def judging(self) -> "Judging | None":
        from rdfkbc.score.judging.inquiry import Judging

        if not self._are_used:
            return None
        budget = self.settings.judgements * (1 - _PROPOSING_SHARE * bool(self._sample))
        return Judging(budget, templates_of(self.knowledge, self.parse), self.pool)

    def notes(self) -> list[str]:
        is_foreign = not self.settings.fast and self.settings.language != "en"
        return ["The pretrained judge reads only English, so this ran as with --fast."] * is_foreign

    @property
    def _are_used(self) -> bool:
        return not self.settings.fast and self.settings.language == "en" and bool(self.knowledge.properties)

    @cached_property
    def _sample(self) -> Sample | None:
        """Entity recognition is enough where all properties are about people, organisations, places and values."""
        if self._are_used and Schema(self.knowledge).has_things:
            return Sample.within(_PROPOSING_SHARE * self.settings.judgements, self.documents)
        return None
