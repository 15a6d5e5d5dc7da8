"""The work on one document, the same in this process, in a worker and on another machine."""

import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from rdfkbc.collector import uncollected
from rdfkbc.documents.document import Document, Finding, FoundClaim, FoundMention
from rdfkbc.evidence.packing import pack_reading, unpack_parses
from rdfkbc.evidence.reading import Claim, Meaning, Mention, Reading, Referent, Sentence, Source, Tag
from rdfkbc.extract.extractors.rules import RuleExtractor
from rdfkbc.extract.extractors.tables import TableExtractor
from rdfkbc.extract.extractors.trained import probability_of
from rdfkbc.extract.language.lexicon import Lexicon, unqualified
from rdfkbc.extract.language.schema import Profile, Schema
from rdfkbc.extract.locating import Locator, PairChooser, Places
from rdfkbc.extract.meanings.anaphora import resolve
from rdfkbc.extract.meanings.chains import Chain, Chains
from rdfkbc.extract.meanings.linking import Linker
from rdfkbc.extract.mentions.abbreviations import resolve_abbreviations
from rdfkbc.extract.mentions.found import Finder
from rdfkbc.extract.mentions.fuzzy_linking import FuzzyLinker
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.extract.mentions.titles import name_after_title, name_defined_term
from rdfkbc.extract.parses import parse_texts
from rdfkbc.extract.parsing.models import language_of_model
from rdfkbc.extract.patterns.pairing import Pairing, Reaches
from rdfkbc.extract.patterns.qualifying import with_qualifiers
from rdfkbc.extract.predictions import WORTH_A_LOOK
from rdfkbc.extract.protocol import Context, Extractor
from rdfkbc.extract.text import blank_out
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.names import core_key
from rdfkbc.rdf.terms import Term, digest, iri


class Task(NamedTuple):
    """A document, with its cached parses and what all extractors but the rules found in it, in the store's terms."""

    document: Document
    parses: bytes | None
    findings: list[Finding]


Job = list[Task]


class Annotator:
    @uncollected()
    def __init__(self, knowledge: Knowledge, base: str, pipeline: Path, models: Collection[Term] = ()) -> None:
        """`models` are the extractors that score all that they see, so that a low score or silence speaks against."""
        self._knowledge, self._pipeline, self._models = knowledge, pipeline, models
        self._schema = Schema(knowledge)
        self._lexicon = Lexicon(knowledge, self._schema)
        self._rules: Extractor[Spot] = RuleExtractor(
            knowledge, self._schema, self._lexicon, language_of_model(pipeline)
        )
        self._tables: Extractor[FoundClaim] = TableExtractor(knowledge, self._schema, self._lexicon)
        self._linker = Linker(knowledge, self._schema, base)
        self._finder = Finder(knowledge, self._schema, self._lexicon, FuzzyLinker(knowledge, self._linker.neighbours))
        self._reaches = Reaches(self._schema)

    @uncollected()
    def run(self, job: Job) -> list[tuple[bytes, bytes]]:
        """The packed parses and reading of each document."""
        unparsed = [task.document.text for task in job if task.parses is None]
        parsed, results = iter(parse_texts(self._pipeline, unparsed)), []
        for document, cached, findings in job:
            parses = cached or next(parsed)
            results.append((parses, pack_reading(self._read(document, tuple(unpack_parses(parses)), findings))))
        return results

    def _read(self, document: Document, sentences: Sequence[Sentence], findings: Sequence[Finding]) -> Reading:
        text = blank_out(document.text)
        tagged = [each for each in findings if isinstance(each, FoundMention)]
        claimed = [each for each in findings if isinstance(each, FoundClaim)]
        context = Context(self._knowledge, lambda _: sentences)
        claimed += self._tables.extract(document, context)
        spots = self._spots(document, text, context, tagged)
        locator = Locator(self._knowledge, self._lexicon, text, sentences, spots)
        # A model's sides are among its mentions.
        places = [Places.of_spans(each) if each.extractor in self._models else locator.place(each) for each in claimed]
        mentions, referents, profiles = self._link(document, sentences, spots)

        chooser = PairChooser(self._knowledge, sentences, mentions)
        pairs = list(zip(claimed, map(chooser.choose, claimed, places), strict=True))
        occurrences = Pairing(self._reaches, sentences, mentions, profiles).occurrences(
            (pair for claim, pair in pairs if pair and self._needs_occurrence(claim)), _titled(document, referents)
        )
        rows = {(mentions[each.left].span, mentions[each.right].span): row for row, each in enumerate(occurrences)}
        # An extractor that repeats itself counts once, at its surest.
        claims = {
            (rows[pair], claim.predicate, claim.extractor): claim.confidence
            for claim, pair in sorted(pairs, key=lambda each: each[0].confidence or 0)
            if pair in rows
        }
        unlocated = {claim for claim, pair in pairs if pair not in rows and claim.extractor not in self._models}
        reading = Reading(
            document,
            tuple(sentences),
            tuple(mentions),
            tuple(referents),
            tuple(occurrences),
            tuple(Claim(*key, claims[key]) for key in sorted(claims)),
            tuple(Tag(each.span, each.class_, each.extractor, each.probability) for each in tagged),
            tuple(sorted(claim_term(document, claim) for claim in unlocated)),
        )
        return with_qualifiers(reading, text)

    def _spots(
        self, document: Document, text: str, context: Context, tagged: Sequence[FoundMention]
    ) -> list[list[Spot]]:
        """By sentence."""
        sentences = context.parse(document)
        spots: list[list[Spot]] = [[] for _ in sentences]
        for spot in self._rules.extract(document, context):
            spots[spot.sentence].append(spot)
        if by_models := [mention for mention in tagged if mention.extractor in self._models]:
            self._finder.add(text, sentences, spots, by_models)
            self._finder.doubt_the_rest(spots)
        if by_others := [mention for mention in tagged if mention.extractor not in self._models]:
            self._finder.add(text, sentences, spots, by_others, Source.MODEL)
        resolve_abbreviations(text, sentences, spots, self._lexicon)
        if document.title:
            name_defined_term(document.title, sentences, spots, self._lexicon)
            name_after_title(blank_out(document.title), sentences, spots, self._lexicon)
        return spots

    def _needs_occurrence(self, claim: FoundClaim) -> bool:
        return claim.extractor not in self._models or (claim.confidence or 0) > probability_of(WORTH_A_LOOK)

    def _link(
        self, document: Document, sentences: Sequence[Sentence], spots: list[list[Spot]]
    ) -> tuple[list[Mention], list[Referent], list[Profile]]:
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
        return mentions, referents, list(map(self._profile, chains, meanings))

    def _profile(self, chain: Chain, meanings: tuple[Meaning, ...]) -> Profile:
        first = chain.spots[0]
        if first.value:
            return Profile(first.label.lower())
        if first.source == Source.PHRASE and meanings[0].is_new and not chain.class_:
            return Profile("phrase")
        return Profile("name", self._linker.types_of_meanings(chain, meanings), chain.sort)


def _titled(document: Document, referents: Sequence[Referent]) -> int | None:
    """The referent that the title names."""
    title = core_key(unqualified(document.title or ""))
    return (
        next((index for index, each in enumerate(referents) if core_key(each.name) == title), None) if title else None
    )


def claim_term(document: Document, claim: FoundClaim) -> Term:
    """What `Reading.unlocated` calls it."""
    return iri(f"urn:rdfkbc:claim:{digest(ascii((document.id, *claim)))}")
