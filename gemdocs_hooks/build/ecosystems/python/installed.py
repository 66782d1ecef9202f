"""The distributions in one site-packages folder, by the records that their installers left."""

import csv
import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.markers import Marker
from packaging.metadata import RawMetadata, parse_email
from packaging.requirements import InvalidRequirement, Requirement

from gemdocs_hooks.build.ecosystems.python.declared import (
    PythonDependency,
    from_requirement,
    normal_name,
)
from gemdocs_hooks.build.folders import real_path
from gemdocs_hooks.core.files import read_text

MAX_RECORD_BYTES = 50_000_000


class Distribution:
    """One `.dist-info` folder, or the `.egg-info` that conda and older tools leave."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.site = folder.parent
        self.name = normal_name(folder.stem.partition("-")[0])

    @cached_property
    def metadata(self) -> RawMetadata:
        return parse_email(self._text("METADATA") or self._text("PKG-INFO"))[0]

    @property
    def version(self) -> str:
        return self.metadata.get("version", "").strip()

    @cached_property
    def origin(self) -> dict[str, Any]:
        """Where it was installed from (PEP 610). Empty if that was an index."""
        return _json_object(self._text("direct_url.json"))

    @property
    def is_editable(self) -> bool:
        details = self.origin.get("dir_info")
        return isinstance(details, dict) and details.get("editable") is True

    @cached_property
    def record_text(self) -> str:
        return self._text("RECORD")

    def recorded(self) -> dict[str, str]:
        """Each path that it claims, with what tells that file's content. No path is checked."""
        if not self.record_text:
            return self._found_by_top_level()
        try:
            rows = list(csv.reader(self.record_text.splitlines()))
        except csv.Error:
            return {}
        return {row[0].replace("\\", "/"): "".join(row[1:2]) for row in rows if row}

    def top_level(self) -> list[str]:
        return [name for name in self._text("top_level.txt").split() if name.isidentifier()]

    def requirements(self, extras: Iterable[str] = ()) -> list[PythonDependency]:
        """What it needs, with these extras."""
        needed = []
        for text in self.metadata.get("requires_dist", ()):
            try:
                dependency = from_requirement(Requirement(text))
            except InvalidRequirement:
                continue
            marker = dependency.marker
            if "extra" not in marker or any(
                marker_holds(marker, {"extra": name}) for name in extras
            ):
                needed.append(dependency)
        return needed

    def _found_by_top_level(self) -> dict[str, str]:
        paths: list[str] = []
        for name in self.top_level():
            paths += map(str, self.site.glob(f"{name}.*"))
            if not (self.site / name).is_symlink():
                for folder, _, files in os.walk(self.site / name):
                    paths += [os.path.join(folder, file) for file in files]
        return {
            Path(path).relative_to(self.site).as_posix(): str(os.lstat(path).st_size)
            for path in paths
        }

    def _text(self, name: str) -> str:
        return _text_within(self.folder / name, self.site)


def distributions_in(site: Path) -> dict[str, Distribution]:
    try:
        names = sorted(os.listdir(site))
    except OSError:
        return {}
    found: dict[str, Distribution] = {}
    for name in names:
        if name.endswith((".dist-info", ".egg-info")):
            distribution = Distribution(site / name)
            rival = found.get(distribution.name)
            # An upgrade that was cut short leaves the old folder behind.
            if not rival or _changed_at(rival) < _changed_at(distribution):
                found[distribution.name] = distribution
    return found


def conda_record(prefix: Path, name: str) -> dict[str, Any] | None:
    """What conda noted when it installed a package, with its `files` and what it `depends` on."""
    for file in prefix.glob("conda-meta/*.json"):
        if normal_name(file.name.rsplit("-", 2)[0]) == name:
            return _json_object(_text_within(file, prefix))
    return None


def marker_holds(marker: str, values: dict[str, str]) -> bool:
    """Whether a marker holds on this machine. One that cannot be judged does."""
    try:
        return Marker(marker).evaluate(values)
    except (ValueError, KeyError):
        return True


def _changed_at(distribution: Distribution) -> int:
    return distribution.folder.lstat().st_mtime_ns


def _text_within(file: Path, folder: Path) -> str:
    real = real_path(file)
    try:
        is_readable = real.is_file() and real.stat().st_size <= MAX_RECORD_BYTES
        return read_text(real) if is_readable and real.is_relative_to(folder) else ""
    except OSError:
        return ""


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
