"""Installs gemdocs in a throw-away home, and shows what the real CLI then sends to its model."""

import html
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence

from bench.commands import GEMDOCS
from bench.hooks import CODING, QUESTION
from tests.support.background import wait_for_background
from tests.support.packages import CLI_VERSION, cli_executable
from tests.support.rig import Rig, call
from tests.support.stacks import depend_on

LIBRARY = "httpx==0.28.1"
LIBRARY_QUESTION = "how do I make httpx follow redirects?"
STALE_CODE = 'import httpx\n\nclient = httpx.Client(proxies="http://localhost:8030")\n'


def show(rig: Rig, prompt: str, expected: str, script: Sequence[dict] = ()) -> None:
    """Ends the demo unless the model gets docs with `expected`, or none where that is empty."""
    print(f'\n$ gemini --prompt "{prompt}"\n', flush=True)
    for step in script:
        print(f"The model calls {json.dumps(step['functionCall'])}\n")
    run = rig.prompt(prompt, script, args=["--yolo"] if script else [])
    if run.returncode or prompt not in run.seen:
        sys.exit(f"The prompt did not reach the model.\n{run.stderr}")
    added = re.search(r"<hook_context>(\[gemdocs\].*)</hook_context>", run.seen, re.S)
    docs = html.unescape(added[1]) if added else ""
    print(f"The model also gets:\n\n{docs}" if docs else "The model gets no docs.")
    if expected not in docs or bool(docs) != bool(expected):
        sys.exit(f"It should have had {f'docs with `{expected}`' if expected else 'none'}.")


def make_project(rig: Rig) -> None:
    print(f"\nThe project's requirements.txt names {LIBRARY}, which is installed in its .venv.")
    depend_on(rig.project, LIBRARY)


def main() -> None:
    print(f"Gemini CLI {CLI_VERSION}, a scripted model on loopback, and a throw-away home.")
    gemini = cli_executable()
    with Rig(gemini) as rig:
        rig.env["PATH"] = f"{gemini.parent}{os.pathsep}{rig.env['PATH']}"
        print("\n$ gemdocs install\n", flush=True)
        if subprocess.run([*GEMDOCS, "install"], cwd=rig.home, env=rig.env).returncode:
            sys.exit("The install failed.")
        make_project(rig)
        show(rig, CODING, "")
        wait_for_background(rig.root)  # the CLI's start set off the reading of the packages
        show(rig, LIBRARY_QUESTION, "follow_redirects")
        write = call("write_file", file_path="fetch.py", content=STALE_CODE)
        show(rig, "create fetch.py", "takes no `proxies`", [write])
        show(rig, QUESTION, "/restore")


if __name__ == "__main__":
    main()
