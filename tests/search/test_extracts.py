import re

import pytest

from gemdocs_hooks import api
from gemdocs_hooks.search import extracts
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.retrieval import retrieve
from tests.support.packages import cli_package
from tests.support.user import write_files
from training import data

CITATION = r"^Source: gemini-cli 0\.72\.0, @google/gemini-cli/([^# ]+)\S* \(ID gemini-cli/(.*)\)$"


def chosen_for(index, prompt, budget=4000):
    index.settings["budget"] = budget
    return retrieve(index, Need(prompt)).extracts


@pytest.mark.parametrize("budget", [600, 1500, 4000])
def test_context_holds_its_budget_closes_its_fences_and_cites_the_package_and_the_id(index, budget):
    found = [chosen_for(index, case.prompt, budget) for case in data.cli_cases()[::12]]
    contexts = [extracts.render(chosen) for chosen in found if chosen]
    assert len(contexts) > 20
    [record] = index.named("gemini-cli")
    for context in contexts:
        assert len(context.replace("<", "&lt;").replace(">", "&gt;")) <= budget
        assert len(re.findall(r"^[ >]*```", context, re.MULTILINE)) % 2 == 0
        cited = re.findall(CITATION, context, re.MULTILINE)
        assert len(cited) == context.count("\nSource: ")
        for file, page in cited:
            assert (cli_package() / file).is_file() and index.open(record).page_number(
                page
            ) is not None


def test_a_row_keeps_its_tables_header_and_its_heading_trail(index):
    context = extracts.render(
        chosen_for(index, "what is app.cycleApprovalMode bound to in gemini?")
    )
    assert "## Gemini CLI keyboard shortcuts › App Controls" in context
    assert context.index("| Command | Action | Keys |") < context.index("`app.cycleApprovalMode`")


def test_less_is_sent_when_one_passage_is_the_answer(index):
    chosen = chosen_for(index, "what does ui.hideWindowTitle do?")
    assert len(extracts.render(chosen)) < 1500
    assert "ui.hideWindowTitle" in extracts.announcement(chosen)


def test_a_later_heading_leaves_out_the_steps_that_the_one_above_has(user, home):
    sections = [f"### {step}\n\nRaise the {step} damper of the kiln.\n" for step in ("top", "base")]
    page = "\n".join(["# Firing\n\n## Dampers\n", *sections])
    api.add_source("kiln", write_files(home / "kiln", {"firing.md": page}))
    context = user.ask("raise a kiln damper", {"GEMDOCS_THRESHOLD": "0"})
    headings = re.findall("^## (.*)", context, re.MULTILINE)
    assert headings in (["Firing › Dampers › top", "base"], ["Firing › Dampers › base", "top"])
