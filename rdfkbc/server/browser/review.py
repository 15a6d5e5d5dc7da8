"""The pages that record a curator's decisions. Only `serve --review` has them."""

import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from rdfkbc.errors import KbcError
from rdfkbc.results.facts import Fact
from rdfkbc.server.browser.review_state import ReviewState
from rdfkbc.server.browser.site import Site, in_background
from rdfkbc.server.forms import Parameters, one, parameters
from rdfkbc.server.refusal import Refusal

_QUEUE, _DECISIONS = "/review", "/decisions"


class ReviewPages:
    def __init__(self, site: Site) -> None:
        self._site, self._review, self._state = site, site.kb.review, ReviewState(site.kb.review)
        self._reasoning: Future[object] | None = None
        self._lock = threading.Lock()

    def routes(self) -> list[Route]:
        review, state = self._review, self._state
        actions: dict[str, Callable[[Parameters], object]] = {
            f"{_QUEUE}/accept": lambda form: state.decide(one(form, "fact"), review.accept),
            f"{_QUEUE}/reject": lambda form: state.decide(one(form, "fact"), review.reject),
            f"{_QUEUE}/skip": lambda form: state.skip(one(form, "fact")),
            f"{_QUEUE}/undo": lambda form: state.undo(one(form, "fact")),
            f"{_QUEUE}/revisit": lambda _: state.revisit(),
            f"{_DECISIONS}/accept": lambda form: review.accept(self._fact(form)),
            f"{_DECISIONS}/reject": lambda form: review.reject(self._fact(form)),
            f"{_DECISIONS}/merge": lambda form: review.merge(one(form, "entity"), one(form, "other")),
            f"{_DECISIONS}/separate": lambda form: review.separate(one(form, "entity"), one(form, "other")),
            f"{_DECISIONS}/split": lambda form: review.split(one(form, "entity"), _documents(form)),
            f"{_DECISIONS}/undo": lambda form: review.undo(one(form, "decision")),
            f"{_DECISIONS}/apply": lambda _: self._apply(),
        }
        posts = (Route(path, self._performing(action), methods=["POST"]) for path, action in actions.items())
        return [Route(_QUEUE, self.queue), Route(_DECISIONS, self.decisions), *posts]

    def queue(self, _: Request) -> Response:
        snapshot = self._site.published.current()
        with self._lock:
            place = self._state.place(snapshot.generation)
        rivals = self._site.listings(snapshot).rivals(place.item.fact) if place.item else []
        return self._site.render("review", snapshot, place=place, rivals=rivals)

    def decisions(self, _: Request) -> Response:
        # Asked first, so that a run that has ended is shown with its results.
        run = self._reasoning
        is_running = run is not None and not run.done()
        failure = run.exception() if run and not is_running else None
        values = {"decisions": self._review.decisions(), "is_running": is_running, "failure": failure}
        response = self._site.render("decisions", self._site.published.current(), **values)
        if is_running:
            response.headers["refresh"] = "1"
        return response

    def _fact(self, form: Parameters) -> Fact:
        return self._site.listings(self._site.published.current()).fact(one(form, "s"), one(form, "p"), one(form, "o"))

    def _apply(self) -> None:
        if self._reasoning is None or self._reasoning.done():
            self._reasoning = in_background(self._site.kb.reason)

    def _performing(self, action: Callable[[Parameters], object]) -> Callable[[Request], Awaitable[Response]]:
        def perform(form: Parameters) -> None:
            with self._lock:
                action(form)

        async def respond(request: Request) -> Response:
            # Browsers name the origin of each form, and `Access` has refused every other one.
            if "origin" not in request.headers:
                raise Refusal(HTTPStatus.FORBIDDEN, "Decisions come from these pages, or from `rdfkbc review`.")
            try:
                await run_in_threadpool(perform, await parameters(request))
            except KbcError as error:
                raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
            return RedirectResponse(request.url.path.rpartition("/")[0], HTTPStatus.SEE_OTHER)

        return respond


def _documents(form: Parameters) -> list[str]:
    if "document" not in form:
        raise KbcError("Tick the documents that speak of the namesake.")
    return form["document"]
