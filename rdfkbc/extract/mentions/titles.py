"""The names of a titled document's topic, which its text only shortens, points at, or spells as a common noun."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rdfkbc.evidence.reading import Sentence, Source, head_of
from rdfkbc.extract.language.english import NAME_LINKS, NAME_PARTICLES, ROLES
from rdfkbc.extract.language.lexicon import Lexicon, unqualified
from rdfkbc.extract.language.tree import SUBJECTS
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.link.names import core_key

_LONGEST_PERSON, _LONGEST_TERM = 3, 12
_PRONOUNS = ("he", "she", "it")


def name_after_title(title: str, sentences: Sequence[Sentence], spots: list[list[Spot]], lexicon: Lexicon) -> None:
    """Under "Ada Quill joins Acme", Quill is Ada Quill. Under "Ada Quill", so is the opening "She"."""
    title = unqualified(title)
    names = [spot for each in spots for spot in each if spot.value is None and not spot.is_common]
    keys = {core_key(spot.name) for spot in names}
    nouns = {word for sentence in sentences for word in sentence.words if word.islower()}
    for name in _names_in(title):
        *given, last = words = core_key(name).split() or [""]
        if not given or len(words) > _LONGEST_PERSON or not nouns.isdisjoint(words) or not keys.isdisjoint(given):
            continue
        short = next((spot for spot in names if core_key(spot.name) == last), None)
        if short and short.label == "PERSON" and not any(key.endswith(f" {last}") for key in keys):
            short.name, short.matches = name, lexicon.look_up(name)
    is_name = all(not word.islower() or word in NAME_LINKS for word in title.split())
    is_unnamed = set(core_key(title).split()).isdisjoint(
        word for key in keys for word in key.split() if word not in NAME_LINKS
    )
    if sentences and is_name and is_unnamed and (subject := _pointing_subject(sentences[0])):
        first, head = subject
        span, matches = (sentences[0].starts[first], sentences[0].ends[head]), lexicon.look_up(title)
        spot = Spot(span, 0, first, head + 1, head, title, Source.TITLE, matches=matches)
        spot.label = "PERSON" if sentences[0].words[head].lower() in ("he", "she") else ""
        spots[0] = [*(other for other in spots[0] if not other.overlaps(spot)), spot]


def name_defined_term(title: str, sentences: Sequence[Sentence], spots: list[list[Spot]], lexicon: Lexicon) -> None:
    """What an article opens by defining is a name, though it ends in lower case: "Euura oblita is a sawfly"."""
    for defining, found in zip(sentences[:2], spots, strict=False):
        if term := _title_as_subject(title, defining, found) or _defined_term(defining):
            break
    else:
        return
    size, gaps = len(term), (start > end for start, end in zip(defining.starts[1:], defining.ends, strict=False))
    name = "".join(word + " " * gap for word, gap in zip(term, gaps, strict=False)).strip()
    for number, sentence in enumerate(sentences) if not lexicon.look_up(name) else ():
        for first in (index for index, word in enumerate(sentence.words) if word.lower() == term[0].lower()):
            if sentence.words[first + 1 : first + size] == term[1:]:
                span, stop = (sentence.starts[first], sentence.ends[first + size - 1]), first + size
                spot = Spot(span, number, first, stop, head_of(sentence, first, stop), name, Source.TITLE)
                kept = (each for each in spots[number] if each.matches or not first <= each.first < each.stop <= stop)
                spots[number] = [*(each for each in kept if each.span != span), spot]


def _title_as_subject(title: str, sentence: Sentence, spots: list[Spot]) -> tuple[str, ...]:
    """The words of the title, if they open a definition and are not yet one name. The parser often cuts them up."""
    letters, words = "".join(unqualified(title).lower().split()), sentence.words
    stops = range(2, min(len(words), _LONGEST_TERM + 1))
    stop = next((each for each in stops if "".join(words[:each]).lower() == letters), 0)
    is_named = any((each.first, each.stop) == (0, stop) and Source.PHRASE not in each.source for each in spots)
    return words[:stop] if stop and words[stop] in ("is", "was", "(") and not is_named else ()


def _defined_term(sentence: Sentence) -> tuple[str, ...]:
    """The words of an opening subject without an article, which "is a" follows."""
    words, deps = sentence.words, sentence.deps
    head = next((index for index in range(1, min(len(words), _LONGEST_TERM)) if deps[index] == "nsubj"), 0)
    verb = sentence.heads[head]
    is_defined = words[verb] in ("is", "was") and words[verb + 1 : verb + 2] in (("a",), ("an",))
    is_bare = deps[0] in ("compound", "amod", "nmod") and not {",", "'s"} & set(words[:head])
    stop = head + 1 + (sentence.pos[head + 1 : head + 2] == ("NUM",))  # "ring finger protein 43"
    return words[:stop] if head and is_defined and is_bare and words[head].islower() else ()


def _names_in(title: str) -> Iterator[str]:
    """The runs of capitalised words."""

    def is_in_name(word: str) -> bool:
        return word in NAME_PARTICLES or (word[0].isupper() and word.lower().rstrip(".") not in ROLES)

    return (" ".join(words).rstrip(",:;") for inside, words in groupby(title.split(), is_in_name) if inside)


def _pointing_subject(sentence: Sentence) -> tuple[int, int] | None:
    """The first token and the head of an opening subject that has nothing before it to point at: "It", "This film"."""
    words, links = [word.lower() for word in sentence.words], set(zip(sentence.heads, sentence.deps, strict=True))
    head = int(words[0] == "this" and sentence.pos[1:2] == ("NOUN",))
    verb = sentence.heads[head]
    is_empty = words[0] == "it" and ((verb, "ccomp") in links or (verb, "acomp") in links)  # "it is clear that"
    return (0, head) if (head or words[0] in _PRONOUNS) and sentence.deps[head] in SUBJECTS and not is_empty else None
