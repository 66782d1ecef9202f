"""Fails when a change lowers the result on cases that nothing was fitted to.

It shows totals only, so that nobody tunes to a case. Raise a floor when the result rises, and
never lower one. A refit moves a count by a case or two either way, which is the tolerance.
"""

import pytest

from gemdocs_hooks.search import extracts
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.retrieval import retrieve
from tests.support.user import write_files
from training.data import HERE, read_cases

ANSWERS_TOLERANCE, FALSE_FIRES_TOLERANCE = 2, 1
# The number answered, the number of false fires, and the largest mean context.
FLOORS = {
    "cases/gemini-cli.test.jsonl": (115, 1, 2200),
    "cases/own-words.test.jsonl": (40, 0, 2300),
    "cases/threads.test.jsonl": (104, 0, 2200),
    "libraries/held-out/fastify.jsonl": (42, 0, 2500),
}


@pytest.mark.parametrize("file", FLOORS)
def test_held_out_result_does_not_fall(real_user, file):
    if "fastify" in file:
        real_user.gemdocs("add", "fastify", "npm:fastify@5.12.10/docs")
        write_files(real_user.project, {"package.json": '{"dependencies": {"fastify": "5"}}'})
    answered, false_fires, sizes = 0, 0, []
    with Index(str(real_user.project)) as index:
        for case in read_cases(HERE / file, "any"):
            if chosen := retrieve(index, Need(case.prompt)).extracts:
                context = extracts.render(chosen)
                answered += case.is_answered_by(context)
                false_fires += not case.evidence
                sizes.append(extracts.received_size(context))
    fewest, most, largest = FLOORS[file]
    assert answered >= fewest - ANSWERS_TOLERANCE
    assert false_fires <= most + FALSE_FIRES_TOLERANCE
    assert sum(sizes) / len(sizes) <= largest
