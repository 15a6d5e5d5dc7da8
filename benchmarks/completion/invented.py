"""Invented people whose descriptions mostly name the answers, among names that answer something else."""

from random import Random

from data import Benchmark, entity, relation

from rdfkbc.rdf.terms import Triple, literal
from rdfkbc.rdf.vocabulary import RDFS

_SYLLABLES = [
    "ar",
    "bel",
    "cor",
    "dun",
    "el",
    "fen",
    "gal",
    "hol",
    "is",
    "kes",
    "lor",
    "mar",
    "nor",
    "os",
    "ren",
    "tav",
]
_CLAUSES = {
    "place of birth": ("town", ["was born in {}", "is a native of {}", "comes from {}"]),
    "residence": ("town", ["lives in {}", "has a house in {}", "settled in {}"]),
    "employer": ("firm", ["works for {}", "is on the staff of {}", "is employed by {}"]),
    "": ("town", ["once visited {}", "wrote a book about {}"]),
}
_NAMED = 0.9
_KINDS = {"town": ("{}", "A town on the coast."), "firm": ("{} Works", "A maker of machines.")}


def invented(people: int) -> Benchmark:
    """So many people have their facts in the training split, and 100 in each other one."""
    random = Random(people)
    words = [(a + b + c).title() for a in _SYLLABLES for b in _SYLLABLES for c in _SYLLABLES]
    random.shuffle(words)
    descriptions, things = dict[str, str](), dict[str, list[str]]()
    for kind, (form, description) in _KINDS.items():
        things[kind] = [form.format(words.pop()) for _ in range(20 + people // 5)]
        descriptions |= dict.fromkeys(things[kind], description)
    splits: dict[str, list[Triple]] = {"train": [], "valid": [], "test": []}
    for split in ["train"] * people + ["valid", "test"] * 100:
        person, clauses = f"{words.pop()} {words.pop()}", []
        for label, (kind, forms) in random.sample(list(_CLAUSES.items()), len(_CLAUSES)):
            (value,) = random.choices(things[kind], [1 / (3 + rank) for rank in range(len(things[kind]))])
            clauses += [random.choice(forms).format(value)] if not label or random.random() < _NAMED else []
            splits[split] += [(entity(person), relation(label), entity(value))] if label else []
        descriptions[person] = f"{person} {', '.join(clauses)}."
    texts = [(relation(label), RDFS.label, literal(label)) for label in _CLAUSES if label]
    for name, description in descriptions.items():
        texts += [(entity(name), RDFS.label, literal(name)), (entity(name), RDFS.comment, literal(description))]
    return Benchmark(texts, splits, filters_targets=False)
