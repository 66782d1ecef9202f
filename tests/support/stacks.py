"""The projects of `training/stacks/`, installed once under `.tools/`."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from filelock import FileLock

from tests.support.packages import ROOT, TOOLS


def installed_stack(name: str) -> Path:
    project = TOOLS / "stacks" / name
    project.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{project}.lock"):
        if not (project / ".git").exists():
            source = ROOT / "training" / "stacks" / name
            without_cases = shutil.ignore_patterns("*.jsonl")
            shutil.copytree(source, project, ignore=without_cases, dirs_exist_ok=True)
            _install(project)
            subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
    return project.resolve()


def _install(project: Path) -> None:
    if (project / "package.json").exists():
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(["npm", "install", *flags], cwd=project, check=True)
    if (project / "pyproject.toml").exists():
        pins = tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"]
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=project, check=True)
        pip = [".venv/bin/python", "-m", "pip", "install", "--quiet", "--no-compile"]
        subprocess.run([*pip, *pins], cwd=project, check=True)


def depend_on(project: Path, requirement: str) -> None:
    """Declares one Python package, and installs it alone in the project's `.venv`."""
    (project / "requirements.txt").write_text(requirement)
    environment = project / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    pip = [sys.executable, "-m", "pip", "--python", environment, "install", "--quiet"]
    subprocess.run([*pip, "--no-deps", "--disable-pip-version-check", requirement], check=True)
