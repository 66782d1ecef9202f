"""Puts written prompts together into the longer and looser ones that people send."""

import random

from training.data import LOGS, Case

NAMED_IN_PASSING, MENTIONS_PER_GUIDE = "named in passing", 12
PASTED, SHARE_PASTED_ALONE = "pasted code", 0.25
BURIED, LONG_PASTE = "buried in a paste", 500
AMONG_WORK = "among other work"
IN_PASSING = (
    "this is a {name} project. {prompt}",
    "we use {name} here, but leave that alone. {prompt}",
    "{prompt}, then run the {name} tests",
    "{prompt}. after that commit the {name} bump",
    "in src/{name}-setup.js: {prompt}",
)
IN_A_BRIEF = (
    "We are building a small web app with {name}.",
    "Assume the existing {name} code stays as it is.",
    "Stack: {name}, plain CSS, no other dependencies.",
    "**Backend ({name}):** keep the current structure.",
    "Please make these changes in the {name} project.",
    "[{name}] connecting...",
    "    at run (/home/dev/app/node_modules/{name}/dist/index.js:212:14)",
)
HEADINGS = ("# Context:", "# Tasks:", "## Requirements", "# Goal", "Steps:", "Expected outcome:")


class Composer:
    def __init__(self, cases: list[Case], chance: random.Random) -> None:
        self._chance = chance
        self._short = [p for p in _prompts_of(cases, "silence/coding") if len(p) < 99]
        self._work = _prompts_of(cases, "silence/real", "silence/own-code", "silence/coding")
        self._pastes = [text for text in _prompts_of(cases, LOGS) if len(text) > LONG_PASTE]

    def mentions(self, name: str) -> list[Case]:
        """Ordinary work, with a library named in passing."""
        prompts = self._chance.sample(self._short, MENTIONS_PER_GUIDE)
        texts = [self._chance.choice(IN_PASSING).format(name=name, prompt=p) for p in prompts]
        return [Case(text, NAMED_IN_PASSING) for text in texts]

    def long_briefs(self, names: list[str], count: int) -> list[Case]:
        """Pages of things to do, which say what the project is built with."""
        return [Case(self._brief(self._chance.choice(names)), "long briefs") for _ in range(count)]

    def pasted(self, case: Case) -> Case:
        """With its file in the prompt. People also paste one alone, which asks for nothing."""
        path, code = case.files[0]
        if self._chance.random() < SHARE_PASTED_ALONE:
            return Case(code, PASTED)
        parts = [code, case.prompt.replace(f"@{path}", "").strip()]
        self._chance.shuffle(parts)
        return Case("\n\n".join(parts), PASTED, source=case.source)

    def buried(self, case: Case) -> Case:
        """A question beside a person's long paste. In the logs themselves, few of those ask."""
        parts = [self._chance.choice(self._pastes), case.prompt]
        self._chance.shuffle(parts)
        return Case("\n\n".join(parts), BURIED, source=case.source)

    def among_work(self, case: Case) -> list[Case]:
        """A paragraph about other work, with this prompt in it and without."""
        parts = self._chance.sample(self._work, self._chance.randint(3, 6))
        without = Case(". ".join(parts), AMONG_WORK)
        parts.insert(self._chance.choice([0, -1, len(parts), len(parts)]), case.prompt)
        return [Case(". ".join(parts), AMONG_WORK, source=case.source), without]

    def _brief(self, name: str) -> str:
        chance = self._chance
        items = chance.sample(self._work, chance.randint(3, 16))
        lines = [f"{number}. {item}" for number, item in enumerate(items, 1)]
        mentions = chance.sample(IN_A_BRIEF, chance.randint(1, 3))
        spelling = chance.choice([name, name.title()])
        for line in [*mentions, *chance.sample(HEADINGS, 2)]:
            lines.insert(chance.randint(0, len(lines)), line.format(name=spelling))
        return "\n".join(lines)


def _prompts_of(cases: list[Case], *groups: str) -> list[str]:
    return [case.prompt for case in cases if case.group in groups]
