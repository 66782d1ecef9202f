"""Looks whether anything is out of date, and if so starts one detached refresh and returns."""

import os
import time

from gemdocs_hooks.core import environment, freshness, host_settings, manifest, paths, scopes
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.host import Cli, find_cli
from gemdocs_hooks.core.trust import is_trusted
from gemdocs_hooks.hook import looks, wire
from gemdocs_hooks.hook.conversation import Conversation

SECONDS_BETWEEN_FAILED_SET_UPS = 600


def answer(event: wire.Event) -> wire.Reply:
    """SessionStart."""
    looks.note(event)
    return wire.with_notice(_look(event, retries_set_up=True), wire.notice(_requests(event)))


def _requests(event: wire.Event) -> str:
    """The project's sources that the last sync found waiting for approval."""
    try:
        last = manifest.load()
    except GemdocsError:
        return ""
    if not any(scope["notices"] for scope in last["scopes"].values()):
        return ""
    if freshness.why_reconfigured(last, event.cwd) not in ("", freshness.DEPENDENCIES_CHANGED):
        return ""  # the first prompt after the refresh tells of what waits then
    from gemdocs_hooks.search.index import Index

    waiting = list(Index(event.cwd).notices.values())
    return "\n".join(Conversation(event).claim_notices(waiting))


def look_now(event: wire.Event) -> wire.Reply:
    """What any other hook calls, unless the user has switched the start hook off.

    The reply is empty, or a notice about set-up for `wire.with_notice`.
    """
    if not looks.note(event) or _is_switched_off(event.cwd):
        return {}
    return _look(event, retries_set_up=not _has_set_up_just_failed())


def _is_switched_off(cwd: str) -> bool:
    layers = host_settings.layers_in_force(cwd if is_trusted(cwd) else "")
    return "gemdocs-refresh" in host_settings.disabled_hooks(layers)


def _has_set_up_just_failed() -> bool:
    if not environment.read_record(environment.SETUP_STATUS).get("failure"):
        return False
    age = time.time() - os.path.getmtime(paths.fixed(environment.SETUP_STATUS))
    return abs(age) < SECONDS_BETWEEN_FAILED_SET_UPS


def _look(event: wire.Event, retries_set_up: bool) -> wire.Reply:
    cli = _running_cli()
    if cli:
        Conversation(event).note_cli(cli.identity)
    known = environment.known_environment()
    if not known:
        news = _setup_news()
        if retries_set_up:
            _start_refresh(event.cwd, cli)
        return wire.notice(news)
    is_in_place = environment.is_in_place(known)
    if not is_in_place or freshness.why_stale(event.cwd, cli, walk_folders=False):
        _start_refresh(event.cwd, cli)
    return {}


def _running_cli() -> Cli | None:
    try:
        chosen = manifest.current_settings(manifest.load())["cli_path"]
    except GemdocsError:
        chosen = os.environ.get("GEMDOCS_CLI_PATH", "")
    return find_cli(chosen)


def _setup_news() -> str:
    """Says once that set-up has begun, and once why it failed."""
    status = environment.read_record(environment.SETUP_STATUS)
    if status.get("failure"):
        stage = "failed"
        news = f"gemdocs could not set itself up: {status['failure']} Each start tries again."
    else:
        stage = "begun"
        news = "Setting gemdocs up in the background. Docs follow in about a minute."
    if status.get("told") == stage:
        return ""
    environment.write_record(environment.SETUP_STATUS, status | {"told": stage})
    return news


def _start_refresh(cwd: str, cli: Cli | None) -> None:
    from gemdocs_hooks.core.processes import start_detached
    from gemdocs_hooks.core.safety import child_environment

    script = os.path.join(paths.PACKAGE, "setup", "__main__.py")
    command = [environment.interpreter(), "-I", "-S", script, cwd, cli.path if cli else ""]
    start_detached(command, child_environment(*needed_logins(cwd)))


def needed_logins(cwd: str) -> tuple[str, ...]:
    """A refresh may install packages or fetch the CLI's docs, and uses git if a source does."""
    from gemdocs_hooks.core.logins import GIT_LOGINS, INDEX_LOGINS, npm_logins

    project = scopes.trusted_project(cwd)
    logins = (*INDEX_LOGINS, *npm_logins(project))
    files = [paths.settings_file()]
    if project:
        files.append(os.path.join(project, paths.PROJECT_FILE))
    if any(os.path.isfile(file) and b"git+" in read_bytes(file) for file in files):
        return (*logins, *GIT_LOGINS)
    return logins
