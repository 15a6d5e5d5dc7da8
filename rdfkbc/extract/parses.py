"""The sentences of documents. They follow from the text and the spaCy pipeline alone, and are cached."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from rdfkbc.collector import uncollected
from rdfkbc.documents.document import Document
from rdfkbc.errors import KbcError
from rdfkbc.evidence.columns import Pool, Pools, Sentences
from rdfkbc.evidence.packing import pack_parses, unpack_parses
from rdfkbc.extract.cache import Cache, code_version
from rdfkbc.extract.parsing.models import identify_model, locate_model
from rdfkbc.extract.protocol import Context
from rdfkbc.extract.text import blank_out, segments
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import digest
from rdfkbc.workers import Failure, Work, WorkerPool, Workers, best_effort

if TYPE_CHECKING:
    from rdfkbc.extract.parsing.parser import Parser

BATCH_CHARACTERS = 40_000
WORTH_WORKERS = 100_000
"""Characters of waiting work. Less is done sooner than a worker starts."""


def parse_version(model: str) -> str:
    here = Path(__file__).parent
    code = (
        here / "text.py",
        here / "parses.py",
        *(here.parent / "evidence" / name for name in ("columns.py", "packing.py")),
        *(here.parent / "documents" / name for name in ("document.py", "pipe_tables.py", "typography.py")),
    )
    return digest(identify_model(model), code_version([*code, *here.glob("parsing/*.py"), *here.glob("parsing/*.pyx")]))


def batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 20
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def time_limit(characters: int) -> float:
    """The seconds that a job may take, a hundred times what it needs."""
    return 120 + characters / 500


def unreadable(document: Document, failure: Failure) -> KbcError:
    return KbcError(f"{document.id}: could not be read: {failure.cause}. Check its text, or split it.")


@uncollected()
def parse_texts(pipeline: Path, texts: Sequence[str]) -> list[bytes]:
    """The packed sentences of each text. Short texts come several at a time, to fill the parser's batches."""
    pieces = [[(text[start:end], start) for start, end in segments(text)] for text in map(blank_out, texts)]
    wanted = [piece for each in pieces for piece in each]
    parsed = iter(_parser(pipeline, identify_model(str(pipeline))).parse(wanted) if wanted else ())
    return [pack_parses(sentence for _ in each for sentence in next(parsed)) for each in pieces]


def context_of(knowledge: Knowledge, model: str) -> Context:
    """For an extractor that runs before the parser, which is then loaded only if it is asked for."""
    return Context(
        knowledge, lambda document: tuple(unpack_parses(parse_texts(locate_model(model, silent), [document.text])[0]))
    )


def sentences_of(
    documents: Sequence[Document], cache: Cache, model: str, pool: WorkerPool, progress: Progress
) -> list[Sentences]:
    """Parses what the cache lacks, and runs no extractor. All share their pools."""
    packed = dict(zip((document.id for document in documents), cache.parses(documents), strict=True))
    if due := [document for document in documents if packed[document.id] is None]:
        jobs = list(batches(due, BATCH_CHARACTERS))
        progress("Parsing documents", done := 0, len(due))
        for job, results in zip(jobs, _parsed(jobs, locate_model(model, progress), pool), strict=True):
            for document, result in zip(job, results, strict=True):
                if isinstance(result, Failure):
                    raise unreadable(document, result)
                packed[document.id] = result
            cache.put_parses((document, packed[document.id] or b"") for document in job)
            progress("Parsing documents", done := done + len(job), len(due))
    pools: Pools = defaultdict(Pool)
    return [unpack_parses(packed.pop(document.id) or b"", pools) for document in documents]


def _parsed(jobs: list[list[Document]], pipeline: Path, pool: WorkerPool) -> Iterator[list[bytes | Failure]]:
    texts = [[document.text for document in job] for job in jobs]
    sizes = [sum(map(len, job)) for job in texts]
    if sum(sizes) < WORTH_WORKERS:
        yield from (best_effort(_parsing(pipeline), job) for job in texts)
        return
    with closing(Workers(partial(_parsing, pipeline), WorkerPool(pool.processes))) as workers:
        futures = [workers.submit(job, time_limit(size)) for job, size in zip(texts, sizes, strict=True)]
        yield from (future.result() for future in futures)


def _parsing(pipeline: Path) -> Work[str, bytes]:
    return partial(parse_texts, pipeline)


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy imports PyTorch wherever it finds it, for two seconds and 200 MB, though only its plug-ins need it."""
    is_needed = "torch" in sys.modules or any(map(find_spec, ("spacy_transformers", "spacy_curated_transformers")))
    if not is_needed:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if not is_needed:
            del sys.modules["torch"]


@lru_cache(maxsize=1)
def _parser(pipeline: Path, identity: str) -> "Parser":
    """Loading takes a second, so a process keeps the last pipeline for as long as its identity is the same."""
    with _without_torch():
        from rdfkbc.extract.parsing.parser import Parser  # so does importing spaCy

    return Parser(pipeline)
