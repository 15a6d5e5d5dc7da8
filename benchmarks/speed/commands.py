"""Each command as users run it, start-up included."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measure import RDFKBC, measure
from benchmarks.speed.inputs import Input, labels, triples_of
from benchmarks.speed.timing import Timing
from rdfkbc.extract.parsing.models import default_model, locate_model
from rdfkbc.progress import silent
from rdfkbc.store.layout import ResultGraph
from rdfkbc.workers import CORES

Command = Sequence[object]

IMPORT = sys.executable, "-c", "import pyoxigraph, typer"
BARE = sys.executable, Path(__file__).with_name("bare.py")
_ROUNDS = 9


def writing(given: Input) -> Iterator[Timing]:
    folder, store, documents = given.folder, given.store, given.folder / "documents.jsonl"
    shutil.rmtree(store, ignore_errors=True)
    with TemporaryDirectory() as name:
        scratch, seed = Path(name), folder / "seed.nt"
        bare = _seconds(*BARE, "load", seed, scratch / "bare")
        yield _timed("`load`", _on(scratch / "seeded", "load", seed), "Oxigraph's bulk load", bare)

        pipeline = locate_model(default_model("en"), silent)
        # On little text, spaCy is quicker without more processes.
        choices = {1, CORES} if given.is_small else {CORES}
        parsing = min(_seconds(*BARE, "parse", pipeline, documents, processes) for processes in choices)
        measure(*_on(store, "load", "starter"))
        yield _timed("`extract`", _on(store, "extract", documents), "`nlp.pipe`", parsing)
        yield _timed("`reason`", _on(store, "reason"), "`nlp.pipe`", parsing)
        given.export_facts()
        if given.is_small:
            yield _timed("`build`", _on(scratch / "kb", "build", documents, "--load", "starter"), "`nlp.pipe`", parsing)
            starting = _seconds(*BARE, "parse", pipeline, os.devnull, 1)
            yield _timed("`demo`", _on(scratch / "demo", "demo"), "Loading spaCy", starting)
    problem = folder / "problem.wcnf"
    reading = _seconds(sys.executable, "-c", f"from pysat.formula import WCNF; WCNF(from_file={str(problem)!r})")
    yield _timed("`solve`", [RDFKBC, "solve", problem], "PySAT reading the file", reading)


def reading(given: Input) -> Iterator[Timing]:
    store, facts = given.store, given.facts(_ROUNDS)
    quick: dict[str, Sequence[Command]] = {
        "`--help`": [[RDFKBC, "--help"]] * _ROUNDS,
        "`status`": [_on(store, "status")] * _ROUNDS,
        "`query`, one entity": [_on(store, "query", triples_of(fact)) for fact in facts],
        "`patterns`": [_on(store, "patterns")] * 3,
        "`review queue`": [_on(store, "review", "queue")] * 3,
        "`check`": [_on(store, "check")],
    }
    for what, commands in quick.items():
        yield _in_turns(what, commands, "Bare import", [IMPORT] * _ROUNDS)
    ours, demos = (
        [_on(each.store, "explain", *labels(fact)) for fact in each.facts(_ROUNDS)] for each in (given, given.demo)
    )
    yield _in_turns("`explain`", ours, "The demo's", demos)

    dumping = _seconds(*BARE, "dump", given.database, *map(given.graph, ResultGraph))
    for ending in ("nq", "trig", "nt", "jsonl", "csv"):
        export = _on(store, "export", "--output", given.folder / f"export.{ending}")
        yield _timed(f"`export`, {ending}", export, "Oxigraph's dump", dumping)
    yield _timed("`evaluate`", _on(store, "evaluate", given.folder / "export.nt"), "Oxigraph's dump", dumping)


def updating(given: Input) -> Iterator[Timing]:
    with TemporaryDirectory() as scratch:
        store, more = shutil.copytree(given.store, Path(scratch, "kb")), given.folder / "more.jsonl"
        parsing = _seconds(*BARE, "parse", locate_model(default_model("en"), silent), more, 1)
        yield _timed("`extract`, 1% more", _on(store, "extract", more), "`nlp.pipe`", parsing)
        yield _timed("`reason` after it", _on(store, "reason"), "`nlp.pipe`", parsing)
        decisions = [_on(store, "review", "accept", *labels(fact)) for fact in given.facts(1)]
        yield _in_turns("`review accept`", decisions, "Bare import", [IMPORT])
        last = json.loads(more.read_text("utf-8").rpartition("\n")[2])["id"]
        yield _timed("`remove`", _on(store, "remove", last), "Bare import", _seconds(*IMPORT))


def neural(given: Input) -> Iterator[Timing]:
    """The models learn from the demo, which has seed facts, and read the small input."""
    if not given.is_small:
        return
    documents = given.folder / "documents.jsonl"
    importing = _seconds(sys.executable, "-c", "import torch, transformers.modeling_utils")
    with TemporaryDirectory() as scratch:
        plain = _seconds(*_on(shutil.copytree(given.demo.store, Path(scratch, "plain")), "extract", documents))
        for model in ("reader", "tagger", "completer"):
            store = shutil.copytree(given.demo.store, Path(scratch, model))
            yield _timed(f"`train {model}`", _on(store, "train", model), "Importing PyTorch", importing)
            if model != "completer":
                yield _timed(f"`extract` with the {model}", _on(store, "extract", documents), "Without it", plain)
        complete = _on(store, "complete", "--predicate", "place of birth")
        yield _timed("`complete`", complete, "Importing PyTorch", importing)


def _on(store: Path, *arguments: object) -> Command:
    return [RDFKBC, *arguments, "--store", store]


def _seconds(*command: object) -> float:
    return measure(*command).seconds


def _timed(what: str, command: Command, peer: str, peer_seconds: float) -> Timing:
    usage = measure(*command)
    return Timing(what, usage.seconds, usage.megabytes, peer, peer_seconds)


def _in_turns(what: str, commands: Sequence[Command], peer: str, peers: Sequence[Command]) -> Timing:
    runs = [_timed(what, ours, peer, _seconds(*theirs)) for ours, theirs in zip(commands, peers, strict=False)]
    seconds, peer_seconds = median(run.seconds for run in runs), median(run.peer_seconds for run in runs)
    return Timing(what, seconds, max(run.megabytes for run in runs), peer, peer_seconds)
