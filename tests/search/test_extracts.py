import os
import re

import pytest

from gemdocs_hooks.search import extracts
from gemdocs_hooks.search.verdicts import judge, wanted_hits
from training import data


def chosen_for(index, prompt, budget=4000):
    return extracts.choose(wanted_hits(judge(index, prompt)[1]), budget)


@pytest.mark.parametrize("budget", [600, 1500, 4000])
def test_context_holds_its_budget_closes_its_fences_and_cites_files_that_open(index, budget):
    found = [chosen_for(index, case.prompt, budget) for case in data.cli_cases()[::12]]
    contexts = [extracts.render(chosen) for chosen in found if chosen]
    assert len(contexts) > 20
    for context in contexts:
        assert len(context.replace("<", "&lt;").replace(">", "&gt;")) <= budget
        assert len(re.findall(r"^[ >]*```", context, re.MULTILINE)) % 2 == 0
        files = re.findall(r"^Source: gemini-cli 0\.72\.0, ([^#\n]+)", context, re.MULTILINE)
        assert files and all(map(os.path.isfile, files))


def test_a_row_keeps_its_tables_header_and_its_heading_trail(index):
    context = extracts.render(
        chosen_for(index, "what is app.cycleApprovalMode bound to in gemini?")
    )
    assert "## Gemini CLI keyboard shortcuts › App Controls" in context
    assert context.index("| Command | Action | Keys |") < context.index("`app.cycleApprovalMode`")


def test_less_is_sent_when_one_passage_is_the_answer(index):
    chosen = chosen_for(index, "what does ui.hideWindowTitle do?")
    assert len(extracts.render(chosen)) < 1500
    assert "ui.hideWindowTitle" in extracts.notice(chosen)
