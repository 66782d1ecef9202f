"""The variables by which git and npm log in, which no other child process gets."""

import os

from gemdocs_hooks.core.files import read_text

# The agent, settings made through the environment, and what GitHub's credential helper reads.
GIT_LOGINS = ("SSH_AUTH_SOCK", "GIT_CONFIG", "GIT_SSL", "GH_TOKEN", "GITHUB_TOKEN")


def npm_logins(project: str) -> tuple[str, ...]:
    """Also those that the user's configuration, or a trusted project's, takes tokens from."""
    chosen = os.environ.get("npm_config_userconfig") or os.environ.get("NPM_CONFIG_USERCONFIG")  # noqa: SIM112
    files = [os.path.expanduser(chosen or "~/.npmrc")]
    while project and project != os.path.dirname(project):
        files.append(os.path.join(project, ".npmrc"))
        project = os.path.dirname(project)
    text = "".join([read_text(file) for file in files if os.path.isfile(file)])
    names = [use.partition("}")[0].rstrip("?").upper() for use in text.split("${")[1:]]
    return ("NPM_", "NODE_AUTH_TOKEN", *[f"{name}=" for name in names if name.isidentifier()])
