"""The IRIs of new entities. Each is made of the entity's name, so it needs no register and no history."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from rdfkbc.evidence.reading import Mention, Reading
from rdfkbc.link.names import core_key, parse_name
from rdfkbc.link.sorts import LABEL_SORTS
from rdfkbc.rdf.terms import Term, digest, iri
from rdfkbc.store.manifest import Manifest


class Minter(NamedTuple):
    base: str
    scheme: int = 2
    """Stores made before 0.3.0 have scheme 1, which leaves legal forms out and spells tables' names in its own way."""

    @classmethod
    def of(cls, manifest: Manifest) -> "Minter":
        return cls(manifest.settings.base, manifest.iri_scheme)

    def provisional(self, text: str, story: Sequence[str] = ()) -> Term:
        """What one document calls a name, before identity is resolved. Each `story` has its own "Richardson"."""
        words = core_key(text).split() or [digest(text)[:8]]
        return self._spelled([*words, digest(*story)[:6]] if story else words)

    def entity(self, text: str, provisional: Term | None = None) -> Term:
        """The IRI of a name's first bearer. It has the legal form, so that Delta Inc. never displaces Delta Ltd."""
        if self.scheme > 1 and parse_name(text).legal_form:
            return self.in_full(text)
        return provisional or self.provisional(text)

    def if_unknown(self, reading: Reading, referent: int) -> Term:
        """What a referent that is linked to a known entity would be called without it."""
        _, text, label, _ = reading.referents[referent]
        if " " in core_key(text) or LABEL_SORTS.get(label) != "person":
            return self.entity(text)
        first = next(mention for mention in reading.mentions if mention.referent == referent)
        return self.entity(text, self.provisional(text, reading.sentences[first.sentence].words))

    def with_titles(self, reading: Reading, mention: Mention) -> Iterator[Term]:
        """What scheme 1 may have called the mention, when it took "Rep." for a part of the name."""
        for first in reversed(range(mention.first if self.scheme == 1 else 0)):
            text = reading.document.text[reading.sentences[mention.sentence].starts[first] : mention.span[1]]
            if not text[0].isupper() and text[0] != ".":
                return
            if parse_name(text, True).has_title:
                yield self.provisional(text)

    def in_table(self, text: str) -> Term:
        return self.entity(text) if self.scheme > 1 else iri(f"{self.base}entity/{quote(text.replace(' ', '_'))}")

    def in_full(self, text: str) -> Term:
        """For a name whose provisional IRI is another thing's."""
        if (name := parse_name(text)).legal_form:
            return self._spelled([*name.stem, *name.legal_form])
        return namesake(self.provisional(text), digest(text)[:6])

    def _spelled(self, words: Sequence[str]) -> Term:
        return iri(self.base + "_".join(words).replace("#", "%23"))


def namesake(entity: Term, qualifier: str) -> Term:
    """No name gives an IRI with a hyphen, so this is no other name's."""
    return f"{entity[:-1]}-{qualifier}>"
