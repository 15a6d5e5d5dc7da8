"""The completer: missing values for entities that are known only by a name and a description."""

from rdfkbc.errors import KbcError
from rdfkbc.knowledge.entities import facts_of
from rdfkbc.neural.completer.answers import Completer
from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.language import Language
from rdfkbc.neural.completer.learning import learn
from rdfkbc.neural.completer.model import save
from rdfkbc.neural.encoder import DEFAULT_ENCODER
from rdfkbc.neural.material import Material, Trained
from rdfkbc.neural.training import seeded

__all__ = ["Completer", "train"]

_LEAST_FACTS = 5


def train(material: Material) -> Trained:
    knowledge, progress = material.knowledge, material.progress
    if (count := len(facts_of(knowledge))) < _LEAST_FACTS:
        raise KbcError(
            f"The completer learns from seed facts that join two entities. It needs {_LEAST_FACTS}, and the store has"
            f" {count}. Load some, with the entities' names (rdfs:label) and descriptions (rdfs:comment)."
        )
    with seeded(material.seed):
        language = Language.pretrained(material.encoder or DEFAULT_ENCODER, material.cache, progress)
        catalogue = Catalogue(knowledge, language, progress)
        retriever, ranker, check = learn(catalogue, progress)
    save(material.file, language, retriever, ranker, catalogue.properties)
    return Trained(
        f"{count:,} facts and {catalogue.size:,} entities; its first answer was right for {check.right_first:.0%}"
        f" of {check.questions:,} held-out questions."
    )
