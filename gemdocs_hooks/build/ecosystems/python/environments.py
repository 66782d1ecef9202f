"""Where a project's virtual or conda environment may be. No interpreter is asked."""

import base64
import hashlib
import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from gemdocs_hooks.build.folders import real_path, subfolders
from gemdocs_hooks.core.files import read_text

USUAL_FOLDERS = (".venv", "venv", "env", ".env", ".conda")
_SITE_PACKAGES = ("lib/*/site-packages", "Lib/site-packages")
_CONDA_HOMES = (".conda", "miniconda3", "anaconda3", "miniforge3", "mambaforge", "micromamba")


@dataclass(frozen=True)
class PythonEnvironment:
    prefix: Path
    site: Path
    """Its site-packages. Both paths are real."""

    def marker_values(self) -> dict[str, str]:
        """What a requirement's marker would see differently there."""
        version = re.search(r"3\.\d+", self.site.parent.name)
        if not version:
            version = re.search(r"(?<== )3\.\d+", _text_of(self.prefix / "pyvenv.cfg"))
        if not version:
            return {}
        return {"python_version": version[0], "python_full_version": f"{version[0]}.99"}


def environments_for(folder: Path, boundary: Path, conda: list[str]) -> list[PythonEnvironment]:
    """The environments that may be this project's, the likeliest first."""
    prefixes = own_prefixes(folder)
    prefixes += [folder / path for path in _paths_in("UV_PROJECT_ENVIRONMENT")]
    for above in folder.parents:
        if above.is_relative_to(boundary):
            prefixes += [above / name for name in USUAL_FOLDERS]
    prefixes += _poetry_prefixes(folder) + _pipenv_prefixes(folder)
    for name in conda:
        prefixes += _conda_prefixes(Path(name).name)
    prefixes += _paths_in("VIRTUAL_ENV") + _paths_in("CONDA_PREFIX")
    found = filter(None, map(_environment_at, prefixes))
    return list(dict.fromkeys(found))


def own_prefixes(folder: Path) -> list[Path]:
    """The environments that lie in a folder, whatever they are called."""
    prefixes = [folder / name for name in USUAL_FOLDERS]
    prefixes += [path for path in subfolders(folder) if path not in prefixes]
    return list(filter(is_prefix, prefixes))


def is_prefix(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg") or os.path.isdir(folder / "conda-meta")


def _environment_at(prefix: Path) -> PythonEnvironment | None:
    if not is_prefix(prefix):
        return None
    prefix = real_path(prefix)
    sites = [real_path(site) for pattern in _SITE_PACKAGES for site in prefix.glob(pattern)]
    inside = [site for site in sites if site.is_relative_to(prefix) and site.is_dir()]
    if not inside:
        return None
    # One that was made anew with another Python keeps the old folder beside the new.
    return PythonEnvironment(prefix, max(inside, key=os.path.getmtime))


def _poetry_prefixes(folder: Path) -> list[Path]:
    """Poetry names an environment by a hash of the project's path."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(folder))).digest()
    mark = f"-{base64.urlsafe_b64encode(digest).decode()[:8]}-py"
    caches = [*_paths_in("POETRY_CACHE_DIR"), platformdirs.user_cache_path("pypoetry", False)]
    homes = _paths_in("POETRY_VIRTUALENVS_PATH") + _configured_poetry_homes()
    homes += [cache / "virtualenvs" for cache in caches]
    return [path for home in homes for path in reversed(subfolders(home)) if mark in path.name]


def _configured_poetry_homes() -> list[Path]:
    config = platformdirs.user_config_path("pypoetry", False, roaming=True) / "config.toml"
    try:
        return [Path(os.path.expanduser(tomllib.loads(_text_of(config))["virtualenvs"]["path"]))]
    except (ValueError, KeyError, TypeError):
        return []


def _pipenv_prefixes(folder: Path) -> list[Path]:
    """Pipenv notes the project's path in its environment."""
    if not os.path.isfile(folder / "Pipfile"):
        return []
    homes = _paths_in("WORKON_HOME")
    homes += [platformdirs.user_data_path("virtualenvs"), Path.home() / ".virtualenvs"]
    homes.append(Path.home() / ".local/share/virtualenvs")
    prefixes = [path for home in homes for path in subfolders(home)]
    return [path for path in prefixes if _text_of(path / ".project").strip() == str(folder)]


def _conda_prefixes(name: str) -> list[Path]:
    registered = _text_of(Path.home() / ".conda/environments.txt").splitlines()
    prefixes = [Path(line) for line in registered if Path(line).name == name]
    homes = _paths_in("CONDA_ENVS_PATH") + _paths_in("CONDA_ENVS_DIRS")
    installs = _paths_in("MAMBA_ROOT_PREFIX")
    installs += [program.parent.parent for program in _paths_in("CONDA_EXE")]
    installs += [Path.home() / home for home in _CONDA_HOMES]
    homes += [install / "envs" for install in installs]
    return prefixes + [home / name for home in homes]


def _paths_in(variable: str) -> list[Path]:
    return [Path(path) for path in os.environ.get(variable, "").split(os.pathsep) if path]


def _text_of(file: Path) -> str:
    try:
        return read_text(file) if file.is_file() else ""
    except OSError:
        return ""
