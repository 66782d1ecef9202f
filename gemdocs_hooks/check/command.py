"""A custom command: `commands/**/*.toml`."""

import re
from collections.abc import Iterator

from gemdocs_hooks.check.config_file import ConfigFile, as_dict
from gemdocs_hooks.check.mistake import SUSPICION, Mistake
from gemdocs_hooks.check.rules import HostRules
from gemdocs_hooks.check.schemas import check_by_schema
from gemdocs_hooks.check.shape import Handling
from gemdocs_hooks.check.toml_syntax import parse_toml

_CONSEQUENCE = "the command is skipped"
_NO_PROMPT = "required:command:prompt"


def parse(path: str, text: str, rules: HostRules) -> ConfigFile:
    file = ConfigFile(path, text, "command", rules, _CONSEQUENCE, "custom commands TOML")
    parse_toml(file)
    return file


def check(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    mistakes = list(check_by_schema(file, "command", rules, Handling(_CONSEQUENCE)))
    tables = [key for key, value in file.data.items() if "prompt" in as_dict(value)]
    if tables and any(mistake.identity == _NO_PROMPT for mistake in mistakes):
        cause = f"`prompt` is required at the top level, not in a table, so {_CONSEQUENCE}."
        fix = "Remove the table header, leaving `prompt` and `description` as top-level keys."
        yield file.mistake((tables[0],), _NO_PROMPT, cause, fix)
        return
    yield from mistakes
    if isinstance(file.data.get("prompt"), str):
        yield from _check_prompt(file, file.data["prompt"], rules)


def _check_prompt(file: ConfigFile, prompt: str, rules: HostRules) -> Iterator[Mistake]:
    for trigger in ("!{", "@{"):
        if _is_unclosed(prompt, trigger) and rules.refuses("prompt", "unclosed brace"):
            cause = (
                f"A `{trigger}` in `prompt` is unclosed, so the command fails each time it runs."
            )
            fix = "Add the closing `}`; braces inside it must be balanced."
            yield file.mistake(("prompt",), f"unclosed:{trigger}", cause, fix)
    if "$ARGUMENTS" in prompt and "{{args}}" not in prompt:
        cause = "Gemini CLI does not replace `$ARGUMENTS`."
        yield file.mistake(("prompt",), f"{SUSPICION}:arguments", cause, "Write `{{args}}`.")


def _is_unclosed(prompt: str, trigger: str) -> bool:
    depth = 0
    for brace in re.findall(r"[!@]?\{|\}", prompt):
        if depth or brace == trigger:
            depth += -1 if brace == "}" else 1
    return depth > 0
