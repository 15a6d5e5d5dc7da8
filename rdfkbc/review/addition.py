"""What a curator types or selects, as a triple and the passage that states it."""

from collections.abc import Iterator, Sequence
from itertools import product

from rdfkbc.documents.document import Document, Span
from rdfkbc.documents.findings import span_of
from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import Sentence, name_of, tokens_of
from rdfkbc.extract.cache import Cache
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.names import Phrases, stem, stem_key
from rdfkbc.extract.parses import parse_version, sentences_of
from rdfkbc.extract.parsing.models import default_model
from rdfkbc.progress import silent
from rdfkbc.rdf.terms import Term, Triple, is_literal, value_of
from rdfkbc.rdf.vocabulary import KBC, NAME_PROPERTIES
from rdfkbc.results.facts import Fact
from rdfkbc.results.lookup import Lookup
from rdfkbc.review.citations import Citation, mentions_in
from rdfkbc.review.terms import TermReader
from rdfkbc.store.layout import DEFAULT_GRAPH, document_graph
from rdfkbc.store.parts import read_evidence
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables
from rdfkbc.workers import WorkerPool

Side = str | Span
"""A name, an IRI or a value; or the offsets of some words in a document."""


class Drafter:
    def __init__(self, snapshot: Snapshot, lookup: Lookup, tables: Tables) -> None:
        self._snapshot, self._tables = snapshot, tables
        self.terms = TermReader(snapshot, lookup, tables)

    def added(self, subject: Side, predicate: str, value: Side, document: str | None) -> tuple[Triple, Citation | None]:
        property_ = self.terms.property(predicate)
        if document is None:
            if not (isinstance(subject, str) and isinstance(value, str)):
                raise KbcError("Offsets need a document. Give its id, or give names.")
            return (self.terms.entity(subject), property_, self.terms.object(value, property_)), None
        source = self._source(document)
        (one, lefts), (other, rights) = source.side(subject, None), source.side(value, property_)
        if citation := source.cite(lefts, property_, rights):
            return (one, property_, other), citation
        missing = "both sides apart" if lefts and rights else repr(value if lefts else subject)
        raise KbcError(f"{document} does not name {missing}. Spell it as the text does, or leave the document out.")

    def corrected(
        self, fact: Fact, subject: str | None, predicate: str | None, value: str | None
    ) -> tuple[Triple, Citation | None]:
        """It cites the first of the fact's documents that names the new sides, or else the fact's best passage."""
        old, terms = fact.triple, self.terms
        property_ = old[1] if predicate is None else terms.property(predicate)
        if value is None and property_ != old[1] and not terms.takes(property_, old[2]):
            value = fact.object_label
        triple = (
            old[0] if subject is None else terms.entity(subject),
            property_,
            old[2] if value is None else terms.object(value, property_, like=old[2]),
        )
        best = None
        for evidence in fact.evidence:
            if evidence.document and evidence.subject and evidence.object and self._text(evidence.document):
                source = self._source(evidence.document)
                best = best or Citation.of(source.document, evidence.subject, evidence.object)
                cited = {old[0]: [evidence.subject], old[2]: [evidence.object]}
                lefts, rights = (cited.get(term) or source.places(term) for term in triple[::2])
                if citation := source.cite(lefts, property_, rights):
                    return triple, citation
        return triple, best

    def _text(self, document: str) -> str | None:
        texts = self._snapshot.match(document_graph(document), KBC.text, None, None)
        return next((value_of(text) for _, _, text in texts), None)

    def _source(self, document: str) -> "_Source":
        if not (text := self._text(document)):
            raise KbcError(f"There is no document with the id {document!r}. Give an id as `explain` shows them.")
        return _Source(self._snapshot, self._tables, self.terms, Document(document, text))


class _Source:
    """One document, to find a fact's sides in."""

    def __init__(self, snapshot: Snapshot, tables: Tables, terms: TermReader, document: Document) -> None:
        self._snapshot, self._terms, self.document = snapshot, terms, document
        generation, settings = snapshot.generation, snapshot.manifest.settings
        self._mentions = mentions_in(tables, read_evidence(generation), [document.id])[document.id]
        self._phrases = Phrases(document.text)
        model = settings.model or default_model(settings.language)
        cache = Cache(generation.with_name("cache"), parse_version(model))
        [self._sentences] = sentences_of([document], cache, model, WorkerPool(1), silent)

    def side(self, side: Side, property_: Term | None) -> tuple[Term, list[Span]]:
        """The subject, or the property's value, and where it stands. A name means what this document means by it."""
        if isinstance(side, str):
            words, spans = side, list(self._phrases.find(side))
        else:
            try:
                span = span_of(side, self.document.text)
            except ValueError as error:
                raise KbcError(f"{self.document.id}: {error}.") from error
            words, spans = name_of(self.document.text, span), [span]
        meant = [term for span in spans if span in self._mentions for term in self._meanings(span)]
        term = self._terms.object(words, property_, meant) if property_ else self._terms.entity(words, meant)
        return term, sorted({*spans, *self.places(term)}) if isinstance(side, str) else spans

    def places(self, term: Term) -> list[Span]:
        spans = {span for span, mentioned in self._mentions.items() if term in mentioned.meanings}
        return sorted(spans.union(*map(self._phrases.find, self._names(term))))

    def cite(self, lefts: Sequence[Span], property_: Term, rights: Sequence[Span]) -> Citation | None:
        """The pair in the fewest sentences, then in one with a word of the property's name, then the closest."""
        cues = set(stem_key(self._terms.label(property_)).split()) - FUNCTION_WORDS

        def rank(pair: tuple[Span, Span]) -> tuple[int, bool, int]:
            start, end = min(*pair[0], *pair[1]), max(*pair[0], *pair[1])
            sentences = [each for each in self._sentences if _touches(each, (start, end))]
            words = (word for each in sentences for word in (*each.words, *each.lemmas))
            return len(sentences), cues.isdisjoint(map(stem, words)), end - start

        pairs = (pair for pair in product(lefts, rights) if max(pair)[0] >= min(pair)[1])
        best = min(pairs, key=rank, default=None)
        return best and Citation.of(self.document, *best)

    def _meanings(self, span: Span) -> list[Term]:
        """The one that the reasoner chose comes first."""
        mention, meanings = self._mentions[span]
        graph = document_graph(self.document.id)
        first = next((o for _, _, o in self._snapshot.match(mention, KBC.corefersWith, None, graph)), mention)
        chosen = [term for _, _, term in self._snapshot.match(first, KBC.means, None, DEFAULT_GRAPH)]
        return chosen or meanings

    def _names(self, term: Term) -> Iterator[str]:
        yield self._terms.label(term)
        for predicate in () if is_literal(term) else NAME_PROPERTIES:
            yield from (value_of(name) for _, _, name in self._snapshot.match(term, predicate, None, DEFAULT_GRAPH))


def _touches(sentence: Sentence, span: Span) -> bool:
    first, stop = tokens_of(sentence, span)
    return first < stop
