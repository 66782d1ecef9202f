"""Copies of gemdocs and of Python outside the checkout, and the pinned libraries as wheels."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from gemdocs_hooks.core.environment import interpreter
from gemdocs_hooks.setup.extension import SHIPPED
from tests.support.packages import ROOT, TOOLS


def copy_of_gemdocs(folder: Path) -> Path:
    """The work tree's files that make up the extension and the wheel."""
    folder.mkdir(parents=True)
    for name in (*SHIPPED, "gemdocs_hooks", "pyproject.toml", "README.md", "LICENSE"):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=lambda *_: ["__pycache__"])
        else:
            shutil.copy(ROOT / name, folder / name)
    return folder


def copy_of_python(folder: Path) -> Path:
    """An interpreter that a test may delete or upgrade."""
    (folder / "bin").mkdir(parents=True)
    (folder / "lib").symlink_to(Path(sys.base_prefix, "lib"))
    return Path(shutil.copy(interpreter(), folder / "bin" / "python3"))


def path_with(folder: Path, *programs: str, **links) -> str:
    """A PATH that has only these programs of ours, and these links."""
    folder.mkdir(parents=True)
    for name, target in ({name: shutil.which(name) for name in programs} | links).items():
        (folder / name).symlink_to(target)
    return str(folder)


def offline_pip() -> dict[str, str]:
    """Variables by which pip installs from wheels that were downloaded once."""
    pins = ROOT / "requirements.txt"
    folder = (
        TOOLS / f"wheels-{hashlib.sha256(pins.read_bytes() + sys.version.encode()).hexdigest()[:8]}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        if not (folder / "downloaded").exists():
            download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(folder)]
            subprocess.run([*download, "--no-deps", "-r", str(pins)], check=True)
            subprocess.run([*download, "hatchling"], check=True)
            (folder / "downloaded").touch()
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri(), "PIP_COMPILE": "no"}


def old_python() -> str | None:
    """A Python 3 that gemdocs does not support, from PATH or pyenv."""
    names = [f"python3.{minor}" for minor in range(6, 11)]
    versions = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv", "versions")
    found = [
        *(str(p) for n in names for p in versions.glob(f"*/bin/{n}")),
        *map(shutil.which, names),
    ]
    works = (
        p for p in found if p and not subprocess.run([p, "-V"], capture_output=True).returncode
    )
    return next(works, None)
