"""The variables by which git, npm and Python's indexes log in, which no other child gets."""

import os

from gemdocs_hooks.core.files import read_text

# The agent, settings made through the environment, and what GitHub's credential helper reads.
GIT_LOGINS = ("SSH_AUTH_SOCK", "GIT_CONFIG", "GIT_SSL", "GH_TOKEN", "GITHUB_TOKEN")
INDEX_LOGINS = ("PIP_", "UV_INDEX", "UV_DEFAULT_INDEX", "UV_EXTRA_INDEX")


def npm_logins(project: str) -> tuple[str, ...]:
    """Also those that the user's configuration, or a trusted project's, takes tokens from."""
    logins = ["NPM_", "NODE_AUTH_TOKEN"]
    for file in filter(os.path.isfile, _npm_configurations(project)):
        for use in read_text(file).split("${")[1:]:
            name = use.partition("}")[0].rstrip("?").upper()
            if name.isidentifier():
                logins.append(f"{name}=")
    return tuple(logins)


def users_npmrc() -> str:
    chosen = os.environ.get("npm_config_userconfig") or os.environ.get("NPM_CONFIG_USERCONFIG")  # noqa: SIM112
    return os.path.expanduser(chosen or "~/.npmrc")


def _npm_configurations(project: str) -> list[str]:
    files = [users_npmrc()]
    while project and project != os.path.dirname(project):
        files.append(os.path.join(project, ".npmrc"))
        project = os.path.dirname(project)
    return files
