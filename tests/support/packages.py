"""npm packages that tests, training and benchmarks need, installed once under `.tools/`."""

import subprocess
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
CLI_VERSION = "0.72.0"


def npm_package(name: str, version: str) -> Path:
    """The folder of an installed package."""
    prefix = TOOLS / f"{name.replace('/', '-').lstrip('@')}-{version}"
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix / "install.lock"):
        if not (prefix / "installed").exists():
            flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
            command = ["npm", "install", "--prefix", str(prefix), *flags, f"{name}@{version}"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            (prefix / "installed").touch()
    return prefix / "node_modules" / name


def cli_package(version: str = CLI_VERSION) -> Path:
    return npm_package("@google/gemini-cli", version)


def cli_executable(version: str = CLI_VERSION) -> Path:
    return cli_package(version).parents[1] / ".bin" / "gemini"
