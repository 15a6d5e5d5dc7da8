import math
import random
from collections import Counter

import pytest

from rdfkbc.extract.mentions.nearest import NearestNames, words_of


def test_similarity_agrees_with_comparing_every_name():
    """No two of these words share a run of letters, and no entity has two names, so only equal words match."""
    generator = random.Random(0)
    vocabulary = [letter * 4 for letter in "abcdefghijklmnopqrstuvwxyz"]

    def some_words():
        return tuple(sorted(set(generator.choices(vocabulary, range(1, 27), k=generator.randint(1, 4)))))

    names = {f"<e{number}>": some_words() for number in range(90)}
    users = Counter(word for words in names.values() for word in words)
    index = NearestNames(names.items())

    def weight(words):
        return sum(math.log(91 / max(users[word], 1)) for word in words)

    for query in (some_words() for _ in range(100)):
        dice = {e: 2 * weight(set(query) & set(words)) / (weight(query) + weight(words)) for e, words in names.items()}
        expected = {entity: value for entity, value in dice.items() if value > 0.4 - 1e-9}
        found = index.nearest(query)
        assert found == pytest.approx(expected)
        assert list(found.values()) == sorted(found.values(), reverse=True)


def test_words_match_by_their_letters_and_by_standing_in_for_each_other():
    names = [("<failure>", "kidney failure"), ("<hypertension>", "hypertension"), ("<stone>", "kidney stone")]
    synonyms = [(f"<{noun}>", f"{organ} {noun}") for noun in ("cyst", "tumor", "pain") for organ in ("renal", "kidney")]
    plain, taught = (NearestNames((e, words_of(name)) for e, name in each) for each in (names, names + synonyms))
    assert list(plain.nearest(words_of("hypertensive"))) == ["<hypertension>"]
    paraphrase = words_of("renal stones")
    assert taught.nearest(paraphrase)["<stone>"] > 0.8 > plain.nearest(paraphrase)["<stone>"]


@pytest.mark.parametrize("name", ["", "of the", "?", "xyz", " ".join(f"w{number}" for number in range(50))])
def test_nothing_is_near_to_nonsense(name):
    assert NearestNames([("<rash>", ("rash",))]).nearest(words_of(name)) == {}
    assert NearestNames([]).nearest(words_of(name)) == {}
