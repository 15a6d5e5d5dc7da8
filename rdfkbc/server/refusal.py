"""A request that gets an error status."""

from http import HTTPStatus


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message

    @classmethod
    def of(cls, error: Exception) -> "Refusal":
        """Any other error comes from a store that cannot be read just now."""
        return error if isinstance(error, Refusal) else cls(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
