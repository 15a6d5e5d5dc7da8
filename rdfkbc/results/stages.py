"""Where a fact can drop out before it is proposed."""

from dataclasses import dataclass
from enum import StrEnum

from rdfkbc.results.facts import Fact


class Stage(StrEnum):
    """From the least far to the furthest."""

    NO_PROPERTY = "no property"
    NO_MENTION = "no mention"
    NO_PAIR = "no pair"
    WRONG_TYPE = "wrong type"
    LOW_SCORE = "low score"


@dataclass(frozen=True)
class Trace:
    stage: Stage
    cause: str
    document: str | None = None
    """The one in which it got furthest."""
    quote: str | None = None
    facts: tuple[Fact, ...] = ()
    """Where it was proposed after all, under other names for its sides."""
