"""A user with a home and a project, who runs the real command and the real hook processes."""

import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

from tests.support.packages import ROOT

SMALL_DOCS = {
    "cli/checkpointing.md": "# Checkpointing\n\nRun `/restore` to bring back a checkpoint.\n",
    "cli/themes.md": "# Themes\n\nType `/theme` to pick a colour scheme.\n",
}


def write_files(folder: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def registered(name: str, event: str, extension: Path = ROOT) -> dict:
    """The entry that the host would run."""
    text = (
        (extension / "hooks" / "hooks.json").read_text().replace("${extensionPath}", str(extension))
    )
    groups = json.loads(text)["hooks"][event]
    return next(hook for group in groups for hook in group["hooks"] if hook["name"] == name)


def context_of(reply: dict) -> str:
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


class User:
    NO_SITE = "http://127.0.0.1:9/llms.txt"

    def __init__(self, home: Path, cli: Path) -> None:
        self.home, self.cli, self.project = home, cli, home / "project"
        self.fixed, self.state = home / ".gemini" / "gemdocs", home / "data" / "gemdocs"
        for folder in (self.project, home / "tmp"):
            folder.mkdir(parents=True, exist_ok=True)
        kept = {
            k: v for k, v in os.environ.items() if not k.startswith(("GEMDOCS_", "GEMINI_", "XDG_"))
        }
        self.env = kept | {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "XDG_DATA_HOME": str(home / "data"),
            "GEMDOCS_CLI_PATH": str(cli),
            "GEMDOCS_CLI_DOCS_URL": self.NO_SITE,
        }

    @classmethod
    def with_small_cli(cls, home: Path, version: str = "0.72.0") -> "User":
        package = {"package.json": json.dumps({"name": "@google/gemini-cli", "version": version})}
        docs = {f"bundle/docs/{name}": text for name, text in SMALL_DOCS.items()}
        return cls(
            home,
            write_files(
                home / "cli", package | docs | {"bundle/docs/index.md": "# Home\n\nHello.\n"}
            ),
        )

    def gemdocs(self, *arguments, status=0, stdin="", cwd=None, **env):
        """Run the command, and check its exit status unless `status` is None."""
        done = subprocess.run(
            [
                sys.executable,
                "-I",
                str(ROOT / "gemdocs_hooks" / "__main__.py"),
                *map(str, arguments),
            ],
            cwd=cwd or self.project,
            env=self.env | env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.gemdocs(*arguments, "--json", **options).stdout)

    def hook(self, name, event, payload, **env) -> dict:
        """Run a registered hook on fields or on raw bytes. It must exit 0 with one JSON object."""
        if isinstance(payload, dict):
            usual = {
                "session_id": str(uuid.uuid4()),
                "cwd": str(self.project),
                "hook_event_name": event,
            }
            payload = json.dumps(usual | payload).encode()
        entry = registered(name, event)
        done = subprocess.run(
            ["bash", "-c", entry["command"]],
            input=payload,
            cwd=self.project,
            env=self.env | entry["env"] | env,
            capture_output=True,
            timeout=60,
        )
        assert done.returncode == 0, done.stdout
        reply = json.loads(done.stdout.decode("ascii"))
        assert isinstance(reply, dict)
        return reply

    def ask(self, prompt: str, env=None, **fields) -> str:
        """The context that the prompt hook adds."""
        payload = {"prompt": prompt, **fields}
        return context_of(self.hook("gemdocs-prompt", "BeforeAgent", payload, **(env or {})))

    def trust(self, *folders: Path) -> None:
        rules = {str(folder): "TRUST_FOLDER" for folder in folders}
        write_files(self.home, {".gemini/trustedFolders.json": json.dumps(rules)})
