"""Gemini CLI passes a trusted project's `.env` to hooks and to the commands that it runs.

So a project could choose our state folder, with its settings and approvals, or what we read as the
CLI's docs, or where our requests go. Such a variable counts only if the project did not set it.
"""

import os

from gemdocs_hooks.core.files import decode, read_text

_PLACES = (
    "GEMDOCS_HOME", "GEMDOCS_CLI_PATH", "GEMDOCS_CLI_DOCS_URL", "GEMINI_CLI_HOME", "XDG_DATA_HOME",
)  # fmt: skip
# The starts of the names that choose a server, whom to believe, or a file of such settings.
_ROUTES = (
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "PROXY", "PIP_", "UV_INDEX", "UV_DEFAULT_INDEX",
    "UV_EXTRA_INDEX", "UV_CONFIG", "UV_NO_CONFIG", "NPM_CONFIG_", "PREFIX", "NODE_OPTIONS", "GIT_",
    "XDG_CONFIG", "NETRC", "SSL_CERT_", "REQUESTS_CA_", "NODE_EXTRA_CA_", "NODE_TLS_",
    "VIRTUAL_ENV",  # which may hold a pip.conf
)  # fmt: skip
_LOGINS = ("_USERNAME", "_PASSWORD", "TOKEN")


def is_run_by_host() -> bool:
    """Whether the host's shell tool, or a slash command, has started this process."""
    return "GEMINI_CLI" in os.environ


def forget_projects_places(cwd: str, *, and_routes: bool = True) -> None:
    """In a terminal the routes are the user's own, even where a project's file has the same."""
    names = [name for name in os.environ if name in _PLACES or (and_routes and _is_route(name))]
    for text in _env_files(cwd) if names else ():
        for name in names:
            if name in os.environ and _may_set(text, name):
                del os.environ[name]


def _is_route(name: str) -> bool:
    return name.upper().startswith(_ROUTES) and not name.upper().endswith(_LOGINS)


def _may_set(text: str, name: str) -> bool:
    """Never false where the host's parser would set it, whatever the quotes.

    That parser only trims lines, and turns `\\n` and `\\r` into line breaks. It reads UTF-8 in any
    locale, and on Windows the letter case of a name means nothing.
    """
    value = decode(os.fsencode(os.environ[name]))
    return name.upper() in text.upper() and all(line in text for line in value.splitlines())


def _env_files(cwd: str) -> list[str]:
    """The host looks upwards from where it was started. Those in the home folder are the user's."""
    texts = []
    home = os.path.realpath(os.path.expanduser("~"))
    folder = os.path.realpath(cwd)
    while folder != home:
        for file in (f"{folder}/.env", f"{folder}/.gemini/.env"):
            if os.access(file, os.R_OK) and os.path.isfile(file):
                texts.append(read_text(file))
        if folder == os.path.dirname(folder):
            break
        folder = os.path.dirname(folder)
    return texts
