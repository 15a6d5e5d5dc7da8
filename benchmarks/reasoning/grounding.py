"""Ground SOFIE's pattern application, beside clingo on the same facts.

usage: python -m benchmarks.reasoning.grounding [--occurrences N]

Both start with the facts loaded and their terms numbered, and end with every ground clause in memory.
"""

import argparse
import random
import time
from collections.abc import Callable

import clingo

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.grounding import Grounder
from rdfkbc.logic.rules import Rule
from rdfkbc.rdf.vocabulary import KBC, VAR
from rdfkbc.tables import TRIPLE_COLUMNS, scratch_tables

Facts = dict[str, list[tuple[str, str]]]

BODY = (
    (VAR.p, KBC.occurs, VAR.o),
    (VAR.o, KBC.left, VAR.x),
    (VAR.o, KBC.right, VAR.y),
    (VAR.x, KBC.means, VAR.a),
    (VAR.y, KBC.means, VAR.b),
    (VAR.p, KBC.isPatternFor, VAR.r),
)
UNCERTAIN = ("means", "isPatternFor")
PROGRAMS = {
    "as written": "fact(A,R,B) :- occurs(P,O), left(O,X), right(O,Y), means(X,A), means(Y,B), isPatternFor(P,R).",
    "staged by hand": """
        pair(O,P,X,Y) :- occurs(P,O), left(O,X), right(O,Y).
        fact(A,R,B) :- pair(O,P,X,Y), isPatternFor(P,R), means(X,A), means(Y,B).""",
}


def corpus(occurrences: int, rng: random.Random) -> Facts:
    patterns, entities = occurrences // 50, occurrences // 4
    mentions = [f"m{number}" for number in range(2 * occurrences)]
    return {
        "occurs": [(f"p{rng.randrange(patterns)}", f"o{number}") for number in range(occurrences)],
        "left": [(f"o{number}", mentions[2 * number]) for number in range(occurrences)],
        "right": [(f"o{number}", mentions[2 * number + 1]) for number in range(occurrences)],
        "means": [(mention, f"e{e}") for mention in mentions for e in rng.sample(range(entities), rng.randint(1, 3))],
        "isPatternFor": [(f"p{number}", f"r{rng.randrange(12)}") for number in range(patterns)],
    }


def timed(work: Callable[[], object]) -> str:
    started, cpu = time.monotonic(), time.process_time()
    work()
    return f"{time.monotonic() - started:.2f} s, {time.process_time() - cpu:.2f} CPU s"


def ours(facts: Facts) -> str:
    with scratch_tables() as tables:
        rows = (
            (f"<urn:{s}>", KBC[name], f"<urn:{o}>", str(Origin.CANDIDATE if name in UNCERTAIN else Origin.CERTAIN), "")
            for name, pairs in facts.items()
            for s, o in pairs
        )
        tables.create_from_rows("given", f"{TRIPLE_COLUMNS}, origin TINYINT, weight DOUBLE", rows)
        grounder = Grounder(tables, [Rule("<urn:apply>", BODY, (VAR.a, VAR.r, VAR.b), weight=1.0)])
        return f"{timed(grounder.run)}, {grounder.total:,} clauses"


def peer(facts: Facts, program: str) -> str:
    control = clingo.Control()
    forms = {name: "{{{0}({1},{2})}}." if name in UNCERTAIN else "{0}({1},{2})." for name in facts}
    control.add(
        "facts", [], "".join(forms[name].format(name, *pair) for name, pairs in facts.items() for pair in pairs)
    )
    control.ground([("facts", [])])
    control.add("rule", [], program)
    return timed(lambda: control.ground([("rule", [])]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--occurrences", type=int, default=100_000)
    facts = corpus(parser.parse_args().occurrences, random.Random(1))
    print(f"rdfkbc: {ours(facts)}", flush=True)
    for name, program in PROGRAMS.items():
        print(f"clingo, {name}: {peer(facts, program)}", flush=True)


if __name__ == "__main__":
    main()
