"""Makes `store.tar.xz`. Run it with rdfkbc 0.1.0, the last version that wrote format 1: `python make.py`.

The store has invented documents, a decision of each kind, and a tiny trained reader. `facts.json` has its results.
"""

import json
import string
import tarfile
from contextlib import chdir
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import rdflib
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from rdfkbc import KnowledgeBase
from rdfkbc.neural.reader import fitting
from rdfkbc.store.manifest import FORMAT

ONTOLOGY = """
@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Person rdfs:label "person" . :Place rdfs:label "place" .
:bornIn rdfs:label "born in" ; rdfs:domain :Person ; rdfs:range :Place .
:tarn a :Place ; rdfs:label "Tarn" . :velm a :Place ; rdfs:label "Velm" .
"""
TEXTS = {
    "kept": "Ida Kept was born in Tarn.",
    "accepted": "Jon Right was born in Velm.",
    "rejected": "Kay Wrong was born in Tarn.",
    "merged": "Lou Twice was born in Velm.",
    "into": "Louisa Tweed was born in Velm.",
    "one": "Max Same was born in Tarn.",
    "namesake": "Max Same was born in Velm.",
}


def documents():
    yield from ({"id": name, "text": text} for name, text in TEXTS.items())
    people = map(" ".join, product(["Ada", "Omar", "Nina"], ["Ash", "Cox"]))
    for number, (person, verb, town) in enumerate(product(people, ["was born in", "visited"], ["Rome", "Oslo"])):
        text = f"{person} {verb} {town}."
        fact = {"subject": [0, len(person)], "predicate": "http://ex/bornIn", "object": [len(text) - 5, len(text) - 1]}
        complete = {"span": [0, len(text)], "for": ["http://ex/bornIn"]}
        yield {"id": f"d{number}", "text": text, "facts": [fact] if "born" in verb else [], "complete": [complete]}


def tiny_encoder(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "was", "born", "in", "visited", ".", *string.ascii_lowercase]
    pieces = [*words, *(f"##{letter}" for letter in string.ascii_lowercase)]
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)


def anonymous(entry):
    """Oxigraph's logs name the machine's folders."""
    return None if Path(entry.name).name.startswith("LOG") else entry.replace(uname="", gname="", deep=False)


def main():
    assert FORMAT == 1
    here = Path(__file__).resolve().parent
    with TemporaryDirectory() as scratch, chdir(scratch):
        Path("documents.jsonl").write_text("\n".join(map(json.dumps, documents())))
        kb = KnowledgeBase("store")
        kb.load(graphs={"ontology": rdflib.Graph().parse(data=ONTOLOGY)})
        kb.extract("documents.jsonl")
        tiny_encoder("encoder")
        fitting._ENCODER_RATE = 3e-3  # this encoder has everything to learn
        kb.train("reader", encoder="encoder")
        kb.reason()
        kb.review.accept(("Jon Right", "born in", "Velm"))
        kb.review.reject(("Kay Wrong", "born in", "Tarn"))
        kb.review.merge("Lou Twice", "Louisa Tweed")
        kb.review.split("Max Same", "namesake")
        kb.reason()
        facts = [fact.as_json() for fact in kb.facts(status=["accepted", "known", "rejected"])]
        (here / "facts.json").write_text(json.dumps(facts, separators=(",", ":")) + "\n")
        with tarfile.open(here / "store.tar.xz", "w:xz") as archive:
            archive.add("store", filter=anonymous)


if __name__ == "__main__":
    main()
