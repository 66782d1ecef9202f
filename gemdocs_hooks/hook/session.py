"""SessionStart: starts one detached refresh when something is out of date, and returns at once."""

import os

from gemdocs_hooks.core import environment, freshness, manifest, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.host import find_cli
from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.conversation import Conversation


def answer(event: wire.Event) -> wire.Reply:
    try:
        chosen = manifest.current_settings(manifest.load())["cli_path"]
    except GemdocsError:
        chosen = os.environ.get("GEMDOCS_CLI_PATH", "")
    if cli := find_cli(chosen):
        Conversation(event).note_cli(cli.identity)

    known = environment.known_environment()
    is_ready = known and environment.is_in_place(known)
    if is_ready and not freshness.why_stale(event.cwd, cli, walk_folders=False):
        return {}
    message = "" if known else _setup_news()
    _start_refresh(event.cwd, cli.path if cli else "")
    return wire.notice(message)


def _setup_news() -> str:
    """Says once that set-up has begun, and once why it failed."""
    status = environment.read_record(environment.SETUP_STATUS)
    stage, news = "begun", "Setting gemdocs up in the background. Docs follow in about a minute."
    if failure := status.get("failure"):
        stage, news = (
            "failed",
            f"gemdocs could not set itself up: {failure} Each start tries again.",
        )
    if status.get("told") == stage:
        return ""
    environment.write_record(environment.SETUP_STATUS, status | {"told": stage})
    return news


def _start_refresh(cwd: str, cli: str) -> None:
    from gemdocs_hooks.core.processes import start_detached
    from gemdocs_hooks.core.safety import child_environment

    script = os.path.join(paths.PACKAGE, "setup", "__main__.py")
    command = [environment.interpreter(), "-I", "-S", script, cwd, cli]
    start_detached(command, child_environment(*needed_logins(cwd)))


def needed_logins(cwd: str) -> tuple[str, ...]:
    """A refresh may install packages or fetch the CLI's docs, and uses git if a source does."""
    from gemdocs_hooks.core.logins import GIT_LOGINS, npm_logins

    project = manifest.trusted_project(cwd)
    files = [paths.settings_file(), project and os.path.join(project, paths.PROJECT_FILE)]
    uses_git = any(os.path.isfile(file) and b"git+" in read_bytes(file) for file in files)
    return ("PIP_", *npm_logins(project), *(GIT_LOGINS if uses_git else ()))
