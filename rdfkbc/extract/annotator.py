"""The work on one document, the same in this process, in a worker and on another machine."""

import math
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rdfkbc.collector import uncollected
from rdfkbc.documents.document import Document, Span
from rdfkbc.evidence.reading import Claim, Meaning, Mention, Reading, Referent, Sentence, Source, Tag
from rdfkbc.extract.cache import pack_reading, unpack_parses, unpack_predictions
from rdfkbc.extract.language.lexicon import Lexicon
from rdfkbc.extract.language.schema import Profile, Schema
from rdfkbc.extract.meanings.anaphora import resolve
from rdfkbc.extract.meanings.chains import Chain, Chains
from rdfkbc.extract.meanings.linking import Linker
from rdfkbc.extract.mentions.abbreviations import resolve_abbreviations
from rdfkbc.extract.mentions.found import Finder
from rdfkbc.extract.mentions.fuzzy_linking import FuzzyLinker
from rdfkbc.extract.mentions.spotting import Spotter
from rdfkbc.extract.parses import parse_texts
from rdfkbc.extract.parsing.models import language_of_model
from rdfkbc.extract.patterns.pairing import Pairing, Reaches
from rdfkbc.extract.predictions import WORTH_A_LOOK, Predictions
from rdfkbc.extract.text import blank_out
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term, digest, iri

_NEIGHBOURS = 12


class Task(NamedTuple):
    """A document, with what the cache holds of it."""

    document: Document
    parses: bytes | None
    predictions: dict[Term, bytes]


Job = list[Task]


class Annotator:
    @uncollected()
    def __init__(self, knowledge: Knowledge, base: str, pipeline: Path) -> None:
        self._schema = Schema(knowledge)
        self._lexicon = Lexicon(knowledge, self._schema)
        self._spotter = Spotter(knowledge, self._schema, self._lexicon, language_of_model(pipeline))
        self._linker = Linker(knowledge, self._schema, base)
        self._finder = Finder(knowledge, self._schema, self._lexicon, FuzzyLinker(knowledge, self._linker.neighbours))
        self._reaches = Reaches(self._schema)
        self._pipeline = pipeline

    @uncollected()
    def run(self, job: Job) -> list[tuple[bytes, bytes]]:
        """The packed parses and reading of each document."""
        unparsed = [task.document.text for task in job if task.parses is None]
        parsed, results = iter(parse_texts(self._pipeline, unparsed)), []
        for document, cached, packed_predictions in job:
            parses = cached or next(parsed)
            predictions = {model: unpack_predictions(found) for model, found in packed_predictions.items()}
            reading = self._read(document, blank_out(document.text), unpack_parses(parses), predictions)
            results.append((parses, pack_reading(reading)))
        return results

    def _read(
        self, document: Document, text: str, sentences: Sequence[Sentence], predictions: Mapping[Term, Predictions]
    ) -> Reading:
        spots = list(self._spotter.spot(text, sentences))
        if found := [mention for each in predictions.values() for mention in each.mentions]:
            self._finder.add(text, sentences, spots, found)
        resolve_abbreviations(text, sentences, spots, self._lexicon)
        grouping = Chains(sentences, self._linker.sort_of, document.title)
        resolve(sentences, spots, grouping)
        chains = sorted(grouping.finish(), key=lambda chain: min(spot.span for spot in chain.spots))
        meanings = self._linker.link(chains, sentences)
        mentions = sorted(
            (spot.as_mention(index) for index, chain in enumerate(chains) for spot in chain.spots),
            key=lambda mention: mention.span,
        )
        referents = [
            Referent(
                iri(f"urn:rdfkbc:referent:{digest(document.id, str(chain.spots[0].span))}"),
                unicodedata.normalize("NFC", chain.spots[0].name),
                chain.label,
                meant,
            )
            for chain, meant in zip(chains, meanings, strict=True)
        ]
        profiles = list(map(self._profile, chains, meanings))
        predictions = {model: _aligned(found, mentions) for model, found in predictions.items()}
        occurrences = Pairing(self._reaches, sentences, mentions, profiles).occurrences(
            pair[:2] for each in predictions.values() for pair in each.pairs if pair.odds > WORTH_A_LOOK
        )
        rows = {(mentions[each.left].span, mentions[each.right].span): row for row, each in enumerate(occurrences)}
        claims = [
            Claim(rows[pair[:2]], pair.property, model, round(1 / (1 + math.exp(-pair.odds)), 4))
            for model, each in predictions.items()
            for pair in each.pairs
            if pair[:2] in rows
        ]
        tags = [
            Tag(mention.span, mention.class_, model, mention.probability)
            for model, each in predictions.items()
            for mention in each.mentions
        ]
        parts = sentences, mentions, referents, occurrences, claims, tags
        return Reading(document, *map(tuple, parts))  # type: ignore[arg-type]

    def _profile(self, chain: Chain, meanings: tuple[Meaning, ...]) -> Profile:
        first = chain.spots[0]
        if first.value:
            return Profile(first.label.lower())
        if first.source == Source.PHRASE and meanings[0].is_new and not chain.class_:
            return Profile("phrase")
        return Profile("name", self._linker.types_of_meanings(chain, meanings), chain.sort)


def _aligned(found: Predictions, mentions: Sequence[Mention]) -> Predictions:
    """A side of a pair that did not become a mention, such as a part of a date, moves to the one that holds it."""
    spans = [mention.span for mention in mentions]

    def moved(span: Span) -> Span:
        place = bisect_left(spans, (span[1], 0))
        near = (other for other in spans[max(0, place - _NEIGHBOURS) : place] if span[0] < other[1])
        return min(near, key=lambda other: abs(other[0] - span[0]) + abs(other[1] - span[1]), default=span)

    pairs = [pair._replace(subject=moved(pair.subject), object=moved(pair.object)) for pair in found.pairs]
    return found._replace(pairs=pairs)
