"""Forms that change something. One that fails comes back on its own page, filled in and with the cause."""

import threading
from collections.abc import Callable
from http import HTTPStatus
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from rdfkbc.errors import KbcError
from rdfkbc.server.browser.conflicts import ConflictWarning
from rdfkbc.server.forms import Parameters, parameters
from rdfkbc.server.refusal import Refusal

Action = Callable[[Parameters], str]
"""Returns the address to go on to."""


class Problem(NamedTuple):
    error: KbcError
    path: str
    form: Parameters

    @property
    def is_conflict(self) -> bool:
        return isinstance(self.error, ConflictWarning)


def posting(path: str, action: Action, page: Callable[..., Response], lock: threading.Lock) -> Route:
    """`page` takes the request, whose address has the parameters of the form's page, and the `problem`."""

    def perform(request: Request, form: Parameters) -> Response:
        try:
            with lock:
                return RedirectResponse(action(form), HTTPStatus.SEE_OTHER)
        except KbcError as error:
            posted = {name: values for name, values in form.items() if name not in request.query_params}
            response = page(request, problem=Problem(error, f"{path}?{request.url.query}", posted))
            response.status_code = HTTPStatus.CONFLICT
            return response

    async def respond(request: Request) -> Response:
        # Browsers name the origin of each form, and `Access` has refused every other one.
        if "origin" not in request.headers:
            raise Refusal(HTTPStatus.FORBIDDEN, "Decisions come from these pages, or from `rdfkbc review`.")
        return await run_in_threadpool(perform, request, await parameters(request))

    return Route(path, respond, methods=["POST"])
