"""How often each system gives the answer. The prompts are held out, so only totals come out."""

from functools import partial

from bench.hooks import peer_index
from bench.peers.hook import PEERS, context
from tests.support.user import User
from training.data import HERE, Case, read_cases

FALSE_FIRES = 0.01


def answer_rows(user: User) -> list[list[str]]:
    files = sorted((HERE / "cases").glob("*.test.jsonl"))
    cases = [case for file in files for case in read_cases(file, "gemini-cli")]
    always = partial(user.ask, env={"GEMDOCS_THRESHOLD": "0"})
    contexts = {
        "gemdocs, as shipped": (
            [always(case.prompt) if case.evidence else "" for case in cases],
            [user.ask(case.prompt) for case in cases],
        )
    }
    for peer in PEERS:
        found = [context(peer, str(peer_index(user)), case.prompt) for case in cases]
        threshold = _best_threshold(cases, [score for score, _ in found])
        contexts[f"{peer}, best threshold"] = (
            [text for _, text in found],
            [text if score > threshold else "" for score, text in found],
        )
    rows = [["System", "Prompts", "Answer present, always firing", "Answered", "False fires"]]
    for group in ("all", *(file.stem for file in files)):
        for system, texts in contexts.items():
            chosen = [r for r in zip(cases, *texts, strict=True) if group in ("all", r[0].group)]
            rows.append([system, group, *_totals(chosen)])
    return rows


def _best_threshold(cases: list[Case], scores: list[float]) -> float:
    """The lowest that these very prompts allow, which flatters the peer."""
    unwanted = [score for case, score in zip(cases, scores, strict=True) if not case.evidence]
    return sorted(unwanted, reverse=True)[int(FALSE_FIRES * len(unwanted))]


def _totals(results: list[tuple[Case, str, str]]) -> list[str]:
    outcomes = (
        [case.is_answered_by(always) for case, always, _ in results if case.evidence],
        [case.is_answered_by(gated) for case, _, gated in results if case.evidence],
        [bool(gated) for case, _, gated in results if not case.evidence],
    )
    return [f"{sum(o) / max(1, len(o)):.1%} ({sum(o)}/{len(o)})" for o in outcomes]
