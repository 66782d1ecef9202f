"""Fails when a change lowers the result on cases that nothing was fitted to.

It shows totals only, so that nobody tunes to a case. Raise a floor when the result rises.
"""

import pytest

from gemdocs_hooks.search import extracts
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.verdicts import judge, wanted_hits
from tests.support.packages import npm_package
from training.data import HERE, read_cases

# The fewest answered, the most false fires, and the largest mean context.
FLOORS = {
    "cases/gemini-cli.test.jsonl": (114, 1, 2200),
    "cases/own-words.test.jsonl": (40, 0, 2300),
    "libraries/held-out/fastify.jsonl": (42, 0, 3600),
}


@pytest.mark.parametrize("file", FLOORS)
def test_held_out_result_does_not_fall(real_user, file, monkeypatch):
    # A citation is a path, and where the checkout is must not decide what fits the budget.
    monkeypatch.setattr(extracts.Extract, "citation", "x" * 110)
    if "fastify" in file:
        real_user.gemdocs("add", "fastify", npm_package("fastify", "5.12.10") / "docs")
    answered, false_fires, sizes = 0, 0, []
    with Index(str(real_user.project)) as index:
        for case in read_cases(HERE / file, "any"):
            if chosen := extracts.choose(wanted_hits(judge(index, case.prompt)[1]), 4000):
                context = extracts.render(chosen)
                answered += case.is_answered_by(context)
                false_fires += not case.evidence
                sizes.append(extracts.received_size(context))
    fewest, most, largest = FLOORS[file]
    assert answered >= fewest
    assert false_fires <= most
    assert sum(sizes) / len(sizes) <= largest
