"""A tool call that concerns Gemini CLI itself, by `index/tool-calls.json`. No index is opened."""

import os

from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.core.owned import config_kind
from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

LONGEST_TEXT = 20_000
LONGEST_ERROR = 350
MOST_FILES = 50
_FILE_TOOLS = ("read_file", "write_file", "replace")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def need(situation: Situation) -> Need | None:
    event = situation.event
    calls = fastjson.loads(read_text(paths.shipped("index", "tool-calls.json")))
    if event.tool in _FILE_TOOLS:
        found = _file_need(calls, event, event.file)
    elif event.tool == "run_shell_command":
        found = _command_need(calls, event)
    elif event.tool == "web_fetch":
        found = _fetch_need(calls, event)
    else:
        found = _search_need(calls, event)
    if found:
        found.sources = [calls["source"]]
        situation.reasons.append("It concerns Gemini CLI itself.")
    return found


def _need(ask: str, pages: list[str], names: list[str], is_narrow: bool) -> Need:
    found = Need(ask, is_certain=True)
    found.pages = pages
    found.names = names
    found.only_those_pages = is_narrow
    return found


def _search_need(calls: "Any", event: wire.Event) -> Need | None:
    query = wire.text_at(event.arguments, "query")[:LONGEST_TEXT]
    is_ours = any(word in query.lower() for word in calls["search_words"])
    return _need(query, [], [], False) if event.tool == "google_web_search" and is_ours else None


def _file_need(calls: "Any", event: wire.Event, path: str) -> Need | None:
    kind = config_kind(path) if path else None
    for file in calls["files"]:
        if file.get("kind", "") == kind or _is_at(path.replace(os.sep, "/"), file):
            keys = _keys_in_play(event) if kind else []
            return _need(file["ask"], file["pages"], keys, True)
    return None


def _is_at(path: str, file: "Any") -> bool:
    is_within = any(folder in path for folder in file.get("within", ()))
    return is_within or path.endswith(tuple(file.get("endings", ())))


def _keys_in_play(event: wire.Event) -> list[str]:
    """The new ones first."""
    from gemdocs_hooks.hook.config_keys import keys_in

    old = keys_in(event.old_text[:LONGEST_TEXT])
    return sorted(keys_in(event.new_text[:LONGEST_TEXT]), key=old.__contains__)


def _command_need(calls: "Any", event: wire.Event) -> Need | None:
    command = wire.text_at(event.arguments, "command")[:LONGEST_TEXT]
    if "gemini" not in command.lower():
        return None
    from gemdocs_hooks.hook.shell import programs_in

    folder = os.path.join(event.cwd, wire.text_at(event.arguments, "dir_path"))
    for name, arguments in programs_in(command, calls["wrappers"]):
        if name in calls["programs"]:
            return _gemini_need(calls, arguments, _error_in(event.failed_output, calls))
        for word in arguments[:MOST_FILES] if name in calls["file_programs"] else []:
            path = os.path.normpath(os.path.join(folder, os.path.expanduser(word)))
            if found := _file_need(calls, event, path):
                return found
    return None


def _gemini_need(calls: "Any", arguments: list[str], error: str) -> Need:
    flags = [word.partition("=")[0] for word in arguments if word[0] == "-"]
    plain = [word for word in arguments if " " not in word]  # the rest is its prompt
    if error:
        plain = _subcommand(plain)
    if not plain and any(words in error.lower() for words in calls["usage_errors"]):
        return _need(f"{calls['usage_ask']} {error}", calls["command_pages"], flags, True)
    return _need(" ".join(["gemini", *plain, error]), calls["command_pages"], flags, False)


def _subcommand(words: list[str]) -> list[str]:
    return words[:2] if words and words[0].isalpha() else []


def _error_in(output: str, calls: "Any") -> str:
    """The lines that say what went wrong, amid warnings and usage text; else the last line."""
    lines = [line for line in output[-LONGEST_TEXT:].splitlines() if line.strip()]
    errors = [line for line in lines if any(word in line.lower() for word in calls["error_words"])]
    return " ".join(errors[:2] or lines[-1:])[:LONGEST_ERROR]


def _fetch_need(calls: "Any", event: wire.Event) -> Need | None:
    text = " ".join(wire.text_at(event.arguments, name) for name in ("prompt", "url"))
    words = text[:LONGEST_TEXT].split()
    asked = [w for w in words if "://" not in w and w.lower() not in calls["fetch_verbs"]]
    for word in words:
        page = _page_at(calls, word)
        if page is not None:
            ask = " ".join([*page.split("/"), *asked, "gemini cli"])
            return _need(ask, [page or "index", f"{page}/index"], [], True)
    return None


def _page_at(calls: "Any", word: str) -> str | None:
    """The page of the CLI's docs that an address means."""
    address = word.lower().partition("://")[2].removeprefix("www.").rstrip(".,;:)>\"'")
    address = address.replace("?", "#").partition("#")[0].rstrip("/") + "/"
    for site in calls["sites"] + calls["repositories"]:
        path = address.removeprefix(site + "/")
        if path != address and (site in calls["sites"] or not path or "docs/" in path):
            return path.rpartition("docs/")[2].strip("/").partition(".")[0]
    return None
