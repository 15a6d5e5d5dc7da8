"""Identity across documents: from what each document says of its referents to entities, and their former IRIs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from rdfkbc.evidence.reading import Meaning, Reading, Referent
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.clustering import Block, own_iris, spellings
from rdfkbc.link.lives import are_same
from rdfkbc.link.minting import Minter
from rdfkbc.link.names import Name, parse_name, plain_words
from rdfkbc.link.records import Record
from rdfkbc.link.referents import Referents, Statement, Use
from rdfkbc.rdf.terms import Term, Triple, is_literal, value_of

_NO_DOCUMENT = ("\U0010ffff",)
"""It sorts last, so that loading a claim changes no IRI."""


class Pin(NamedTuple):
    """A curator's word on what a referent means."""

    entity: Term
    origin: Meaning
    """What its name alone would make it."""


@dataclass
class Constraints:
    pins: dict[Term, Pin] = field(default_factory=dict)
    """By referent."""
    closed: set[Term] = field(default_factory=set)
    """The namesakes that take no other referents."""
    apart: dict[Term, set[Term]] = field(default_factory=dict)
    """By entity, those that it is not."""


class Resolution:
    def __init__(
        self,
        knowledge: Knowledge,
        minter: Minter,
        readings: Sequence[Reading],
        statements: Iterable[Statement],
        wanted: Collection[Term],
        loose_names: Mapping[Term, tuple[str, frozenset[Term]]],
        constraints: Constraints,
    ) -> None:
        """Only the `wanted` referents are sure to be resolved.

        `loose_names` are in no text, as those of claims are. Each comes with the classes that its facts imply.
        """
        self.referents: dict[Term, Referent] = {}
        """Those whose meanings have changed."""
        self.loose: dict[Term, Term] = {}
        """The entity of each loose name."""
        self.names: dict[Term, list[str]] = {}
        """Of new entities, the best first."""
        self.aliases: dict[Term, Term] = {}
        """What an entity would be called with fewer documents or less knowledge, and what it is called now."""
        self._knowledge, self._minter, self._wanted, self._constraints = knowledge, minter, wanted, constraints
        self._text = Referents(knowledge, minter, readings, statements)
        self._uses = self._text.uses

        new, known = self._blocks(parse_name(text).block for text, _ in loose_names.values())
        self._known = knowledge.names.keys() | known.keys()
        loose: dict[str, list[Record]] = defaultdict(list)
        for key, (text, classes) in loose_names.items():
            name, sorts = parse_name(text), frozenset({self._text.sorts.of(classes)} - {""})
            loose[name.block].append(Record(key, text, name, key, _NO_DOCUMENT, sorts=sorts, is_typed=bool(sorts)))
        for block in sorted(new):
            self._resolve(self._parsed([*starmap(self._record, new[block]), *loose.pop(block, ())]))
        for entity, uses in sorted(known.items()):
            self._resolve_bearers(entity, uses)
        meant = (self.referents.get(term) or self._uses[term].referent for term in wanted if term in self._uses)
        self.in_use = {*(referent.meanings[0].term for referent in meant), *self.loose.values(), *self._known}
        """The IRIs that entities have now. An alias of such an IRI does not count."""

    def _blocks(self, others: Iterable[str]) -> tuple[dict[str, list[tuple[Use, Term]]], dict[Term, list[Use]]]:
        """The uses of new entities with their IRIs, by the last word of their names, and the uses of each known entity.

        Of the blocks that have no wanted referent, only the `others` are made.
        """
        uses: dict[str, list[tuple[Use, Term]]] = defaultdict(list)
        known: dict[Term, list[Use]] = defaultdict(list)
        for term, use in self._uses.items():
            pin, name = self._constraints.pins.get(term), use.referent.name
            meanings = (pin.origin,) if pin else use.referent.meanings
            if not meanings[0].is_new and not is_literal(meanings[0].term):
                known[meanings[0].term].append(use)
            new = next((meaning.term for meaning in meanings if meaning.is_new), None)
            if new and (pin or self._is_open(name, new)):
                uses[parse_name(name).block].append((use, new))
        needed = {block for block, each in uses.items() if any(use.referent.term in self._wanted for use, _ in each)}
        return {block: uses[block] for block in needed.union(others)}, known

    def _is_open(self, text: str, meaning: Term) -> bool:
        """A common noun is the same everywhere, and another tool's IRI is its own business."""
        minter = self._minter
        return not text.islower() and (
            meaning.startswith(minter.provisional(text)[:-1]) or meaning.startswith(minter.in_full(text))
        )

    def _record(self, use: Use, provisional: Term) -> Record:
        record, pin = self._text.record(use, provisional), self._constraints.pins.get(use.referent.term)
        record.pin = pin.entity if pin else None
        record.related |= self._constraints.apart.get(record.iri, set())
        return record

    def _parsed(self, records: list[Record]) -> list[Record]:
        """A name is a person's if most of its records that have a sort say so. Its hyphens count for all of them."""
        spelled: dict[str, list[Record]] = defaultdict(list)
        for record in records:
            spelled[" ".join(plain_words(record.text))].append(record)
        parsed = []
        for alike in spelled.values():
            votes = sum(2 * ("person" in each.sorts) - bool(each.sorts) for each in alike)
            name = parse_name(max((each.text.count("-"), each.text) for each in alike)[1], votes > 0)
            parsed += [replace(each, name=name) for each in alike]
        return parsed

    def _resolve(self, records: list[Record], known: Term | None = None) -> None:
        block = Block(records, self._known.__contains__, self._constraints.closed, default=known)
        for cluster in block.clusters:
            if cluster.iri and cluster.iri not in self._known:
                self.names[cluster.iri] = spellings(cluster, self._wanted)
        # A former IRI leads to an entity that has facts, if it can.
        meanings = sorted(
            block.meanings(), key=lambda each: (each[0].key not in self._wanted, each[0].source, each[0].key)
        )
        for record, entities in meanings:
            entity = next(iter(entities))
            self.aliases.setdefault(record.iri, entity)
            if record.key not in self._uses:
                self.loose[record.key] = entity
                continue
            self._replace_meaning(self._uses[record.key].referent, entities)
            if record.key in self._wanted:
                self.aliases |= dict.fromkeys(self._other_iris(record, block), entity)

    def _other_iris(self, record: Record, block: Block) -> Iterator[Term]:
        if block.has_namesakes(record):
            yield from own_iris(record)
        use = self._uses[record.key]
        for mention in self._text.mentions(use.document, use.number) if record.name.family else ():
            yield from self._minter.with_titles(use.reading, mention)

    def _replace_meaning(self, referent: Referent, entities: Mapping[Term, float]) -> None:
        """That of the new entity, or else the only one."""
        old = next((meaning for meaning in referent.meanings if meaning.is_new), referent.meanings[0])
        if list(entities) != [old.term]:
            self.aliases.setdefault(old.term, next(iter(entities)))
            meanings = [meaning for meaning in referent.meanings if meaning != old]
            meanings += [Meaning(term, old.prior * share, term not in self._known) for term, share in entities.items()]
            self.referents[referent.term] = with_meanings(referent, meanings)

    def _resolve_bearers(self, entity: Term, uses: list[Use]) -> None:
        """A known entity takes over its names, but may have namesakes too."""
        for use in (use for use in uses if use.referent.term in self._wanted and not self._is_pinned_elsewhere(use)):
            self.aliases.setdefault(self._minter.if_unknown(use.reading, use.number), entity)
        if not any(map(self._is_pinned_elsewhere, uses)) and not any(map(self._text.is_dated, uses)):
            return
        name, seed = Name((entity,)), self._seed.get(entity, [])
        dates = {event: value_of(o) for _, p, o in seed if is_literal(o) and (event := self._text.events[p])}
        records = [Record(entity, "", name, entity, dates=dates, pin=entity)]
        for use in (use for use in uses if len(use.referent.meanings) == 1):
            record = self._record(use, self._minter.provisional(use.referent.name))
            is_doubted = not all(are_same(date, dates.get(event, date)) for event, date in record.dates.items())
            own = record.dates if not is_doubted or self._is_stranger(record, use, entity) else {}
            is_labelled = any(mention.entity == entity for mention in use.reading.document.mentions)
            pin = record.pin or (entity if is_labelled else None)
            records.append(replace(record, name=name, is_local=False, is_typed=False, dates=own, pin=pin))
        self._resolve(records, entity)

    def _is_stranger(self, record: Record, use: Use, entity: Term) -> bool:
        """A date alone against the seed is a conflict. It takes other facts too, and nothing that the seed knows."""
        named = {each.meanings[0].term for each in use.reading.referents} - {entity}
        is_tied = any(not named.isdisjoint(fact[::2]) for fact in self._seed[entity])
        return len(record.facts) + len(record.dates) > 1 and not is_tied

    def _is_pinned_elsewhere(self, use: Use) -> bool:
        pin = self._constraints.pins.get(use.referent.term)
        return bool(pin and pin.entity != pin.origin.term)

    @cached_property
    def _seed(self) -> dict[Term, list[Triple]]:
        """The facts, by either side."""
        facts = defaultdict(list)
        for fact in self._knowledge.facts:
            for side in fact[::2]:
                facts[side].append(fact)
        return facts


def with_meanings(referent: Referent, meanings: Iterable[Meaning]) -> Referent:
    """Those of one entity are added up."""
    joined: dict[Term, Meaning] = {}
    for term, prior, is_new in meanings:
        joined[term] = Meaning(term, prior + (joined[term].prior if term in joined else 0), is_new)
    return referent._replace(meanings=tuple(sorted(joined.values(), key=lambda meaning: -meaning.prior)))
