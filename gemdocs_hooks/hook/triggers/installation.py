"""A command that may have installed or removed packages adds no docs, but starts a refresh."""

from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.hook.wire import Event

LONGEST_COMMAND = 2000
LAST_OUTPUT = 1500
_MANAGERS = {
    "pip", "pip3", "uv", "poetry", "pdm", "pipenv", "hatch", "rye", "pixi", "conda", "mamba",
    "npm", "pnpm", "yarn", "bun", "deno", "go", "cargo",
}  # fmt: skip
_VERBS = {
    "install", "i", "ci", "add", "get", "sync", "update", "upgrade", "up", "uninstall", "remove",
    "rm", "prune", "tidy", "download", "vendor", "fetch",
}  # fmt: skip
# What they print where a script or a build has called them.
_REPORTS = ("Successfully installed ", "\nInstalled ", " packages in ", "go: downloading ")
_TO_SPACES = str.maketrans(";&|()/", "      ")


def need(situation: Situation) -> None:
    event = situation.event
    if not event.session or not may_have_installed(event):
        return
    from gemdocs_hooks.core import environment
    from gemdocs_hooks.hook.session import look_now

    # Until set-up is done a look has news for the user, which the next prompt delivers.
    if environment.known_environment():
        look_now(event)


def may_have_installed(event: Event) -> bool:
    words = event.command[:LONGEST_COMMAND].translate(_TO_SPACES).split()
    for at, word in enumerate(words):
        if word in _MANAGERS and not _VERBS.isdisjoint(words[at + 1 : at + 4]):
            return True
    ending = event.tool_output[-LAST_OUTPUT:]
    return words[-1:] == ["yarn"] or any(report in ending for report in _REPORTS)
