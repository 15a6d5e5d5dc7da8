"""A warning at the decision that would make the next `reason` fail."""

from collections.abc import Callable, Sequence

from rdfkbc.errors import KbcError
from rdfkbc.pipeline.consistency import conflict_among_decisions
from rdfkbc.rdf.vocabulary import OWL
from rdfkbc.review.decision import Decision
from rdfkbc.review.journal import Journal, record
from rdfkbc.server.browser.site import Site
from rdfkbc.server.forms import Parameters
from rdfkbc.store.layout import ResultGraph


class ConflictWarning(KbcError):
    def __init__(self, decision: Decision, rivals: Sequence[Decision], rules: Sequence[str]) -> None:
        other = "an earlier decision" if rivals else "the ontology"
        because = f", because {'; and '.join(rules)}" if rules else ""
        super().__init__(f"Not recorded: to {decision.kind} {decision.label} conflicts with {other}{because}.")
        self.rivals = rivals


def checked(site: Site, form: Parameters, decide: Callable[[], Decision], *, is_risky: bool) -> Decision:
    """Take the decision back if it conflicts, unless the form says `anyway`. It replaces those that are `overruled`.

    The check is too slow for every key press. So it is left out where the decision cannot conflict alone, which
    `is_risky` says, and no other one speaks of the same things.
    """
    root, snapshot = site.kb.store, site.published.current()
    before = Journal(root)
    decision = decide()
    if "overruled" in form:
        record(root, undone=set(form["overruled"]) - {decision.node})
    lines = set(Journal(root).content.splitlines()) ^ set(before.content.splitlines())
    changed = {line.split()[0].decode() for line in lines}
    aliases, sides = snapshot.names.graph(ResultGraph.ALIASES), decision.triple[::2]
    former = (old for side in sides for old, _, _ in snapshot.match(None, OWL.sameAs, side, aliases))
    is_related = any(term.encode() in before.content for term in (*sides, *former))
    if "anyway" in form or not (is_risky or is_related):
        return decision
    try:
        conflict = conflict_among_decisions(root)
        if conflict and (decision.kind == "merge" or conflict.subjects & changed):
            raise ConflictWarning(decision, before.decisions(conflict.subjects - changed), conflict.rules)
    except KbcError:
        record(root, before.decisions(changed), changed)
        raise
    return decision
