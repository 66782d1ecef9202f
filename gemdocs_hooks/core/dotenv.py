"""Gemini CLI passes a trusted project's `.env` to hooks and to the commands that it runs.

So a project could choose our state folder, with its settings and approvals, or what we read as the
CLI's docs. A variable that names a place counts only if the project did not set it.
"""

import os

from gemdocs_hooks.core.files import read_text

PLACES = (
    "GEMDOCS_HOME", "GEMDOCS_CLI_PATH", "GEMDOCS_CLI_DOCS_URL", "GEMINI_CLI_HOME", "XDG_DATA_HOME",
)  # fmt: skip


def forget_projects_places(cwd: str) -> None:
    values = {name: os.environ[name] for name in PLACES if os.environ.get(name)}
    if not values:
        return
    for text in _env_files(cwd):
        for name, value in values.items():
            # The host turns `\n` in a value into a line break, and changes nothing else.
            if name in text and all(line in text for line in value.splitlines()):
                os.environ.pop(name, None)


def _env_files(cwd: str) -> list[str]:
    """The host looks upwards from where it was started. Those in the home folder are the user's."""
    texts = []
    home = os.path.expanduser("~")
    folder = os.path.abspath(cwd)
    while folder not in (home, os.path.dirname(folder)):
        for file in (f"{folder}/.env", f"{folder}/.gemini/.env"):
            if os.access(file, os.R_OK) and os.path.isfile(file):
                texts.append(read_text(file))
        folder = os.path.dirname(folder)
    return texts
