"""A mention while it is being found, before it has a referent."""

from dataclasses import dataclass, field

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Mention, Source
from rdfkbc.extract.language.lexicon import Matches
from rdfkbc.rdf.terms import Term


@dataclass(slots=True, eq=False)
class Spot:
    span: Span
    sentence: int
    first: int
    stop: int
    head: int
    name: str
    """What the words stand for: mostly themselves, but "France" for "French", and an abbreviation's long form."""
    source: Source
    label: str = ""
    matches: Matches = field(default_factory=dict)
    value: Term | None = None
    fuzzy_matches: dict[Term, float] = field(default_factory=dict)
    """Where no name matches: the entities with near names, each with its probability. The rest is a new entity's."""
    class_: Term | None = None
    """What a trained model takes it for."""
    belief: float = 1.0

    @property
    def entity(self) -> Term | None:
        """Its best match, or its best fuzzy one unless a new entity is likelier."""
        unknown = 1 - sum(self.fuzzy_matches.values())
        scores = self.matches or {entity: share for entity, share in self.fuzzy_matches.items() if share > unknown}
        return max(filter(None, scores), key=lambda entity: (scores[entity], entity), default=None)

    @property
    def is_common(self) -> bool:
        """Whether it is a common noun and no proper name."""
        return self.source == Source.PHRASE or (self.name.islower() and self.source != Source.ANAPHOR)

    def as_mention(self, referent: int) -> Mention:
        place = self.span, self.sentence, self.first, self.stop, self.head
        return Mention(*place, self.label, self.source, referent, self.belief)

    def contains(self, other: "Spot") -> bool:
        return self.span != other.span and self.span[0] <= other.span[0] and other.span[1] <= self.span[1]

    def overlaps(self, other: "Spot") -> bool:
        return self.span[0] < other.span[1] and other.span[0] < self.span[1]
