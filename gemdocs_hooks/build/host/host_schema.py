"""Asks an installed Gemini CLI what it accepts in its configuration files."""

import dataclasses
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.host.host_rules import rules_from
from gemdocs_hooks.check.rules import SCHEMA_FORMAT
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.paths import command, shipped
from gemdocs_hooks.core.safety import child_environment

TIMEOUT_SECONDS = 60
_SCRIPT = Path(__file__).with_suffix(".mjs")
_SMALL_HEAP = "--max-semi-space-size=1"  # saves 30 MB, at no cost in time


def extract_schema(package: Path) -> bytes:
    """The JSON that `load_rules` reads, for the CLI whose package.json is in this folder."""
    try:
        manifest = json_bytes.loads((package / "package.json").read_bytes())
        pieces = _ask_node(package.resolve() / manifest["bin"]["gemini"])
        rules = rules_from(manifest["version"], pieces)
    except subprocess.TimeoutExpired as error:
        raise _no_schema(package, f"it took over {TIMEOUT_SECONDS} seconds") from error
    except (OSError, ValueError, LookupError, TypeError, subprocess.SubprocessError) as error:
        raise _no_schema(package, "its code did not load") from error
    if not rules.schemas and not rules.claims:
        raise _no_schema(package, "its code did not load")
    return json_bytes.dumps({"format": SCHEMA_FORMAT, "rules": dataclasses.asdict(rules)})


def _no_schema(package: Path, reason: str) -> GemdocsError:
    return GemdocsError(
        f"No settings schema could be read from the Gemini CLI in {package}: {reason}.",
        f"Install Gemini CLI from npm, or update gemdocs, then run {command('sync')}.",
    )


def _ask_node(entry: Path) -> dict[str, Any]:
    """The pieces that `host_schema.mjs` took, even if the CLI's code then crashed or hung."""
    node = shutil.which("node")
    if not node:
        raise GemdocsError(
            "Node.js is not on PATH, so Gemini CLI's settings schema cannot be read.",
            f"Put `node` on PATH, then run {command('sync')}.",
        )
    # The CLI's loaders read and rewrite files in its home and in the working folder.
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "schema.json")
        Path(scratch, ".env").touch()  # or the CLI would look for one in the folders above
        environment = _isolated_environment(scratch)
        claims = shipped("index", "rules", "claims.json")
        try:
            subprocess.run(
                [_real_node(node, environment), _SMALL_HEAP, _SCRIPT, entry, claims, output],
                cwd=scratch,
                env=environment | {"HOME": scratch, "USERPROFILE": scratch},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError:
            if not output.exists():
                raise
        return dict(json_bytes.loads(output.read_bytes()))


def _isolated_environment(scratch: str) -> dict[str, str]:
    """Nothing of this user's or this project's may change what the loaders do."""
    environment = {}
    for name, value in child_environment().items():
        if not name.startswith(("GEMINI_", "CLAUDE_")):
            environment[name] = value
    return environment | {
        "GEMINI_CLI_HOME": scratch,
        "GEMINI_CLI_SYSTEM_SETTINGS_PATH": os.path.join(scratch, "system", "settings.json"),
        "NODE_OPTIONS": "",
    }


def _real_node(node: str, environment: dict[str, str]) -> str:
    """The binary behind a version manager's shim, which itself needs the user's real home."""
    return subprocess.check_output(
        [node, "--print", "process.execPath"],
        cwd=environment["GEMINI_CLI_HOME"],
        env=environment,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    ).strip()
