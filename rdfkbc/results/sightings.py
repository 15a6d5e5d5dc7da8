"""Where the stored documents name something: in their words, and in the mentions that extraction made of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rdfkbc.documents.document import Span
from rdfkbc.documents.pipe_tables import row_at
from rdfkbc.extract.language.names import Phrases, stem_key
from rdfkbc.extract.text import blank_out, segments
from rdfkbc.knowledge.properties import kind_of, plain_number
from rdfkbc.link.names import core_key
from rdfkbc.rdf.terms import Term, is_literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.store.documents import EVIDENCE
from rdfkbc.store.layout import Part
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables, one_of, quote


@dataclass(frozen=True)
class Side:
    """A subject or an object that a user asks about."""

    name: str
    terms: frozenset[Term]
    """What the name means in the store, or the value that it spells."""
    spellings: frozenset[str]

    def is_meant_by(self, meaning: Term) -> bool:
        """A text may be more precise about a date."""
        if not is_literal(meaning):
            return meaning in self.terms
        values = (plain_number(value_of(term)) for term in self.terms if kind_of(term) == kind_of(meaning))
        return any(f"{plain_number(value_of(meaning))}-".startswith(f"{value}-") for value in values)


class StoredMention(NamedTuple):
    span: Span
    term: Term
    meanings: tuple[Term, ...]
    label: str
    """The entity recogniser's."""


class Page:
    """One document's text and evidence."""

    def __init__(self, triples: Sequence[tuple[Term, Term, Term]]) -> None:
        self._nodes: dict[Term, dict[Term, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value in sorted(triples):
            self._nodes[subject][predicate].append(value)
        [document] = (node for node in self._nodes.values() if KBC.text in node)
        self.id, self._text = value_of(document[KBC.id][0]), value_of(document[KBC.text][0])
        self._mentions = sorted(
            StoredMention(
                (int(value_of(node[KBC.start][0])), int(value_of(node[KBC.end][0]))),
                term,
                tuple(node[KBC.means]),
                "".join(map(value_of, node[KBC.entityLabel][:1])),
            )
            for term, node in self._nodes.items()
            if KBC.means in node and KBC.start in node
        )

    def spans_of(self, side: Side) -> list[Span]:
        """Of its mentions, or else of its words."""
        spans = [mention.span for mention in self.mentions_of(side)]
        return spans or sorted(span for each in side.spellings for span in self._phrases.find(core_key(each)))

    def mentions_of(self, side: Side) -> list[StoredMention]:
        """Those that mean it or spell it, and all others of the same thing."""
        keys = {stem_key(core_key(each)) for each in side.spellings}
        meant = {
            each.meanings
            for each in self._mentions
            if any(map(side.is_meant_by, each.meanings)) or stem_key(core_key(self.words(each.span))) in keys
        }
        return [each for each in self._mentions if each.meanings in meant]

    def mention_around(self, span: Span) -> StoredMention | None:
        return next((each for each in self._mentions if each.span[0] < span[1] and span[0] < each.span[1]), None)

    def occurrences(self, subject: Side, value: Side) -> Iterator[tuple[StoredMention, StoredMention, str]]:
        """The pairs of their mentions, each with its modality if it has one."""
        lefts, rights = ({each.term: each for each in self.mentions_of(side)} for side in (subject, value))
        for node in self._nodes.values():
            left, right = (node.get(role, [""])[0] for role in (KBC.left, KBC.right))
            if left in lefts and right in rights:
                yield lefts[left], rights[right], "".join(map(short_name, node.get(KBC.modality, ()))).lower()

    def words(self, span: Span) -> str:
        return " ".join(self._text[slice(*span)].split())

    def sentences(self, *spans: Span) -> str:
        """Those that hold the spans, and not what stands between them."""
        holding = (each for each in segments(self._plain) for span in spans if each[0] < span[1] and span[0] < each[1])
        return " … ".join(map(self.words, dict.fromkeys(row_at(self._text, each[0]) or each for each in holding)))

    @cached_property
    def _plain(self) -> str:
        return blank_out(self._text)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._plain)


class Sightings:
    """It makes the view `evidence`."""

    def __init__(self, current: Snapshot, tables: Tables) -> None:
        self._tables = tables
        for part in (Part.DOCUMENTS, Part.CONTEXT):
            tables.run(f"CREATE VIEW {part} AS {read_part(current.generation, part)}")
        tables.run(f"CREATE VIEW evidence AS {EVIDENCE}")

    def pages(self, *sides: Side) -> Iterator[Page]:
        """The documents that name all the sides. SQL rules most out, by their meanings and by parts of their words."""
        likely = " INTERSECT ".join(f"({self._likely(side)})" for side in sides)
        self._tables.create("likely", likely)
        query = "SELECT list([s, p, o]) FROM evidence SEMI JOIN likely USING (g) GROUP BY g ORDER BY g"
        pages = (Page(triples) for (triples,) in self._tables.stream(query))
        return (page for page in pages if all(map(page.spans_of, sides)))

    def _likely(self, side: Side) -> str:
        meanings = [f"o IN {one_of(side.terms)}"]
        meanings += (f"starts_with(o, {quote(chr(34) + value_of(term))})" for term in side.terms if is_literal(term))
        # A stem may differ from its word in the last letter, as "city" does from "cities".
        spelled = (
            " AND ".join(f"contains(plain, {quote(word[:-1] or word)})" for word in words)
            for words in (core_key(each).split() for each in side.spellings)
            if words
        )
        texts = f"SELECT g, strip_accents(lower(o)) AS plain FROM evidence WHERE p = {quote(KBC.text)}"
        return f"""SELECT g FROM evidence WHERE p = {quote(KBC.means)} AND ({" OR ".join(meanings)})
                   UNION SELECT g FROM ({texts}) WHERE {" OR ".join(["false", *spelled])}"""
