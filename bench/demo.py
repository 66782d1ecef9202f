"""Installs gemdocs in a throw-away home, and shows what the real CLI then sends to its model."""

import html
import os
import re
import subprocess
import sys

from bench.commands import GEMDOCS
from bench.hooks import CODING, QUESTION
from tests.support.packages import CLI_VERSION, cli_executable
from tests.support.rig import Rig

ANSWER = "/restore"


def added_docs(rig: Rig, prompt: str) -> str:
    print(f'\n$ gemini --prompt "{prompt}"\n', flush=True)
    run = rig.prompt(prompt)
    if run.returncode or prompt not in run.seen:
        sys.exit(f"The prompt did not reach the model.\n{run.stderr}")
    added = re.search(r"<hook_context>(\[gemdocs\].*)</hook_context>", run.seen, re.S)
    docs = html.unescape(added[1]) if added else ""
    print(f"The model also gets:\n\n{docs}" if docs else "The model gets no docs.")
    return docs


def main() -> None:
    print(f"Gemini CLI {CLI_VERSION}, a scripted model on loopback, and a throw-away home.")
    gemini = cli_executable()
    with Rig(gemini) as rig:
        rig.env["PATH"] = f"{gemini.parent}{os.pathsep}{rig.env['PATH']}"
        print("\n$ gemdocs install\n", flush=True)
        if subprocess.run([*GEMDOCS, "install"], cwd=rig.project, env=rig.env).returncode:
            sys.exit("The install failed.")
        if ANSWER not in added_docs(rig, QUESTION):
            sys.exit(f"The question should have had the docs of `{ANSWER}`.")
        if added_docs(rig, CODING):
            sys.exit("The coding prompt should have had no docs.")


if __name__ == "__main__":
    main()
