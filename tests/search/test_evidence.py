"""What the gate is told of a prompt, apart from how well its words match."""

import json

import pytest

from gemdocs_hooks import api
from gemdocs_hooks.build.indexing.naming import spoken_names
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search import doubts
from gemdocs_hooks.search.evidence import library_evidence, naming
from gemdocs_hooks.search.wanted import Wanted
from tests.support.user import write_files
from training.trials import query_of

PAGE = "# {0}\n\nRun `npm install {0}`.\n\n## `DATABASE_URL`\n\n`DATABASE_URL` holds the tests.\n"


def signals_of(prompt, source):
    [verdict] = [found for found in api.why(prompt).verdicts if found.source == source]
    return verdict.signals


def test_whether_a_prompt_asks_does_not_depend_on_the_librarys_name(user, home):
    names = ("pytest", "zorblax")
    write_files(user.project, {"package.json": json.dumps({"dependencies": dict.fromkeys(names)})})
    for name in names:
        api.add_source(name, write_files(home / name, {"README.md": PAGE.format(name)}))
    asks, chores = (
        {signals_of(prompt.format(name), name)["asking"] for name in names}
        for prompt in ("can {} hold the tests until one fails?", "rerun {} and commit the tests")
    )
    assert len(asks) == len(chores) == 1
    assert asks.pop() > 0 > chores.pop()


def test_a_named_source_shuts_out_one_that_merely_matches(user, home):
    for name in ("quuxle", "zorblax"):
        page = f"# {name}\n\n## Retries\n\nA failed upload is retried.\n"
        api.add_source(name, write_files(home / name, {"README.md": page}))
    api.set_config("threshold", 0)
    found = api.why("how do I make zorblax retry a failed upload?")
    assert [verdict.source for verdict in found.verdicts if verdict.fires] == ["zorblax"]
    assert "The prompt names zorblax, so quuxle stays silent." in found.reasons


def test_a_name_that_an_unused_library_shares_with_other_code_must_be_asked_about(index):
    def doubt(prompt, has_its_name=False):
        return doubts.of_unused_library(query_of(index, prompt).signals, has_its_name)

    work = doubt("generate the schema from DATABASE_URL")
    assert work > doubt("what is DATABASE_URL for?") == doubt("KeyError: DATABASE_URL")
    assert doubt("what is DATABASE_URL for?") > doubt("set DATABASE_URL in prism", True)


@pytest.mark.parametrize(
    ("prompt", "is_of_a_technology", "has_a_name"),
    [
        ("Retry the request. Filter it by hostname", False, False),
        ("filter by hostname in wireshark", True, False),
        ("filter by hostname in docker", False, False),
        ("filter by hostname in Zorblax", False, True),
        ("ZorblaxError: no such hostname", False, False),
    ],
)
def test_a_product_that_the_docs_never_mention_is_noticed(
    index, prompt, is_of_a_technology, has_a_name
):
    wanted = Wanted(query_of(index, prompt), index.open(index.named(CLI_SOURCE)[0]))
    found = library_evidence(wanted, {"named": 0.0})
    assert (found["foreign_technology"], found["foreign_name"]) == (is_of_a_technology, has_a_name)


@pytest.mark.parametrize(
    ("prompt", "is_named"),
    [("read a file in Node.js", True), ("nodejs read a file", True), ("add a tree node", False)],
)
def test_nodes_types_go_by_the_name_of_node(index, prompt, is_named):
    assert (naming(query_of(index, prompt), spoken_names(["@types/node"])) == 1) is is_named


def test_a_name_may_be_written_as_two_words(index):
    assert naming(query_of(index, "skip a row in clay parse"), spoken_names(["clayparse"])) == 1
    assert naming(query_of(index, "parse the clay"), spoken_names(["clayparse"])) == 0


def test_a_wish_for_behaviour_needs_docs_more_than_a_plain_edit(index):
    def vote(prompt):
        query = query_of(index, prompt)
        return query.vote(query.all_terms, "needing")

    assert vote("retry when it times out") > 0 > vote("rename the helper and add a docstring")


def test_only_a_question_gains_by_naming_the_symbol_that_ranks_first():
    clear = {"is_symbol": True, "is_question": True, "defining_chance": 0.8}
    assert doubts.against_a_definition(clear) < 0
    for change in ({"is_symbol": False}, {"is_question": False}, {"defining_chance": 0.3}):
        assert doubts.against_a_definition(clear | change) == 0
