"""How often prompts get their answer. The prompts are held out, so only totals come out."""

import json
from collections.abc import Callable
from functools import partial
from statistics import mean

from bench import homes
from bench.hooks import peer_index
from bench.peers.hook import PEERS, context
from bench.report import Rows
from gemdocs_hooks.core.shortening import received_size
from tests.support.user import User, write_files
from training.data import HERE, PACKAGES, Case, logged, prompts_in, read_cases
from training.public_logs import MEASURE

PEERS_FALSE_FIRES = 0.01
COLUMNS = ["Answer present", "Answered", "False fires", "Mean context"]
HELD_OUT = HERE / "libraries" / "held-out"
FIVE_LIBRARIES = ("pino", "undici", "bun", "mastra", "flask")


def cli_rows() -> Rows:
    rows = [["Prompts", "System", *COLUMNS]]
    with homes.installed_user() as user:
        for file in sorted((HERE / "cases").glob("*.test.jsonl")):
            cases = read_cases(file, "gemini-cli")
            rows.append([f"`{file.stem}`", "gemdocs", *_ours(user, cases)])
            if not all(case.evidence for case in cases):  # or no threshold can be set
                rows += [["", peer, *_peers(user, peer, cases)] for peer in PEERS]
    return rows


def guide_rows() -> Rows:
    """Each guide is added in a project that depends on its library."""
    rows = [["Guide", *COLUMNS]]
    for name, location in json.loads((HELD_OUT / "packages.json").read_text()).items():
        with homes.installed_user() as user:
            _depend_on(user, name, location)
            user.gemdocs("add", name, location)
            cases = read_cases(HELD_OUT / f"{name}.jsonl", name)
            rows.append([f"`{location}`", *_ours(user, cases)])
            if name == "fastify":
                homes.add_many_sources(user)
                rows.append(["The same, among 150 more sources", *_ours(user, cases)])
    return rows


def silence_rows() -> Rows:
    sets = {
        "Everyday prompts": prompts_in(HERE / "silence" / "everyday.test.jsonl"),
        "Prompts from public logs": [case.prompt for case in logged(MEASURE) if not case.source],
    }
    libraries = {name: PACKAGES[name] for name in FIVE_LIBRARIES}
    rows = [["False fires with", *sets]]
    for stack in ("", "python-web", "node-web"):
        with homes.installed_user() as user:
            title = "The CLI's docs alone"
            if stack:
                homes.enter_stack(user, stack)
                homes.add_sources(user, libraries)
                title = f"`{stack}` and five guides"
            rows.append([title, *(share(map(user.ask, prompts)) for prompts in sets.values())])
    return rows


def share(outcomes) -> str:
    counted = list(map(bool, outcomes))
    return f"{sum(counted) / len(counted):.1%} ({sum(counted)}/{len(counted)})" if counted else ""


def mean_size(contexts: list[str]) -> str:
    return f"{mean([received_size(text) for text in contexts if text] or [0]):,.0f}"


def _depend_on(user: User, name: str, location: str) -> None:
    if location.startswith("pypi:"):
        write_files(user.project, {"requirements.txt": name})
    else:
        write_files(user.project, {"package.json": json.dumps({"dependencies": {name: "*"}})})


def _ours(user: User, cases: list[Case]) -> list[str]:
    return _totals(cases, partial(user.ask, env={"GEMDOCS_THRESHOLD": "0"}), user.ask)


def _peers(user: User, peer: str, cases: list[Case]) -> list[str]:
    """It fires at the lowest threshold that these very prompts allow, which flatters it."""
    found = {case.prompt: context(peer, str(peer_index(user)), case.prompt) for case in cases}
    unwanted = sorted((found[case.prompt][0] for case in cases if not case.evidence), reverse=True)
    threshold = unwanted[int(PEERS_FALSE_FIRES * len(unwanted))]

    def gated(prompt: str) -> str:
        score, text = found[prompt]
        return text if score > threshold else ""

    return _totals(cases, lambda prompt: found[prompt][1], gated)


def _totals(cases: list[Case], always: Callable, gated: Callable) -> list[str]:
    wanted = [case for case in cases if case.evidence]
    contexts = [gated(case.prompt) for case in wanted]
    return [
        share(case.is_answered_by(always(case.prompt)) for case in wanted),
        share(map(Case.is_answered_by, wanted, contexts)),
        share(gated(case.prompt) for case in cases if not case.evidence),
        mean_size(contexts),
    ]
