"""Each command and each API call, as a process of its own."""

import shlex
import sys
from functools import partial

from bench.hooks import BARE, QUESTION
from bench.measure import Case
from tests.support.packages import ROOT
from tests.support.user import User, write_files

GEMDOCS = [sys.executable, "-I", ROOT / "gemdocs_hooks" / "__main__.py"]
PAGE, SECTION = "gemini-cli/cli/checkpointing", "Enabling the feature"
ADD, REMOVE, MUTE, UNMUTE = "add notes notes", "remove notes", f"mute {PAGE}", f"mute --undo {PAGE}"
UNLABEL = f"label {PAGE} --tag mine --remove"
PROJECT = {
    "notes/deploy.md": "# Deploy\n\nRun `make deploy`.\n",
    ".gemini/settings.json": '{"general": {"vimMode": true}}',
    "package.json": '{"name": "shop"}',
}

# The command, the API call, and the commands that go before and after either, untimed.
ACTIONS = [
    ("--help", "", "", ""),
    (f"search '{QUESTION}'", f"search({QUESTION!r})", "", ""),
    ("", f"find_document({QUESTION!r})", "", ""),
    ("", "search_by_keywords(['checkpoint', 'restore'])", "", ""),
    (f"why '{QUESTION}'", f"why({QUESTION!r})", "", ""),
    ("hook", "", "", ""),
    (f"get {PAGE}", f"get_document_content({PAGE!r})", "", ""),
    (f"get {PAGE} --section '{SECTION}'", f"get_document_section({PAGE!r}, {SECTION!r})", "", ""),
    ("", f"resolve_doc_id({PAGE!r})", "", ""),
    (f"related {PAGE}", f"related({PAGE!r})", "", ""),
    ("list", "list_documents()", "", ""),
    ("", "get_docs_by_tag('sessions')", "", ""),
    ("", "get_docs_by_category('cli')", "", ""),
    ("sources", "list_sources()", "", ""),
    ("", "detect_sources()", "", ""),
    ("stats", "stats()", "", ""),
    ("config", "get_config()", "", ""),
    ("config budget 4000", "set_config('budget', 4000)", "", ""),
    (MUTE, f"mute({PAGE!r})", "", UNMUTE),
    ("", f"unmute({PAGE!r})", MUTE, ""),
    (f"label {PAGE} --tag mine", f"label_page({PAGE!r}, tags=['mine'])", "", UNLABEL),
    ("check", "check()", "", ""),
    ("doctor", "doctor()", "", ""),
    ("verify", "verify()", "", ""),
    ("drift", "detect_drift()", "", ""),
    ("", "cleanup_drift()", "", ""),
    ("sync", "sync()", "", ""),
    ("", "refresh_index()", "", ""),
    (ADD, "add_source('notes', 'notes')", "", REMOVE),
    (REMOVE, "remove_source('notes')", ADD, ""),
    ("install", "install()", "", ""),
]
# Each of these costs about a whole build, to run or to undo.
HEAVY = [
    ("audit", "audit()", "", ""),
    ("reindex", "reindex()", "", ""),
    ("clear-cache", "clear_cache()", "", "sync"),
    ("uninstall", "uninstall()", "", "install"),
]


def command_cases(user: User, heavy: bool) -> list[Case]:
    actions = ACTIONS + HEAVY * heavy
    return _cases(user, [(c, [*GEMDOCS, *shlex.split(c)], *around) for c, _, *around in actions])


def api_cases(user: User, heavy: bool) -> list[Case]:
    actions = ACTIONS + HEAVY * heavy
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from gemdocs_hooks import api; api."
    python = [sys.executable, "-I", "-c"]
    return _cases(user, [(call, [*python, start + call], *around) for _, call, *around in actions])


def _cases(user: User, rows: list[tuple]) -> list[Case]:
    def untimed(command: str) -> None:
        if command:
            user.gemdocs(*shlex.split(command))

    absent = {name: text for name, text in PROJECT.items() if not (user.project / name).exists()}
    write_files(user.project, absent)
    bare = Case(BARE, [sys.executable, "-I", "-S", "-c", ""])
    return [bare] + [
        Case(
            "`" + name.replace(PAGE, "ID").replace(QUESTION, "…").replace(SECTION, "…") + "`",
            command,
            bare,
            stdin=(ROOT / "hooks" / "samples" / "before_agent.json").read_text,
            before=partial(untimed, before),
            after=partial(untimed, after),
        )
        for name, command, before, after in rows
        if name
    ]
