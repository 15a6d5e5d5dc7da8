"""What all pages share: the newest generation, what is computed once for it, and the templates."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from http import HTTPStatus
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, TypeVar

import jinja2
from starlette.responses import HTMLResponse, Response

from rdfkbc.evaluation.scores import Evaluation
from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.terms import iri, is_literal, short_name, value_of
from rdfkbc.results.changes import Changes
from rdfkbc.results.lookup import Detail
from rdfkbc.review.api import Review
from rdfkbc.server.browser import links
from rdfkbc.server.browser.fact_table import FactTable
from rdfkbc.server.browser.listings import Listings
from rdfkbc.server.browser.passages import marked_quote, verbatim
from rdfkbc.server.published import Published
from rdfkbc.server.settings import ServerSettings
from rdfkbc.store.decisions import fingerprint, read_decisions
from rdfkbc.store.snapshot import Snapshot

Value = TypeVar("Value")


class Served(Protocol):
    """The steps of a knowledge base that the server calls."""

    store: Path

    @property
    def review(self) -> Review: ...

    def evaluate(self, gold: Path) -> Evaluation: ...

    def reason(self) -> object: ...

    def changes(self) -> Changes: ...

    def export_changes(self, output: IO[bytes], format: str) -> object: ...


class Version(NamedTuple):
    """It changes with each generation and each decision, whoever makes them."""

    generation: Path
    decisions: str


def in_background(work: Callable[[], Value]) -> Future[Value]:
    """Unlike an executor's thread, this one does not keep a stopped server alive."""
    future: Future[Value] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def download(name: str, sheet: bytes) -> Response:
    return Response(sheet, media_type="text/csv", headers={"content-disposition": f'attachment; filename="{name}"'})


class Site:
    def __init__(self, kb: Served, settings: ServerSettings) -> None:
        self.kb, self.settings, self.published = kb, settings, Published(kb.store)
        self._computed: dict[tuple[Snapshot, object], Future[Any]] = {}
        self._lock = threading.Lock()
        self._templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals |= {
            "links": links,
            "problem": None,
            "reviewing": settings.review,
            "store": kb.store.resolve().name,
        }
        functions = abbreviate, iri, is_literal, marked_quote, short_name, value_of, verbatim
        self._templates.filters |= {each.__name__: each for each in functions} | {"thousands": "{:,}".format}

    def once(self, compute: Callable[[Snapshot], Value], snapshot: Snapshot) -> Future[Value]:
        """Compute something once for a generation."""
        with self._lock:
            if (snapshot, compute) not in self._computed:
                self._computed[snapshot, compute] = in_background(lambda: compute(snapshot))
            return self._computed[snapshot, compute]

    def listings(self, snapshot: Snapshot, detail: Detail = Detail.COUNT) -> Listings:
        return Listings(snapshot, self.once(FactTable, snapshot), detail)

    def version(self) -> Version:
        return Version(self.published.current().generation, fingerprint(read_decisions(self.kb.store)))

    def share(self, **values: object) -> None:
        """With all templates."""
        self._templates.globals |= values

    def follow(self) -> None:
        """Let go of an outdated generation."""
        with self._lock:
            self._computed = {key: value for key, value in self._computed.items() if self.published.holds(key[0])}
        self.published.release_outdated()

    def render(
        self, template: str, snapshot: Snapshot | None, status: HTTPStatus = HTTPStatus.OK, /, **values: object
    ) -> HTMLResponse:
        # Read anew, since a decision puts the results out of date without making a generation.
        values |= {"page": template, "manifest": snapshot and Snapshot(snapshot.generation).manifest}
        text = self._templates.get_template(f"{template}.html").render(values)
        return HTMLResponse(text, status, {"cache-control": "no-store"} if self.settings.review else None)
