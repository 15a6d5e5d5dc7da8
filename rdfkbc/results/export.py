"""Writing the chosen statements as RDF, JSON Lines or a spreadsheet."""

import csv
import io
import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import IO, TYPE_CHECKING

import pyoxigraph as ox

from rdfkbc.rdf.terms import Term, datatype_of, digest, is_literal, language_of, value_of
from rdfkbc.results.facts import Fact
from rdfkbc.results.formats import ExportFormat
from rdfkbc.results.selection import Selection
from rdfkbc.tables import Tables

if TYPE_CHECKING:
    import rdflib

TRIPLE_SYNTAXES = (ExportFormat.NT, ExportFormat.TTL)

_COLUMNS = (
    *("subject_label", "predicate_label", "object_label", "status", "confidence"),
    *("quote", "document", "title", "date", "page", "url", "sources", "decision", "reviewed"),
    *("subject", "predicate", "object", "datatype", "id", "predicted_by", "rests_on", "tie"),
    *("reason", "language", "start", "end", "ended", "unit", "modality", "speaker", "contradicts"),
    *("periods", "checksum"),
)
_FORMULA = re.compile(r"\s*[=+\-@\t\r]")
# Where the list separator is not a comma, spreadsheets split a row at these places instead.
_INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=[=+\-@])")
_GUARD = re.compile(rf"^'(?={_FORMULA.pattern})|(?<=[;\t\r\n])'(?=[=+\-@])")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MAX_CELL = 32_000  # spreadsheets break a longer cell over several rows


def export(selection: Selection, syntax: ExportFormat, prefixes: Mapping[str, str], output: IO[bytes]) -> None:
    if syntax is ExportFormat.JSONL:
        output.writelines(f"{json.dumps(fact.as_json(), ensure_ascii=False)}\n".encode() for fact in selection.facts())
    elif syntax is ExportFormat.CSV:
        write_spreadsheet(selection.facts(surest_first=True), output)
    else:
        quads = selection.triples() if syntax in TRIPLE_SYNTAXES else selection.quads()
        write_rdf(selection.tables, quads, syntax, prefixes, output)


def write_rdf(tables: Tables, quads: str, syntax: ExportFormat, prefixes: Mapping[str, str], output: IO[bytes]) -> None:
    lines = tables.write_lines(f"SELECT concat_ws(' ', s, p, o, nullif(g, ''), '.') FROM ({quads}) ORDER BY g, s, p, o")
    with lines.open("rb") as sorted_quads:
        if syntax in (ExportFormat.NT, ExportFormat.NQ):
            shutil.copyfileobj(sorted_quads, output)
        else:
            parsed = ox.parse(sorted_quads, ox.RdfFormat.N_QUADS, lenient=True)
            ox.serialize(parsed, output, ox.RdfFormat.from_extension(syntax), prefixes=dict(prefixes))


def as_dataset(selection: Selection, prefixes: Mapping[str, str]) -> "rdflib.Dataset":
    import rdflib

    @cache
    def node(term: Term) -> rdflib.URIRef | rdflib.Literal:
        if not is_literal(term):
            return rdflib.URIRef(value_of(term))
        datatype = None if term.endswith('"') or language_of(term) else value_of(datatype_of(term))
        return rdflib.Literal(value_of(term), language_of(term).partition("--")[0] or None, datatype, normalize=False)

    dataset = rdflib.Dataset(default_union=True)
    for name, address in prefixes.items():
        dataset.bind(name, address, replace=True)
    graph = cache(lambda name: dataset.graph(value_of(name)))
    for name, subject, predicate, value in selection.tables.stream(f"SELECT g, s, p, o FROM ({selection.quads()})"):
        graph(name).add((node(subject), node(predicate), node(value)))
    return dataset


def write_spreadsheet(facts: Iterable[Fact], output: IO[bytes], **first: Iterator[str]) -> None:
    """One row a fact, with its best quote, after any `first` columns. Excel needs the byte order mark."""
    text = io.TextIOWrapper(output, "utf-8-sig", newline="", write_through=True)
    writer = csv.writer(text)
    writer.writerow([*first, *_COLUMNS])
    for fact in facts:
        fields = vars(fact) | {"sources": len({each.document for each in fact.evidence if each.document})}
        # `decision` is the reader's to fill in. Were it filled, an old file would overrule newer decisions.
        fields |= {"decision": None, "reviewed": fact.decision, "id": fact.iri}
        fields["checksum"] = " ".join(checksum(as_text(fields[column])) for column in _COLUMNS[:3])
        fields |= {"ended": "true" * fact.ended, "contradicts": "; ".join(map(str, fact.contradicts))}
        fields["periods"] = "; ".join(map(str, fact.periods))
        if fact.predicted:
            fields |= {"predicted_by": fact.predicted.model, "rests_on": fact.predicted.words}
        if passages := fact.evidence or fact.denials:
            best = passages[0]
            fields |= {"quote": " ".join((best.quote or "").split())}
            fields |= {
                name: getattr(best, name)
                for name in ("document", "title", "date", "page", "url", "speaker", "modality")
            }
        writer.writerow([*map(next, first.values()), *(as_text(fields.get(column)) for column in _COLUMNS)])
    text.detach()


def as_text(value: object) -> str:
    """A cell that no spreadsheet takes for a formula."""
    cell = "" if value is None else _INNER_FORMULA.sub("'", str(value))[:_MAX_CELL]
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def checksum(cell: str) -> str:
    """It tells an edited label from one that has changed in the store since the export."""
    return f"c{digest(cell.strip())[:6]}"


def from_cell(cell: str) -> str:
    """The way back from `as_text`."""
    return _GUARD.sub("", cell)
