"""How often installed packages' docs help an agent's work, on held-out cases. Totals only."""

from collections import defaultdict

from bench import homes
from bench.answers import mean_size, share
from bench.report import Rows
from tests.support.user import User
from tests.support.work import contexts_of
from training.data import HERE, holds_fix, read_rows

KINDS = {
    "ask": "Helped: a prompt that names the library",
    "task": "Helped: a prompt that does not",
    "stale": "Helped: a write that uses an outdated name",
    "failure": "Helped: a run that fails in a library",
    "coding": "False fires: a prompt about the project's own code",
    "valid": "False fires: a correct write",
    "own": "False fires: a run that passes, or fails by its own bug",
}


def stack_rows() -> Rows:
    files = sorted(HERE.glob("stacks/*/cases.test.jsonl"))
    columns = []
    for file in files:
        with homes.installed_user() as user:
            homes.enter_stack(user, file.parent.name)
            user.gemdocs("sync")
            columns.append(_column(user, read_rows(file)))
    titles = [*KINDS.values(), "Mean context"]
    header = ["", *(f"`{file.parent.name}`" for file in files)]
    return [header, *map(list, zip(titles, *columns, strict=True))]


def _column(user: User, cases: list[dict]) -> list[str]:
    outcomes, contexts = defaultdict(list), []
    for case in cases:
        added = "\n".join(filter(None, contexts_of(user, case)))
        is_helped = any(holds_fix(added, fix) for fix in case["fix"])
        outcomes[case["kind"]].append(is_helped if case["fix"] else added)
        contexts.append(added)
    return [*(share(outcomes[kind]) for kind in KINDS), mean_size(contexts)]
