"""Every ecosystem. Each is imported only for a project that has one of its manifests."""

from importlib import import_module

from gemdocs_hooks.build.ecosystems.base import Ecosystem

# By module: the files and folders that make a folder one of its projects.
ECOSYSTEMS = {
    "npm": ("package.json",),
    "python": (
        "pyproject.toml", "requirements.txt", "requirements-dev.txt", "requirements.in",
        "requirements", "Pipfile", "setup.py", "setup.cfg", "environment.yml", "environment.yaml",
        ".venv",
    ),
    "go": ("go.mod", "go.work"),
    "cargo": ("Cargo.toml",),
}  # fmt: skip
PROJECT_FILES = [name for names in ECOSYSTEMS.values() for name in names]


def ecosystem_named(name: str) -> Ecosystem:
    module: Ecosystem = import_module(f"{__package__}.{name}")
    return module
