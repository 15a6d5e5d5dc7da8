"""Records, each one source's use of a name, and the clusters of those that speak of one entity."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rdfkbc.link.lives import Dates, are_same, are_two_lives
from rdfkbc.link.names import Name
from rdfkbc.rdf.terms import Term

Vector = Mapping[str, float]

_ENOUGH_IN_COMMON = 2
"""Two facts in common, such as a spouse and an employer, outweigh a date that differs."""


@dataclass(eq=False)
class Record:
    key: Term
    """A referent, or what a table or a claim has called the name so far."""
    text: str
    name: Name
    iri: Term
    """What its entity is called if it has no other record, and no namesake."""
    source: tuple[str, ...] = ()
    """Its document's place in the order in which documents have a claim on an IRI."""
    is_local: bool = False
    """Whether its name means nothing outside its story."""
    sorts: frozenset[str] = frozenset()
    """Those that something speaks for."""
    is_typed: bool = False
    """Whether a fact or a legal form is among that, and not just the entity recogniser."""
    dates: Dates = field(default_factory=dict)
    gender: str = ""
    """By its pronouns and titles: `he`, `she`, or `mrs` for a woman who may go by the name of a man."""
    facts: frozenset[tuple[Term, bool, Term]] = frozenset()
    """Each with its property, whether the record is the subject, and the other side."""
    related: frozenset[Term] = frozenset()
    """The keys of the records that its facts join it to, and the IRIs that a curator has separated it from."""
    pin: Term | None = None
    """Its entity, if that is loaded or a curator has said so."""
    context: Callable[[], Vector] = dict
    """The words around it, as a unit vector."""


class Cluster:
    def __init__(self, founder: Record) -> None:
        self.iri = founder.pin
        self.members: list[Record] = []
        self.names: set[Name] = set()
        self.sorts: set[str] = set()
        self.dates: dict[str, str] = {}
        self.sources: set[tuple[str, ...]] = set()
        self._genders = Counter[str]()
        self._facts: set[tuple[Term, bool, Term]] = set()
        self._related: set[Term] = set()
        self._centroid, self._summed, self._length = Counter[str](), 0, 1.0
        self.add(founder)

    def add(self, record: Record) -> None:
        self.members.append(record)
        self.names.add(record.name)
        self.sources.add(record.source)
        self._genders[record.gender] += 1
        self._facts |= record.facts
        self._related |= record.related
        if record.is_typed:
            self.sorts = (self.sorts & record.sorts) or self.sorts or set(record.sorts)
        for event, date in record.dates.items():
            if date.startswith(self.dates.get(event, "")):
                self.dates[event] = date

    def admits(self, record: Record) -> bool:
        """Whether nothing tells the two apart."""
        names = [name for name in self.names if name.stem == record.name.stem]
        if not all(map(record.name.agrees_with, names)) or self._is_related(record, names):
            return False
        # The recogniser alone is too often wrong to part the bearers of one name, but it does know cities.
        is_typed = record.is_typed or (record.sorts == {"place"} and record.name not in names)
        if is_typed and self.sorts and self.sorts.isdisjoint(record.sorts):
            return False
        # Even dates that differ by a slip part a "he" from a "she".
        is_other_gender = not self.dates.keys().isdisjoint(record.dates) and not self.takes_pronoun(record)
        return (
            not (is_other_gender or are_two_lives(record.dates, self.dates))
            or self.shared_dates(record) > 0
            or len(self._facts & record.facts) >= _ENOUGH_IN_COMMON
        )

    def takes_pronoun(self, record: Record) -> bool:
        """Pronouns are resolved too unsurely to part the bearers of one name alone, but can choose among them."""
        lead = self._genders["she"] + self._genders["mrs"] - self._genders["he"]
        return {"he": lead <= 0, "she": lead >= 0, "mrs": lead > 0}.get(record.gender, True)

    def _is_related(self, record: Record, names: list[Name]) -> bool:
        """George Bush, the father of George W. Bush, is not he."""
        return record.name not in names and not self._related.isdisjoint((record.key, record.iri))

    def shared_dates(self, record: Record) -> int:
        dates = ((date, self.dates.get(event)) for event, date in record.dates.items())
        return sum(bool(other and are_same(date, other)) for date, other in dates)

    def similarity(self, record: Record) -> float:
        """The cosine of the record's context and the sum of the members'."""
        if self._summed < len(self.members):
            for member in self.members[self._summed :]:
                self._centroid.update(member.context())
            self._summed, self._length = len(self.members), sum(each**2 for each in self._centroid.values()) ** 0.5
        shared = (weight * self._centroid[word] for word, weight in record.context().items() if word in self._centroid)
        return sum(shared) / (self._length or 1)
