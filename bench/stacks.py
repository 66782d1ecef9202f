"""How often installed packages' docs help an agent's work, on held-out cases. Totals only."""

from bench import homes
from bench.answers import mean_size, share
from bench.report import Rows
from tests.support.user import User
from tests.support.work import contexts_of
from training.data import HERE, holds_fix, read_rows

TABLES = {
    "Stack prompts": {
        "ask": "Helped: names the library",
        "task": "Helped: does not name it",
        "coding": "False fires: about the project's own code",
    },
    "Stack writes": {"stale": "Helped: uses an outdated name", "valid": "False fires: correct"},
    "Stack runs": {
        "failure": "Helped: fails in a library",
        "own": "False fires: passes, or fails by its own bug",
    },
}
Played = list[tuple[dict, str]]
"""Each case, and all the context that it got."""


def stack_tables() -> dict[str, Rows]:
    by_stack = {}
    for file in sorted(HERE.glob("stacks/*/cases.test.jsonl")):
        with homes.installed_user() as user:
            homes.enter_stack(user, file.parent.name)
            user.gemdocs("sync")
            by_stack[f"`{file.parent.name}`"] = _play(user, read_rows(file))
    by_stack["All"] = [pair for played in by_stack.values() for pair in played]
    return {title: _table(by_stack, kinds) for title, kinds in TABLES.items()}


def _play(user: User, cases: list[dict]) -> Played:
    return [(case, "\n".join(filter(None, contexts_of(user, case)))) for case in cases]


def _table(by_stack: dict[str, Played], kinds: dict[str, str]) -> Rows:
    rows = [["Stack", *kinds.values(), "Mean context"]]
    for stack, played in by_stack.items():
        if contexts := [added for case, added in played if case["kind"] in kinds]:
            rows.append([stack, *(_share_of(played, kind) for kind in kinds), mean_size(contexts)])
    return rows


def _share_of(played: Played, kind: str) -> str:
    return share(_counts(case, added) for case, added in played if case["kind"] == kind)


def _counts(case: dict, added: str) -> bool:
    """As help where the case has a fix, and else as a false fire."""
    return any(holds_fix(added, fix) for fix in case["fix"]) if case["fix"] else bool(added)
