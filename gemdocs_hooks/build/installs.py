"""Which install of the CLI to index, and its settings schema."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.build.plan import ask_version
from gemdocs_hooks.build.shelf import digest_of
from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.files import publish, read_text
from gemdocs_hooks.core.host import Cli, find_cli

if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import KnownCli

MEMO = "last-cli.json"


def current_cli(chosen: str) -> "KnownCli | None":
    """With none in reach, it is the last one seen, whose stored pages still serve."""
    last = _last()
    cli = find_cli(chosen) or (Cli(last["path"]) if last and os.path.exists(last["path"]) else None)
    if not cli:
        return last
    is_last = last and last["identity"] == cli.identity
    version = last["version"] if last and is_last else cli.version or ask_version(cli)
    return {"identity": cli.identity, "path": cli.path, "version": version, "schema": ""}


def remember(cli: "KnownCli | None") -> None:
    if cli and (memo := cli | {"schema": ""}) != _last():
        publish(paths.state(MEMO), fastjson.dumps(memo).encode(), durable=False)


def _last() -> "KnownCli | None":
    try:
        last: KnownCli = fastjson.loads(read_text(paths.state(MEMO)))
    except (OSError, ValueError):
        return None
    return last


def cached_schema(package: str, version: str, folder: str, gemdocs: str) -> str:
    """The name of the file in `folder` that holds the install's schema. Raises GemdocsError."""
    name = f"{digest_of(ascii((package, version, gemdocs)).encode())}.schema"
    if not os.path.exists(path := os.path.join(folder, name)):
        from gemdocs_hooks.build.host_schema import extract_schema

        publish(path, extract_schema(Path(package)))
    return name
