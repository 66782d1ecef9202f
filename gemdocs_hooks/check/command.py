"""A custom command: `commands/**/*.toml`."""

import re
from collections.abc import Iterator

from gemdocs_hooks.check.document import Document
from gemdocs_hooks.check.mistake import SUSPICION, Mistake
from gemdocs_hooks.check.rules import Rules, table
from gemdocs_hooks.check.shape import Reading, check_shape
from gemdocs_hooks.check.toml_syntax import parse_toml

_CONSEQUENCE = "the command is skipped"


def parse(path: str, text: str, rules: Rules) -> Document:
    return parse_toml(path, text, "custom commands TOML", _CONSEQUENCE)


def check(document: Document, rules: Rules) -> Iterator[Mistake]:
    for key, value in document.data.items():
        if isinstance(value, dict) and "prompt" in value and "prompt" not in document.data:
            cause = f"`prompt` is required at the top level, not in a table, so {_CONSEQUENCE}."
            fix = "Remove the table header, leaving `prompt` and `description` as top-level keys."
            yield document.mistake((key,), "required:command:prompt", cause, fix)
            return
    yield from check_shape(document, table("command"), Reading(_CONSEQUENCE))
    if not isinstance(prompt := document.data.get("prompt"), str):
        return
    for trigger in ("!{", "@{"):
        if _is_unclosed(prompt, trigger):
            cause = (
                f"A `{trigger}` in `prompt` is unclosed, so the command fails each time it runs."
            )
            fix = "Add the closing `}`; braces inside it must be balanced."
            yield document.mistake(("prompt",), f"unclosed:{trigger}", cause, fix)
    if "$ARGUMENTS" in prompt and "{{args}}" not in prompt:
        cause = "Gemini CLI does not replace `$ARGUMENTS`."
        yield document.mistake(("prompt",), f"{SUSPICION}:arguments", cause, "Write `{{args}}`.")


def _is_unclosed(prompt: str, trigger: str) -> bool:
    depth = 0
    for brace in re.findall(r"[!@]?\{|\}", prompt):
        if depth or brace == trigger:
            depth += -1 if brace == "}" else 1
    return depth > 0
