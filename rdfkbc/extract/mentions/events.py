"""Which tagged mentions are triggers: words such as "fled" that stand for an event of their own, and name nothing."""

import re

from rdfkbc.documents.document import FoundMention
from rdfkbc.evidence.reading import Sentence, tokens_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import short_name

_EVENT = re.compile(r"(?:(?<![a-zA-Z])event|Event|(?<![A-Z])EVENT)$")


def is_trigger(mention: FoundMention, sentence: Sentence, knowledge: Knowledge) -> bool:
    """Every mention of a subclass of kbc:Event is one. So is that of a class called an event, unless it is a name."""
    if not mention.class_:
        return False
    above = knowledge.classes.closure([mention.class_])
    if not above.isdisjoint(knowledge.classes.events):
        return True
    if not any(_EVENT.search(name) for each in above for name in (short_name(each), *knowledge.labels.get(each, ()))):
        return False
    own = range(*tokens_of(sentence, mention.span))
    return not any(sentence.pos[token] == "PROPN" and not sentence.words[token].islower() for token in own)
