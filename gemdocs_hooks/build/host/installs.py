"""Which install of the CLI to index, and its settings schema."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.build.store.shelf import digest_of
from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.files import publish
from gemdocs_hooks.core.host import Cli, find_cli
from gemdocs_hooks.core.safety import child_environment

if TYPE_CHECKING:
    from gemdocs_hooks.core.records import KnownCli

MEMO = "last-cli.json"
VERSION_SECONDS = 30


def current_cli(chosen: str, ask_again: bool = False) -> "KnownCli | None":
    """With none in reach, it is the last one seen, whose stored pages still serve.

    A shim does not change when the CLI behind it does, so a sync has it `ask_again`.
    """
    last = _last()
    cli = find_cli(chosen)
    if not cli and last and os.path.exists(last["path"]):
        cli = Cli(last["path"])
    if not cli:
        return last
    version = cli.version or _version_behind(cli, last, ask_again)
    return {"identity": cli.identity, "path": cli.path, "version": version, "schema": ""}


def _version_behind(executable: Cli, last: "KnownCli | None", ask_again: bool) -> str:
    known = last["version"] if last and last["identity"] == executable.identity else ""
    if known and not ask_again:
        return known
    return _ask_version(executable) or known


def remember(cli: "KnownCli | None") -> None:
    if cli and (memo := cli | {"schema": ""}) != _last():
        publish(paths.state(MEMO), fastjson.dumps(memo).encode(), durable=False)


def _last() -> "KnownCli | None":
    memo = fastjson.read_object(paths.state(MEMO))
    identity, path, version = (str(memo.get(key, "")) for key in ("identity", "path", "version"))
    return {"identity": identity, "path": path, "version": version, "schema": ""} if path else None


def _ask_version(cli: Cli) -> str:
    """A lone executable or a version manager's shim can only be asked."""
    with tempfile.TemporaryDirectory() as empty:
        try:
            said = subprocess.run(
                [shutil.which(cli.path) or cli.path, "--version"],
                cwd=empty,
                env=child_environment(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=VERSION_SECONDS,
                check=False,
            ).stdout.decode(errors="replace")
        except (OSError, subprocess.TimeoutExpired):
            return ""
    return found[0] if (found := re.search(r"^\d+\.\d+\.\d+[\w.+-]*", said, re.MULTILINE)) else ""


def cached_schema(package: str, version: str, folder: str, gemdocs: str) -> str:
    """The name of the file in `folder` that holds the install's schema. Raises GemdocsError."""
    name = f"{digest_of(ascii((package, version, gemdocs)).encode())}.schema"
    if not os.path.exists(path := os.path.join(folder, name)):
        from gemdocs_hooks.build.host.host_schema import extract_schema

        publish(path, extract_schema(Path(package)))
    return name
