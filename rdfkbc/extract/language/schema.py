"""What the ontology leaves possible: which sorts of things there are, and which pairs a property could join."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from rdfkbc.knowledge import Knowledge
from rdfkbc.link.sorts import Sorts
from rdfkbc.rdf.terms import Term

SORT_LABELS = {"person": "PERSON", "organisation": "ORG", "place": "GPE"}

_ENOUGH_EXAMPLES = 20
_RARELY = 0.03


class Profile(NamedTuple):
    """All that pairing needs to know about a referent."""

    kind: str
    """"date", "number", "phrase" for an unknown common noun, or "name"."""
    types: frozenset[frozenset[Term]] = frozenset()
    """The classes of each meaning."""
    sort: str = ""
    """What the text makes it seem. That is too often wrong to rule out any but the vaguest pairs."""


class _Slot(NamedTuple):
    """One side of a property."""

    kinds: frozenset[str]
    classes: frozenset[Term]


class Schema:
    def __init__(self, knowledge: Knowledge) -> None:
        self._classes = knowledge.classes
        self.sort_of = Sorts(knowledge).of
        self._is_proper = cache(self._has_proper_names)
        self._joins: dict[tuple[Profile, Profile], bool] = {}
        self._slots = self._find_slots(knowledge)
        self._topics = [
            (subjects.classes, objects.classes)
            for subjects, objects in self._slots
            if all(slot.classes and not self.sort_of(slot.classes) for slot in (subjects, objects))
        ]
        self._topic_joins: dict[tuple[Profile, Profile], bool] = {}
        self.kinds = frozenset(kind for pair in self._slots for slot in pair for kind in slot.kinds)
        """Those that some property can take. Mentions of the others are not looked for."""
        sides = (slot for pair in self._slots for slot in pair if "name" in slot.kinds)
        self.has_things = any(not self._is_proper(slot.classes) for slot in sides)
        """Whether some property may be about more than people, organisations and places."""

    def _has_proper_names(self, classes: frozenset[Term]) -> bool:
        """Whether the members are people, organisations or places: of one sort, or an "agent" of two or three."""
        if self.sort_of(classes) or not classes:
            return bool(classes)
        below = {self.sort_of(above) for above in self._classes.superclasses.values() if classes < above}
        return len(below) > 1 and "" not in below

    def could_join(self, left: Profile, right: Profile) -> bool:
        if (left, right) not in self._joins:
            is_vague = "phrase" in (left.kind, right.kind)
            self._joins[left, right] = any(
                self._fits(left, subjects, is_vague) and self._fits(right, objects, is_vague)
                for subjects, objects in self._slots
            )
        return self._joins[left, right]

    def joins_topics(self, left: Profile, right: Profile) -> bool:
        """Whether both are known to be of a property's classes, and these are not people, organisations or places.

        Texts carry those from sentence to sentence with pronouns. Of a drug or a disease they just go on talking.
        """
        if (left, right) not in self._topic_joins:
            self._topic_joins[left, right] = any(
                any(map(subjects.issubset, left.types)) and any(map(objects.issubset, right.types))
                for subjects, objects in self._topics
            )
        return self._topic_joins[left, right]

    def is_topic(self, profile: Profile) -> bool:
        """Whether it can be one side of such a pair."""
        return any(classes <= types for types in profile.types for pair in self._topics for classes in pair)

    def _fits(self, profile: Profile, slot: _Slot, by_sort: bool) -> bool:
        if by_sort and profile.sort and self.sort_of(slot.classes) not in ("", profile.sort):
            return False
        return profile.kind in slot.kinds and (
            not profile.types or any(self._classes.compatible(types, slot.classes) for types in profile.types)
        )

    def _find_slots(self, knowledge: Knowledge) -> list[tuple[_Slot, _Slot]]:
        if not knowledge.properties:  # the rules may still speak of patterns
            return [(_Slot(frozenset({"name"}), frozenset()), _Slot(frozenset({"name", "date"}), frozenset()))]
        named: Counter[tuple[Term, int]] = Counter()
        common: Counter[tuple[Term, int]] = Counter()
        for subject, predicate, object_ in knowledge.facts:
            for side, entity in enumerate((subject, object_)):
                if names := knowledge.names.get(entity):
                    named[predicate, side] += 1
                    common[predicate, side] += names[0].islower()

        def entity_kinds(place: tuple[Term, int], classes: frozenset[Term]) -> Iterable[str]:
            is_proper = named[place] >= _ENOUGH_EXAMPLES and common[place] < _RARELY * named[place]
            return ["name"] if is_proper or self._is_proper(classes) else ["name", "phrase"]

        slots: dict[tuple[_Slot, _Slot], None] = {}
        for term, property_ in knowledge.properties.items():
            values = {"date": ["date"], "number": ["date", "number"], "any": ["date", "number"]}.get(property_.kind, [])
            if property_.kind not in ("date", "number"):
                values += entity_kinds((term, 1), property_.ranges)
            subjects = _Slot(frozenset(entity_kinds((term, 0), property_.domains)), property_.domains)
            objects = _Slot(frozenset(values), property_.ranges)
            if named[term, 0] < _ENOUGH_EXAMPLES:
                slots[subjects, objects] = None
            else:  # with so many names to go by, two unknown common nouns are not worth a look
                slots[subjects, objects._replace(kinds=objects.kinds - {"phrase"})] = None
                slots[subjects._replace(kinds=frozenset({"name"})), objects] = None
        return list(slots)
