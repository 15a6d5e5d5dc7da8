"""The public methods that only read a store."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyoxigraph as ox

from rdfkbc.api.arguments import StrPath, flattened
from rdfkbc.check.findings import HERMIT_SECONDS, Findings
from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, replacing
from rdfkbc.progress import Progress
from rdfkbc.report import Report
from rdfkbc.results.formats import ChangeFormat, ExportFormat
from rdfkbc.results.query import Results, answering
from rdfkbc.store import snapshot
from rdfkbc.store.origins import Origins
from rdfkbc.store.snapshot import Snapshot

if TYPE_CHECKING:
    import rdflib

    from rdfkbc.remote.synchronising import Synchronised
    from rdfkbc.remote.upload import Upload
    from rdfkbc.results.changes import Changes
    from rdfkbc.results.earlier import Sides
    from rdfkbc.results.explanation import Explanation
    from rdfkbc.results.facts import Fact
    from rdfkbc.results.patterns import LearnedPattern
    from rdfkbc.results.selection import Selection
    from rdfkbc.tables import Tables


class StoreView:
    """Each method reads one published generation, so it can run beside a writer."""

    def __init__(self, store: StrPath | None, progress: Progress) -> None:
        self.store = Path(store or os.environ.get("RDFKBC_STORE") or "kb")
        self._progress = progress

    def check(self, *, time_limit: float = HERMIT_SECONDS) -> Findings:
        """Which axioms are enforced, unsatisfiable classes, entities without names. The limit is for HermiT's tests."""
        from rdfkbc.check.checking import check

        with snapshot.read(self.store) as current:
            return check(current, time_limit, self._progress)

    def status(self, *, check_folders: bool = True) -> Report:
        """`check_folders` looks for the file of each document that came from a folder."""
        with snapshot.read(self.store) as current:
            missing = Origins.read(current.generation).missing(self.store) if check_folders else []
            return dataclasses.replace(Report.of(current.manifest), missing=missing)

    def query(self, sparql: str) -> list[dict[str, Any]] | list[ox.Triple] | bool:
        """The rows of a SELECT, as pyoxigraph terms by variable; the triples of a CONSTRUCT; or an ASK's answer."""
        with self.query_results(sparql) as results:
            if isinstance(results, ox.QuerySolutions):
                return [{variable.value: row[variable] for variable in results.variables} for row in results]
            return list(results) if isinstance(results, ox.QueryTriples) else bool(results)

    @contextmanager
    def query_results(self, sparql: str) -> Iterator[Results]:
        """A query's results as pyoxigraph streams them, to be read within the block."""
        with snapshot.read(self.store) as current, answering(current, sparql, self._progress) as results:
            yield results

    def explain(self, subject: str, predicate: str, object: str) -> "Explanation":
        """Why a fact was accepted, rejected or never proposed. Takes IRIs, prefixed names or labels."""
        from rdfkbc.results.explanation import explain

        with self._results() as current:
            return explain(current, subject, predicate, object)

    def facts(
        self,
        *,
        status: str | Sequence[str] = (),
        min_confidence: float = 0,
        property: str | Sequence[str] = (),
        conforming: bool = False,
    ) -> Iterator["Fact"]:
        """The accepted facts and the known ones that were found again, or those of the given statuses."""
        with self._results() as current, _selecting(current, status, min_confidence, property, conforming) as selection:
            yield from selection.facts()

    def export(
        self,
        output: StrPath | IO[bytes],
        format: str | None = None,
        *,
        status: str | Sequence[str] = (),
        min_confidence: float = 0,
        property: str | Sequence[str] = (),
        conforming: bool = False,
        evidence: bool = False,
    ) -> int:
        """Write the results and return the number of facts. The default format is the file's extension, else TriG.

        With `evidence`, write the documents' graphs instead, which `load` takes, and return the number of documents.
        """
        from rdfkbc.results.export import export

        if isinstance(output, str | os.PathLike):
            with replacing(Path(output)) as file:
                syntax = format or kind_of(Path(output))
                return self.export(
                    file,
                    syntax,
                    status=status,
                    min_confidence=min_confidence,
                    property=property,
                    conforming=conforming,
                    evidence=evidence,
                )
        if format and format not in list(ExportFormat):
            choices = ", ".join(ExportFormat)
            raise KbcError(f"There is no export format {format!r}. Choose one of {choices}. Excel opens csv.")
        if evidence:
            from rdfkbc.pipeline.evidence_export import export_evidence

            if status or min_confidence or property or conforming:
                raise KbcError("The evidence is exported whole. Leave out the filters, which choose among facts.")
            return export_evidence(self.store, ExportFormat(format or "trig"), output, self._progress)
        with self._results() as current, _selecting(current, status, min_confidence, property, conforming) as selection:
            export(selection, ExportFormat(format or "trig"), current.manifest.prefixes, output)
            return selection.size

    def export_to(
        self,
        url: str,
        *,
        sparql: str | None = None,
        dry_run: bool = False,
        replace: bool = False,
        status: str | Sequence[str] = (),
        min_confidence: float = 0,
        property: str | Sequence[str] = (),
        conforming: bool = False,
    ) -> "Upload":
        """Replace the result graphs at a Graph Store Protocol endpoint, and count them there, at `sparql` if given.

        Under the default base, it takes `replace` to overwrite the results of another store.
        """
        from rdfkbc.remote.upload import upload

        with self._results() as current, _selecting(current, status, min_confidence, property, conforming) as selection:
            return upload(selection, url, sparql, self.store, dry_run=dry_run, replace=replace, progress=self._progress)

    def changes(self, since: StrPath | None = None) -> "Changes":
        """The facts that the last `reason` added and removed, or those that differ from an earlier export."""
        from rdfkbc.results.changes import Changes, Comparison

        with self._comparing(since) as (tables, sides):
            comparison = Comparison(tables, *sides.described)
            return Changes(list(comparison.facts("added")), list(comparison.facts("removed")))

    def export_changes(
        self, output: StrPath | IO[bytes], format: str | None = None, *, since: StrPath | None = None
    ) -> tuple[int, int]:
        """Write the `changes` as csv, jsonl or ru (SPARQL Update). Returns how many facts were added and removed."""
        from rdfkbc.results.changes import Comparison
        from rdfkbc.results.update import Update

        if isinstance(output, str | os.PathLike):
            with replacing(Path(output)) as file:
                return self.export_changes(file, format or kind_of(Path(output)), since=since)
        if format not in list(ChangeFormat):
            raise KbcError(f"Changes have no format {format!r}. Choose one of {', '.join(ChangeFormat)}.")
        with self._comparing(since) as (tables, sides):
            comparison = Comparison(tables, *sides.described)
            if format == ChangeFormat.RU:
                Update(tables, *sides.stored).write(output)
            elif format == ChangeFormat.CSV:
                comparison.write_spreadsheet(output)
            else:
                comparison.write_lines(output)
            return comparison.counts["added"], comparison.counts["removed"]

    def export_changes_to(
        self,
        url: str,
        *,
        sparql: str | None = None,
        dry_run: bool = False,
        replace: bool = False,
        status: str | Sequence[str] = (),
        min_confidence: float = 0,
        property: str | Sequence[str] = (),
        conforming: bool = False,
    ) -> "Synchronised":
        """As `export_to`, but send only what differs, to a SPARQL Update endpoint. Queries go to `sparql` if given."""
        from rdfkbc.remote.synchronising import synchronise

        with self._results() as current, _selecting(current, status, min_confidence, property, conforming) as selection:
            return synchronise(
                selection, url, sparql, self.store, dry_run=dry_run, replace=replace, progress=self._progress
            )

    def dataset(
        self,
        *,
        status: str | Sequence[str] = (),
        min_confidence: float = 0,
        property: str | Sequence[str] = (),
        conforming: bool = False,
    ) -> "rdflib.Dataset":
        """The result graphs. The default graph is their union."""
        from rdfkbc.results.export import as_dataset

        with self._results() as current, _selecting(current, status, min_confidence, property, conforming) as selection:
            return as_dataset(selection, current.manifest.prefixes)

    def patterns(self, property: str | None = None) -> list["LearnedPattern"]:
        """The patterns learned for a property, given by IRI, prefixed name or label, or those of all."""
        from rdfkbc.results.patterns import learned_patterns

        with self._results() as current:
            return learned_patterns(current, property)

    def rules(self, property: str | None = None) -> str:
        """The rules mined about a property, or about all, as Turtle that `load` takes. Empty if there are none."""
        from rdfkbc.results.mined_rules import mined_rules

        with self._results() as current:
            return mined_rules(current, property)

    @contextmanager
    def _comparing(self, since: StrPath | None) -> Iterator[tuple["Tables", "Sides"]]:
        from rdfkbc.results.earlier import sides

        with self._results() as current, _selecting(current, (), 0, ()) as selection:
            yield selection.tables, sides(current, selection, None if since is None else Path(since))

    @contextmanager
    def _results(self) -> Iterator[Snapshot]:
        with snapshot.read(self.store) as current:
            if current.manifest.reasoned_base is None:
                raise KbcError(f"{self.store}: there are no results yet. Run `rdfkbc reason` first.")
            yield current


@contextmanager
def _selecting(
    current: Snapshot,
    statuses: str | Sequence[str],
    min_confidence: float,
    properties: str | Sequence[str],
    conforming: bool = False,
) -> Iterator["Selection"]:
    from rdfkbc.results.lookup import Lookup
    from rdfkbc.results.selection import Filter, Selection
    from rdfkbc.tables import scratch_tables

    terms = tuple(term for name in flattened([properties]) for term in Lookup(current).present(name))
    with scratch_tables() as tables:
        yield Selection(current, tables, Filter(tuple(flattened([statuses])), min_confidence, terms, conforming))
