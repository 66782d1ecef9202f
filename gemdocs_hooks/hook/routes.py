"""Matches a tool call with `index/routes.json`. No index is opened for a call that none names."""

import os

from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.core.owned import kind_of
from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.shell import programs_in

LONGEST_TEXT = 20_000
LONGEST_ERROR = 350
MOST_KEYS = 200
MOST_FILES = 50
DEEPEST_KEY = 16
_FILE_TOOLS = ("read_file", "write_file", "replace")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Need:
    """What to look up: the definitions of `names`, and the best passages for `ask`.

    The definitions come from `pages`. With `is_narrow`, so does the rest, if such pages exist.
    """

    def __init__(
        self, ask: str, pages: list[str], names: list[str], is_narrow: bool = False
    ) -> None:
        self.ask, self.pages, self.names, self.is_narrow = ask, pages, names, is_narrow


def need_of(event: wire.Event) -> Need | None:
    routes = fastjson.loads(read_text(paths.shipped("index", "routes.json")))
    if event.tool in _FILE_TOOLS:
        return _file_need(routes, event, event.file)
    if event.tool == "run_shell_command":
        return _command_need(routes, event)
    if event.tool == "web_fetch":
        return _fetch_need(routes, event)
    query = wire.text_at(event.arguments, "query")[:LONGEST_TEXT]
    is_ours = any(word in query.lower() for word in routes["search_words"])
    return Need(query, [], []) if event.tool == "google_web_search" and is_ours else None


def _file_need(routes: "Any", event: wire.Event, path: str) -> Need | None:
    kind, path = kind_of(path) if path else None, path.replace(os.sep, "/")
    for route in routes["files"]:
        is_named = path.endswith(tuple(route.get("endings", ())))
        is_within = any(folder in path for folder in route.get("within", ()))
        if is_named or is_within or route.get("kind", "") == kind:
            old = _keys(event.old_text)
            keys = sorted(_keys(event.new_text) if kind else [], key=old.__contains__)
            return Need(route["ask"], route["pages"], keys, is_narrow=True)
    return None


def _command_need(routes: "Any", event: wire.Event) -> Need | None:
    command = wire.text_at(event.arguments, "command")[:LONGEST_TEXT]
    if "gemini" not in command.lower():
        return None
    folder = os.path.join(event.cwd, wire.text_at(event.arguments, "dir_path"))
    for name, arguments in programs_in(command, routes["wrappers"]):
        if name in routes["programs"]:
            flags = [word.partition("=")[0] for word in arguments if word[0] == "-"]
            plain = [word for word in arguments if " " not in word]  # the rest is its prompt
            if error := _error_in(event.failed_output, routes["error_words"]):
                plain = plain[:2] if plain and plain[0].isalpha() else []  # a subcommand
                if not plain and any(words in error.lower() for words in routes["usage_errors"]):
                    return Need(
                        f"{routes['usage_ask']} {error}", routes["command_pages"], flags, True
                    )
            return Need(" ".join(["gemini", *plain, error]), routes["command_pages"], flags)
        for word in arguments[:MOST_FILES] if name in routes["file_programs"] else []:
            path = os.path.normpath(os.path.join(folder, os.path.expanduser(word)))
            if need := _file_need(routes, event, path):
                return need
    return None


def _error_in(output: str, words: list[str]) -> str:
    """The lines that say what went wrong, amid warnings and usage text; else the last line."""
    lines = [line for line in output[-LONGEST_TEXT:].splitlines() if line.strip()]
    errors = [line for line in lines if any(word in line.lower() for word in words)]
    return " ".join(errors[:2] or lines[-1:])[:LONGEST_ERROR]


def _fetch_need(routes: "Any", event: wire.Event) -> Need | None:
    text = " ".join(wire.text_at(event.arguments, name) for name in ("prompt", "url"))
    words = text[:LONGEST_TEXT].split()
    for word in words:
        address = word.lower().partition("://")[2].removeprefix("www.").rstrip(".,;:)>\"'")
        address = address.replace("?", "#").partition("#")[0].rstrip("/") + "/"
        for site in routes["sites"] + routes["repositories"]:
            path = address.removeprefix(site + "/")
            if path != address and (site in routes["sites"] or not path or "docs/" in path):
                page = path.rpartition("docs/")[2].strip("/").partition(".")[0]
                asked = [
                    w for w in words if "://" not in w and w.lower() not in routes["fetch_verbs"]
                ]
                ask = " ".join([*page.split("/"), *asked, "gemini cli"])
                return Need(ask, [page or "index", f"{page}/index"], [], is_narrow=True)
    return None


def _keys(text: str) -> list[str]:
    """The keys of JSON, as dotted paths, or else of TOML or YAML. A fragment will do."""
    text, keys = text[:LONGEST_TEXT], []
    parts, parents = text.replace('\\"', "").split('"'), list[str]()
    for string, after in zip(parts[1::2], parts[2::2], strict=False):
        is_key = after.lstrip().startswith(":")
        if is_key and len(parents) < DEEPEST_KEY:
            keys.append(".".join([*filter(None, parents), string]))
        for bracket in after:
            if bracket == "{":
                parents.append(string if is_key else "")
                is_key = False
            elif bracket == "}":
                del parents[-1:]
    for line in text.splitlines():
        key = line.replace("=", ":").partition(":")[0].strip()
        if key.isidentifier() and key != line.strip():
            keys.append(key)
    return list(dict.fromkeys(keys))[:MOST_KEYS]
