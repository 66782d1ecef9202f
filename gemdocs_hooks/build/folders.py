"""Where a folder stands on this machine: its real path, its repository, its subfolders."""

import os
from pathlib import Path


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise for a loop of links."""
    return Path(os.path.realpath(path))


def git_root(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), None)


def boundary_of(project: Path) -> Path:
    """The root of the project's repository, or else the project. Its links lead no further."""
    return git_root(project) or project


def up_to_boundary(project: Path) -> list[Path]:
    """The folder, and those above it in its repository."""
    boundary = boundary_of(project)
    return [folder for folder in (project, *project.parents) if folder.is_relative_to(boundary)]


def subfolders(folder: Path) -> list[Path]:
    """Without links. Empty if it cannot be listed."""
    try:
        with os.scandir(folder) as entries:
            found = [Path(entry) for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return sorted(found)
