"""The queue, the list of decisions, and the routes of all forms that record one. Only `serve --review` has them."""

import io
import threading
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rdfkbc.errors import KbcError
from rdfkbc.results.changes import Changes
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.server.browser import links
from rdfkbc.server.browser.edits import Edits
from rdfkbc.server.browser.identity import IdentityPages
from rdfkbc.server.browser.pages import Pages
from rdfkbc.server.browser.posting import posting
from rdfkbc.server.browser.review_state import ReviewState
from rdfkbc.server.browser.site import Site, Version, download, in_background
from rdfkbc.server.forms import Parameters, one

_QUEUE, _DECISIONS = "/review", "/decisions"


class ReviewPages:
    def __init__(self, site: Site, pages: Pages) -> None:
        self._site, self._pages, self._review = site, pages, site.kb.review
        self._state, self._edits = ReviewState(site), Edits(site)
        site.share(edits=self._edits)
        self._reasoning: tuple[Future[tuple[Path, Changes]], Version] | None = None
        """The last run that was started here, and the version of the store that it started from."""
        self._lock = threading.Lock()

    def routes(self) -> list[Route]:
        edits, identity = self._edits, IdentityPages(self._site)
        post = partial(posting, lock=self._lock)
        return [
            Route(_QUEUE, self.queue),
            post(f"{_QUEUE}/accept", partial(self._leave, accepted=True), self.queue),
            post(f"{_QUEUE}/reject", partial(self._leave, accepted=False), self.queue),
            post(f"{_QUEUE}/skip", partial(self._leave, accepted=None), self.queue),
            post(f"{_QUEUE}/undo", lambda form: _queue_after(self._state.undo(_last_step(form))), self.queue),
            post(f"{_QUEUE}/revisit", self._revisit, self.queue),
            Route(_DECISIONS, self.decisions),
            post(f"{_DECISIONS}/undo", self._undo, self.decisions),
            post(f"{_DECISIONS}/apply", self._apply, self.decisions),
            Route("/changes", self.changes),
            post("/fact", edits.judge, self._pages.fact),
            post("/document", edits.add, self._pages.document),
            *identity.routes(),
            post("/identity", identity.decide, identity.identity),
        ]

    def queue(self, request: Request, **more: object) -> Response:
        snapshot = self._site.published.current()
        with self._lock:
            place = self._state.place(request.query_params.get("step", ""))
        rivals = self._site.listings(snapshot).rivals(place.item.fact) if place.item else []
        return self._site.render("review", snapshot, place=place, rivals=rivals, **more)

    def decisions(self, _: Request, **more: object) -> Response:
        # Asked first, so that a run that has ended is shown with its results.
        run, version = self._reasoning or (None, None)
        is_running = run is not None and not run.done()
        failure = run.exception() if run and not is_running else None
        generation, changes = run.result() if run and not is_running and not failure else (None, None)
        snapshot = self._site.published.current()
        lookup = Lookup(snapshot, Detail.COUNT)
        response = self._site.render(
            "decisions",
            snapshot,
            decisions=[(each, lookup.fact(each.triple)) for each in self._review.decisions()],
            is_running=is_running,
            failure=failure if version == self._site.version() else None,
            changes=changes if generation == snapshot.generation else None,
            **more,
        )
        if is_running:
            response.headers["refresh"] = f"1; url={_DECISIONS}"
        return response

    def changes(self, _: Request) -> Response:
        self._site.kb.export_changes(sheet := io.BytesIO(), "csv")
        return download("changes.csv", sheet.getvalue())

    def _leave(self, form: Parameters, *, accepted: bool | None) -> str:
        if not (fact := Lookup(self._site.published.current()).statement(one(form, "fact"))):
            raise KbcError("That fact is no longer among the results.")
        verdict = None if accepted is None else partial(self._edits.decide, form, fact, accepted=accepted)
        step = self._state.leave(_last_step(form), fact, verdict)
        if "overruled" in form:
            self._state.forget_the_order()
        return _queue_after(step)

    def _revisit(self, form: Parameters) -> str:
        self._state.revisit()
        return _queue_after(_last_step(form))

    def _undo(self, form: Parameters) -> str:
        self._review.undo(one(form, "decision"))
        return _DECISIONS

    def _apply(self, _: Parameters) -> str:
        if self._reasoning is None or self._reasoning[0].done():
            version = self._site.version()
            self._reasoning = in_background(self._reason), version
        return _DECISIONS

    def _reason(self) -> tuple[Path, Changes]:
        self._site.kb.reason()
        return self._site.version().generation, self._site.kb.changes()


def _last_step(form: Parameters) -> str:
    return form.get("step", [""])[0]


def _queue_after(step: str) -> str:
    return links.page(_QUEUE, step=step or None)
