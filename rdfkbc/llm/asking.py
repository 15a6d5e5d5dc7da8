"""Asks an LLM about passages, a few at a time, and keeps each answer as it comes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from rdfkbc.documents.document import Document
from rdfkbc.documents.sampling import sample
from rdfkbc.errors import KbcError, Skip, some_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.llm.client import RESUME, Client, Llm, NoCompletion
from rdfkbc.llm.parsing import read_answer
from rdfkbc.llm.passages import Passage, passages_of
from rdfkbc.llm.prompts import Prompter
from rdfkbc.progress import Notice, Progress, silent
from rdfkbc.store.answers import LLM, Answers

_AT_ONCE = 4
_HOPELESS = 8
"""If so many requests fail before one succeeds, the fault is not with their passages."""


class _Question(NamedTuple):
    """A request is made from it when it is due, since those of a whole corpus would fill the memory."""

    passages: list[Passage]
    """Copies of one another."""
    properties: list[int]


def ask(
    llm: Llm,
    documents: Sequence[Document],
    knowledge: Knowledge,
    answers: Answers,
    cache: Path,
    progress: Progress,
    skip: Skip,
) -> None:
    """About the passages that have no faultless answer yet. Each fault goes to `skip`."""
    if not knowledge.properties:
        raise KbcError("The LLM has no property to look for. Load an ontology first, such as `starter`.")
    prompter, copies = Prompter(knowledge, llm.model, cache, silent), _passages(documents)
    chosen, _ = sample(list(copies), llm.sample or len(copies), str, len)
    due = {}
    for done, content in enumerate(chosen):
        progress("Preparing the LLM's requests", done, len(chosen))
        passages = copies[content]
        key = prompter.request(passages[0], properties := prompter.choose(passages[0])).key
        if kept := answers.get(key):
            answers.put(key, [each.document for each in passages], LLM + llm.model, kept)
        if not kept or kept.fault:
            due[key] = _Question(passages, properties)

    kept_count = len(chosen) - len(due)
    progress(
        Notice(
            f"{len(due):,} request{'s' * (len(due) != 1)} to {llm.model} at {llm.server}: it reads {len(chosen):,} of"
            f" {len(copies):,} passages" + f", and has answered for {kept_count:,} before" * bool(kept_count) + "."
        )
    )
    faults: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for question, fault in _faults(llm, due, prompter, answers, progress, has_worked=bool(kept_count)):
        faults[fault] += [(each.document.id, each.start) for each in question.passages]
    for fault, places in sorted(faults.items()):
        names = some_of([f"{name} from character {start:,}" if start else name for name, start in sorted(places)])
        skip(KbcError(f"{names}, for {llm.model}: {fault}. The same command asks again about these passages alone."))


def _passages(documents: Sequence[Document]) -> dict[str, list[Passage]]:
    """By content."""
    copies = defaultdict(list)
    for passage in (passage for document in documents for passage in passages_of(document)):
        copies[ascii((passage.context, passage.sentences))].append(passage)
    return copies


def _faults(
    llm: Llm,
    due: Mapping[str, _Question],
    prompter: Prompter,
    answers: Answers,
    progress: Progress,
    *,
    has_worked: bool,
) -> Iterator[tuple[_Question, str]]:
    """After an error that ends the run, the answers that are on their way are still awaited and kept."""

    def outcome(key: str) -> tuple[_Question, str | Exception]:
        passages, properties = question = due[key]
        request = prompter.request(passages[0], properties)
        try:
            answer = read_answer(client.complete(request.body), request.properties, LLM + llm.model)
            answers.put(key, [each.document for each in passages], LLM + llm.model, answer)
        except NoCompletion as error:
            return question, error
        except KbcError as error:
            client.stopped.set()
            return question, error
        return question, answer.fault

    fatal, step = None, f"Asking {llm.model}"
    progress(step, 0, len(due))
    # Unlike an executor's, this pool's threads do not hold up Ctrl-C.
    with closing(Client(llm)) as client, ThreadPool(_AT_ONCE) as pool:
        for done, (question, fault) in enumerate(pool.imap_unordered(outcome, due), 1):
            has_worked |= isinstance(fault, str)
            if isinstance(fault, KbcError):
                fatal = fault
            elif not (has_worked or client.stopped.is_set()) and done >= min(_HOPELESS, len(due)):
                client.stopped.set()
                fatal = KbcError(f"{llm.server}: no request succeeded: {fault}. Check --llm and --llm-model. {RESUME}")
            elif fault:
                yield question, str(fault)
            if not fatal:
                progress(step, done, len(due))
    if fatal:
        raise fatal
