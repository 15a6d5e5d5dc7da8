"""Splits and separations, as referents that mean what the curator says and as constraints on the other ones."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile

from rdfkbc.evidence.reading import Meaning, Reading, Referent, Source
from rdfkbc.link.minting import Minter
from rdfkbc.link.resolution import Constraints, Pin, with_meanings
from rdfkbc.rdf.terms import Term, digest, iri
from rdfkbc.review.decision import Decision


class Splits:
    def __init__(self, decisions: Sequence[Decision], merged: Callable[[Term], Term], minter: Minter) -> None:
        self._merged, self._minter = merged, minter
        splits = [decision for decision in decisions if decision.namesake]
        self._moves: dict[str, list[Decision]] = defaultdict(list)
        self._stays: dict[str, list[Decision]] = defaultdict(list)
        origins = {split.namesake: split.triple[0] for split in splits}
        for split in sorted(splits, key=lambda split: _depth(split.triple[0], origins)):
            self._moves[split.place[0]].append(split)
            for document in split.kept:
                self._stays[document].append(split)
        # Where a split does not say which documents stay, a new one cannot be told from them.
        closed = {split.namesake for split in splits} - {split.namesake for split in splits if split.kept}
        self.constraints = Constraints(closed=set(filter(None, closed)))
        for one, _, other in (decision.triple for decision in decisions if decision.kind == "separate"):
            self.constraints.apart.setdefault(one, set()).add(other)
            self.constraints.apart.setdefault(other, set()).add(one)

    def parted(self, reading: Reading) -> Reading:
        """It also adds to the constraints."""
        pins, id_ = self.constraints.pins, reading.document.id
        if self.constraints.apart:
            separated = (self._separated(reading, index) for index in range(len(reading.referents)))
            reading = replace(reading, referents=tuple(separated))
        for split in self._moves.get(id_, ()):
            for index in self._bearers(reading, split):
                reading = self._moved(reading, index, split)
        for split in self._stays.get(id_, ()):
            for referent in (reading.referents[index] for index in self._bearers(reading, split)):
                if len(referent.meanings) == 1:
                    [meaning] = referent.meanings
                    has_taken_over = not meaning.is_new and meaning.term not in split.meanings
                    pins.setdefault(referent.term, Pin(meaning.term if has_taken_over else split.triple[0], meaning))
        return reading

    def _separated(self, reading: Reading, index: int) -> Referent:
        """A loaded entity does not take over a new one from which a curator has separated it."""
        referent, apart = reading.referents[index], self.constraints.apart
        if all(meaning.is_new or meaning.term not in apart for meaning in referent.meanings):
            return referent
        own = self._minter.if_unknown(reading, index)
        meanings = (
            Meaning(own, each.prior, True) if each.term in apart.get(own, ()) else each for each in referent.meanings
        )
        return with_meanings(referent, meanings)

    def _bearers(self, reading: Reading, split: Decision) -> list[int]:
        """The referents that stand for the split entity, whatever it has been called since."""
        entity = self._merged(split.triple[0])
        terms = {entity, *map(self._merged, split.meanings)}

        def is_bearer(index: int, referent: Referent) -> bool:
            if pin := self.constraints.pins.get(referent.term):
                return self._merged(pin.entity) == entity
            meanings = (self._merged(meaning.term) for meaning in referent.meanings)
            is_known = not referent.meanings[0].is_new
            return not terms.isdisjoint(meanings) or (is_known and self._minter.if_unknown(reading, index) in terms)

        return [index for index, referent in enumerate(reading.referents) if is_bearer(index, referent)]

    def _moved(self, reading: Reading, index: int, split: Decision) -> Reading:
        assert split.namesake
        referents, pins, start = list(reading.referents), self.constraints.pins, split.place[1]
        old = referents[index]
        namesake = old._replace(meanings=(Meaning(split.namesake, 1.0, is_new=True),))
        own = [(each.span[0], each.source == Source.ANAPHOR) for each in reading.mentions if each.referent == index]
        if start is None:
            referents[index] = namesake
        elif moving := with_anaphors(own, start):
            namesake = namesake._replace(term=iri(f"urn:rdfkbc:referent:{digest(old.term, str(start))}"))
            mentions = (
                each._replace(referent=len(referents)) if each.referent == index and each.span[0] in moving else each
                for each in reading.mentions
            )
            reading = replace(reading, mentions=tuple(mentions))
            referents.append(namesake)
        else:
            return reading
        pins[namesake.term] = Pin(split.namesake, pins[old.term].origin if old.term in pins else old.meanings[0])
        return replace(reading, referents=tuple(referents))


def with_anaphors(mentions: Iterable[tuple[int, bool]], start: int) -> list[int]:
    """Of mentions, each with whether it is an anaphor: the one that starts there, and the anaphors right after it."""
    rest = list(dropwhile(lambda mention: mention[0] != start, mentions))
    return [offset for offset, _ in takewhile(lambda mention: mention[0] == start or mention[1], rest)]


def _depth(entity: Term, origins: dict[Term | None, Term]) -> int:
    """How many splits lead to it. A namesake may have been split in its turn."""
    seen = set()
    while entity in origins and entity not in seen:
        seen.add(entity)
        entity = origins[entity]
    return len(seen)
