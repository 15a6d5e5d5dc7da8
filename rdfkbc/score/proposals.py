"""What scoring gives the reasoner. It accepts nothing itself."""

from dataclasses import dataclass, field

from rdfkbc.documents.document import Span
from rdfkbc.rdf.terms import Term, Triple


@dataclass(frozen=True, slots=True)
class Passage:
    """Where an occurrence stands in its document."""

    document: str
    subject: Span
    object: Span
    quote: Span


@dataclass(frozen=True, slots=True)
class Reviewed:
    """A fact that a curator decided on, with the occurrences that were its evidence."""

    fact: Triple
    holds: bool
    occurrences: tuple[Term, ...]


@dataclass
class Proposals:
    certain: list[Triple] = field(default_factory=list)
    """Occurrences, unambiguous meanings, and whatever else the rules' bodies read."""

    weighted: dict[Triple, float] = field(default_factory=dict)
    """Candidates with their log-odds: `kbc:states`, `kbc:isPatternFor`, rival `kbc:means`."""

    thresholds: dict[Term, float] = field(default_factory=dict)
    """By property, the confidence above which a fact with `kbc:states` candidates is accepted."""

    passages: dict[Term, Passage] = field(default_factory=dict)
    """By occurrence."""

    attributions: dict[Term, set[Term]] = field(default_factory=dict)
    """By occurrence, the trained models that had a say in its statements."""

    new_names: dict[Term, str] = field(default_factory=dict)
    """The name of each entity that the knowledge base does not know yet."""

    mention_names: dict[Term, str] = field(default_factory=dict)
    """What explanations call each ambiguous mention."""

    labelled: dict[Triple, bool] = field(default_factory=dict)
    """Facts that labelled documents affirm or rule out, for learning the weights of users' rules."""

    records: list[Triple] = field(default_factory=list)
    """What was learned, for users to query. The reasoner does not read it."""

    notes: list[str] = field(default_factory=list)
    """Sentences for the summary, such as that there was nothing to calibrate on."""
