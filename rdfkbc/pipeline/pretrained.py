"""Which large pretrained models a run uses, and what each may spend."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from rdfkbc.documents.document import Document, Finding
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.language.templates import Parse, filled, templates_of
from rdfkbc.extract.sampling import Sample
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.store.manifest import Settings
from rdfkbc.workers import WorkerPool

if TYPE_CHECKING:
    from rdfkbc.score.judging.inquiry import Judging

_PROPOSING_SHARE = 0.25
_FIRST_LOOK_SHARE = 0.1
_JUDGED = 2
"""About so many judgements an occurrence takes, if the budget allows."""
_TIMED, _PASSAGE_WORDS = 100, 22
"""How many judgements are timed, and the usual length of what the judge reads of a sentence."""


@dataclass(frozen=True)
class PretrainedModels:
    knowledge: Knowledge
    documents: Sequence[Document]
    settings: Settings
    parse: Parse
    cache: Path
    pool: WorkerPool
    progress: Progress
    is_first_look: bool
    """Whether the documents are a `--sample`."""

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
        budget = self._budget * (1 - _PROPOSING_SHARE * bool(self._sample))
        return Judging(budget, templates_of(self.knowledge, self.parse), self.pool)

    def seconds_for(self, occurrences: float) -> float:
        """How long the pool would take over a corpus with so many, at the pace that it has on these documents."""
        if not self._are_used:
            return 0
        from rdfkbc.pretrained.entailment import Entailment

        self.progress("Timing the pretrained models")
        words = (each for document in self.documents for each in document.text.split())
        passages = iter(lambda: list(islice(words, _PASSAGE_WORDS)), [])
        claim = templates_of(self.knowledge, self.parse)[0].claims[0]
        pairs = [(" ".join(each), filled(claim, each[0], each[-1])) for each in islice(passages, _TIMED)] or [("", "")]
        model = Entailment(None, WorkerPool(self.pool.processes), self.progress)
        model.log_odds(pairs[:1], lambda _: None)  # which loads it
        started = time.process_time()
        model.log_odds(pairs, lambda _: None)
        pace = (time.process_time() - started) / len(set(pairs)) / self.pool.processes
        return pace * min(self.settings.judgements, _JUDGED * occurrences)

    def notes(self) -> list[str]:
        if self.is_first_look and self._are_used:
            return ["On a sample, the pretrained models spend a tenth of --judgements. The whole run finds more."]
        is_foreign = not self.settings.fast and self.settings.language != "en"
        return ["The pretrained judge reads only English, so this ran as with --fast."] * is_foreign

    @property
    def _budget(self) -> float:
        return self.settings.judgements * (_FIRST_LOOK_SHARE if self.is_first_look else 1)

    @property
    def _are_used(self) -> bool:
        return not self.settings.fast and self.settings.language == "en" and bool(self.knowledge.properties)

    @cached_property
    def _sample(self) -> Sample | None:
        """Entity recognition is enough where all properties are about people, organisations, places and values."""
        if self._are_used and Schema(self.knowledge).has_things:
            return Sample.within(_PROPOSING_SHARE * self._budget, self.documents)
        return None
