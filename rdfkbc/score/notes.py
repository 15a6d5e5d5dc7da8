"""What the summary says of how the scores came about."""

from collections.abc import Iterator

from rdfkbc.extract.language.templates import names_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.score.judging.judge import Judge
from rdfkbc.score.supervision.targets import Supervision
from rdfkbc.score.zero_shot.descriptions import matchable

_MOST_NAMED = 5


def notes_on(knowledge: Knowledge, supervision: Supervision, judge: Judge | None) -> Iterator[str]:
    labels, facts = supervision.labels, supervision.count_facts(supervision.positive.with_probability(1))
    if found := round(facts.sum()):
        yield f"Learned from {found:,} known fact{'s' * (found != 1)} found in the text."
    elif knowledge.facts or labels.facts:
        yield (
            "No seed fact or labelled fact was found in the documents, so they taught no pattern. "
            "A fact teaches when one sentence names both its subject and its object."
        )
    untaught, iris = facts == 0, list(knowledge.properties)
    read = range(len(iris)) if judge else matchable(knowledge)
    if names := [names_of(iris[number], knowledge)[0] for number in read if untaught[number]]:
        yield (
            f"No facts or labels teach {listed(names)}. "
            "Such properties are read by their labels, comments and example phrases."
        )
    if unread := untaught.sum() - len(names):
        yield (
            f"{unread:,} properties have no facts and were not looked for: among so many, --fast gives mostly "
            "wrong facts. Run with --no-fast, or give those that you want a kbc:examplePhrase or some facts."
        )
    if judge and judge.waiting:
        yield (
            f"The pretrained models judged {len(judge.seen):,} statements, and the classifier that they taught read "
            f"{judge.waiting:,} more. A larger --judgements finds more facts."
        )
    if not any(map(len, labels.complete)):
        yield "Confidences are not calibrated on this text: that takes labels in complete regions."
    if labels.unmatched:
        yield (
            f"{labels.unmatched} of {labels.facts} labelled facts taught nothing, "
            "because extraction found no pair of mentions for their subject and object."
        )


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
