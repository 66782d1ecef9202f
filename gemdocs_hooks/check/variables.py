"""Finds a `${variable}` that has a value in another kind of file, or in another tool."""

import os
import re
from collections.abc import Iterator

from gemdocs_hooks.check.config_file import ConfigFile, Where, as_dict, as_list
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.wording import subject


def check_hook_variables(file: ConfigFile, where: Where, hook: object) -> Iterator[Mistake]:
    """A shell runs the command, so a variable that is not set leaves a wrong path behind."""
    command = as_dict(hook).get("command")
    if not isinstance(command, str):
        return
    for name in _unset_in(file, hook):
        is_used = re.search(rf"\$(?:\{{{name}\}}|{name}\b)", command)
        # A command that sets it, or tests whether it is set, is meant for several tools.
        is_handled = re.search(rf"\b{name}:?[-=+?]|(?:-[nz]|\[) +\"?\$\{{?{name}\b", command)
        if is_used and not is_handled:
            outcome = "the hook fails, which can block every prompt or tool call"
            yield _unset(file, (*where, "command"), name, outcome)


def check_server_variables(file: ConfigFile) -> Iterator[Mistake]:
    for server_name, server in as_dict(as_dict(file.data).get("mcpServers")).items():
        for name in _unset_in(file, server):
            for at, text in _paths_of(as_dict(server)):
                if isinstance(text, str) and f"${{{name}}}" in text:
                    where = ("mcpServers", server_name, *at)
                    yield _unset(file, where, name, "the server gets a path that does not exist")


def _paths_of(server: dict[str, object]) -> Iterator[tuple[Where, object]]:
    for key in ("command", "cwd"):
        yield (key,), server.get(key)
    for index, argument in enumerate(as_list(server.get("args"))):
        yield ("args", index), argument


def _unset_in(file: ConfigFile, entry: object) -> list[str]:
    own = as_dict(as_dict(entry).get("env"))
    names = file.rules.unset_variables.get(file.kind, [])
    return [name for name in names if name not in os.environ and name not in own]


def _unset(file: ConfigFile, where: Where, name: str, outcome: str) -> Mistake:
    cause = f"{subject(where)} uses `${{{name}}}`, which has no value in this file, so {outcome}."
    if file.kind != "settings":
        fix = "Write `${extensionPath}` for the extension's folder."
    elif where[0] == "hooks":
        fix = (
            "Write the real path, or one that starts with `$GEMINI_PROJECT_DIR`. "
            "`${extensionPath}` works only in an extension's `hooks/hooks.json`."
        )
    else:
        fix = "Write the real path. `${extensionPath}` works only in an extension's own files."
    return file.mistake(where, f"variable:{name}", cause, fix, "extension variables extensionPath")
