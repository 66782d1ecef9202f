"""Which places outside a project the user lets its sources read.

A project's file comes from whoever commits to the project, and trusting a folder is no consent to
have other files or a private network put in front of the model.
"""

import os
from pathlib import Path

from gemdocs_hooks.build.origins import network
from gemdocs_hooks.build.origins.base import Planned, label, shown
from gemdocs_hooks.build.store.shelf import Shelf
from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.files import publish

FORMAT = 1


def approvals_file() -> str:
    return paths.state("approvals.json")


class Approvals:
    """For each project and source, the places approved. A damaged file approves none."""

    def __init__(self) -> None:
        found = fastjson.read_object(approvals_file()).get("projects")
        self._projects = found if isinstance(found, dict) else {}

    def waiting(self, planned: Planned) -> list[str]:
        """The places for which a source is idle."""
        if not planned.project:
            return []
        places = outside_paths(planned)
        if _is_known_private(planned):
            places += planned.addresses
        return [place for place in places if place not in self._approved(planned)]

    def is_public_only(self, planned: Planned) -> bool:
        """Whether a name is private shows only when it is resolved, so the fetch must see to it."""
        return bool(planned.project and planned.addresses.keys() - self._approved(planned))

    def approve(self, planned: Planned, places: list[str]) -> None:
        """Whoever calls this holds the lock. Approvals of its former places lapse."""
        current = [*outside_paths(planned), *planned.addresses]
        kept = [place for place in self._approved(planned) if place in current]
        self._save(planned.project, planned.name, sorted({*kept, *places}))

    def withdraw(self, project: str, name: str) -> None:
        if name in self._sources(project):
            self._save(project, name, [])

    def _save(self, project: str, name: str, places: list[str]) -> None:
        sources = self._sources(project) | {name: places}
        self._projects[project] = {name: places for name, places in sources.items() if places}
        content = {"format": FORMAT, "projects": self._projects}
        publish(approvals_file(), fastjson.dumps(content).encode())

    def _sources(self, project: str) -> dict[str, object]:
        sources = self._projects.get(project)
        return sources if isinstance(sources, dict) else {}

    def _approved(self, planned: Planned) -> list[str]:
        places = self._sources(planned.project).get(planned.name)
        return places if isinstance(places, list) else []


def outside_paths(planned: Planned) -> list[str]:
    return [path for path in planned.local_paths if not _is_the_projects(path, planned)]


def _is_the_projects(path: str, planned: Planned) -> bool:
    """A workspace's packages are installed above it, and are still its own."""
    if paths.is_within(path, planned.project):
        return True
    above = Path(planned.project).parents if planned.installed_version else []
    return any(paths.is_within(path, os.path.join(folder, "node_modules")) for folder in above)


def _is_known_private(planned: Planned) -> bool:
    if not planned.addresses:
        return False
    if any(map(network.is_private_host, planned.addresses.values())):
        return True
    shelf = Shelf(planned.shelf)
    return shelf.is_private or shelf.learnt.get("public") == ""


def request(planned: Planned, places: list[str]) -> str:
    """The one line that asks."""
    where = " and ".join(shown(place) if "://" in place else label(place) for place in places)
    command = paths.command(f"approve {planned.name}")
    cause = f"The project's source {planned.name} is idle: it reads {where}, outside the project."
    return f"{cause} To allow that, run {command}."
