"""Users' extractors. They run once, in `extract`, and what they find is kept with each document.

So no other command imports them, and a store never names code that opening it would run.
"""

import importlib
import pickle
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle

from rdfkbc.documents.document import Document, Finding, FoundClaim, FoundMention
from rdfkbc.documents.findings import finding_of, record_of
from rdfkbc.errors import KbcError, Skip
from rdfkbc.extract.parses import BATCH_CHARACTERS, batches, context_of
from rdfkbc.extract.protocol import Extractor, extract_batch
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.workers import Failure, Work, WorkerPool, Workers, best_effort

Plugin = str | Extractor[Finding] | type[Extractor[Finding]]
"""An extractor, a class that makes one without arguments, or the `MODULE:NAME` of either."""

_DAY = 86_400
"""The time limit of a batch. A plug-in may be as slow as it likes."""

_Result = list[Finding] | KbcError


def checked_plugins(given: Plugin | Iterable[Plugin]) -> list[Plugin]:
    """A wrong name shows before any work is done."""
    plugins = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    with _importing_from(str(Path.cwd())):
        for plugin in plugins:
            _imported(plugin)
    return plugins


def run_plugins(
    plugins: Sequence[Plugin],
    documents: Sequence[Document],
    knowledge: Knowledge,
    model: str,
    pool: WorkerPool,
    progress: Progress,
    skip: Skip,
) -> Iterator[Document]:
    """The documents with their findings. One on which a plug-in fails goes to `skip`."""
    jobs, done = list(batches(documents, BATCH_CHARACTERS)), 0
    progress("Running the extractors", done, len(documents))
    for job, results in zip(jobs, _results(plugins, jobs, knowledge, model, pool), strict=True):
        for document, result in zip(job, results, strict=True):
            if isinstance(result, Failure):
                skip(KbcError(f"{document.id}: an extractor failed: {result.cause}. Try it with --workers 1."))
            elif isinstance(result, KbcError):
                skip(result)
            else:
                yield replace(document, findings=tuple(sorted({*document.findings, *result}, key=repr)))
        progress("Running the extractors", done := done + len(job), len(documents))


def _results(
    plugins: Sequence[Plugin], jobs: list[list[Document]], knowledge: Knowledge, model: str, pool: WorkerPool
) -> Iterator[list[_Result | Failure]]:
    folder = str(Path.cwd())
    if pool.processes == 1 and not pool.scheduler:
        with _importing_from(folder):
            work = _work(plugins, knowledge, model)
            yield from (best_effort(work, job) for job in jobs)
        return
    try:
        packed = cloudpickle.dumps(plugins)
    except Exception as error:
        remedy = "Pass its class, which each worker then calls, or set workers=1"
        raise KbcError(f"An extractor cannot be sent to the workers: {error}. {remedy}.") from error
    with closing(Workers(partial(_set_up, packed, folder, knowledge, model), pool)) as workers:
        futures = [workers.submit(job, _DAY) for job in jobs]
        yield from (future.result() for future in futures)


def _set_up(packed: bytes, folder: str, knowledge: Knowledge, model: str) -> Work[Document, _Result]:
    """In a worker. One of Dask outlives a run, and must not keep a module that has been edited since."""
    if folder not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
    for name, module in list(sys.modules.items()):
        if name != "__main__" and getattr(module, "__dict__", {}).get("__file__") == str(Path(folder, f"{name}.py")):
            sys.modules.pop(name, None)
    try:
        plugins = pickle.loads(packed)
    except ImportError as error:
        raise KbcError(f"A worker cannot import an extractor: {error}. Install it on every worker.") from error
    return _work(plugins, knowledge, model)


def _work(plugins: Sequence[Plugin], knowledge: Knowledge, model: str) -> Work[Document, _Result]:
    extractors, context = list(map(_started, plugins)), context_of(knowledge, model)

    def extract(documents: list[Document]) -> list[_Result]:
        results: list[_Result] = [[] for _ in documents]
        for name, extractor in extractors:
            try:
                found = extract_batch(extractor, documents, context)
            except KbcError:
                raise
            except (Exception, SystemExit) as error:
                if len(documents) > 1:
                    return [result for document in documents for result in extract([document])]
                return [KbcError(f"{documents[0].id}: the extractor {name} failed: {_cause(error)}. Correct it.")]
            results = [_joined(*each, name) for each in zip(results, found, documents, strict=True)]
        return results

    return extract


def _joined(earlier: _Result, found: Iterable[object], document: Document, name: str) -> _Result:
    """A document's findings with those of one more extractor, or the first thing that is wrong with them."""
    if isinstance(earlier, KbcError):
        return earlier
    try:
        return earlier + [_checked(each, document.text, name) for each in found]
    except ValueError as error:
        return KbcError(f"{document.id}: the extractor {name} gave what cannot be used: {error}.")


def _checked(finding: object, text: str, name: str) -> Finding:
    if not isinstance(finding, FoundClaim | FoundMention):
        raise ValueError(f"{finding!r:.60} is neither a FoundClaim nor a FoundMention. Yield those of rdfkbc")
    return finding_of(record_of(finding), text, name)


def _started(plugin: Plugin) -> tuple[str, Extractor[Finding]]:
    """With the name that its findings are attributed to: its own `name`, or else that of its class."""
    extractor = _imported(plugin)
    if isinstance(extractor, type):
        try:
            extractor = extractor()
        except (Exception, SystemExit) as error:
            remedy = "It must take no arguments; or else name an instance"
            raise KbcError(f"The extractor {extractor.__name__} cannot be made: {_cause(error)}. {remedy}.") from error
    return str(getattr(extractor, "name", type(extractor).__name__)), extractor


def _imported(plugin: Plugin) -> Any:
    found: Any = plugin
    if isinstance(plugin, str):
        module, _, name = plugin.partition(":")
        if not module or not name:
            raise KbcError(f"{plugin}: an extractor is given as MODULE:NAME, such as films:Directors for films.py.")
        try:
            found = importlib.import_module(module.removesuffix(".py"))
        except (Exception, SystemExit) as error:
            is_missing = isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}.")
            remedy = "Install it, or run the command in its folder" if is_missing else "Correct it"
            raise KbcError(f"{plugin}: the module cannot be imported: {_cause(error)}. {remedy}.") from error
        if not hasattr(found, name):
            raise KbcError(f"{plugin}: {found.__file__} has no {name}. Check the name.")
        found = getattr(found, name)
    if not callable(getattr(found, "extract", None)):
        raise KbcError(f"{plugin}: is no extractor. It needs a method extract(self, document, context).")
    return found


def _cause(error: BaseException) -> str:
    """With the last line of the plug-in's own file that was run."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = (str(Path(__file__).parent), str(Path(importlib.__file__).parent), "<")
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    return f"{type(error).__name__}: {error}" + (f" ({own[-1].filename}, line {own[-1].lineno})" if own else "")


@contextmanager
def _importing_from(folder: str) -> Iterator[None]:
    """The folder comes last, so that no file in it takes the place of a library."""
    sys.path.append(folder)
    importlib.invalidate_caches()
    try:
        yield
    finally:
        del sys.path[len(sys.path) - 1 - sys.path[::-1].index(folder)]
