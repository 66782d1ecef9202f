"""A folder of pages on this machine, or one such file."""

import os
from dataclasses import replace
from pathlib import Path

from gemdocs_hooks.build.folders import git_root, real_path
from gemdocs_hooks.build.origins import package_facts
from gemdocs_hooks.build.origins.base import Planned, Survey, Visit, label
from gemdocs_hooks.build.origins.collecting import collect, included_files
from gemdocs_hooks.build.origins.disk import DiskTree
from gemdocs_hooks.build.origins.location import absolute_path, portable_path
from gemdocs_hooks.build.origins.selection import Selection
from gemdocs_hooks.build.origins.tree import INSTALL_FOLDERS, below, is_below
from gemdocs_hooks.build.store.shelf import WATCHED
from gemdocs_hooks.core.errors import GemdocsError

MOST_INCLUDES_WATCHED = 1000
_IS_OWN = "is_own"
_PLACE = "place"


def as_recorded(location: str, project: str) -> str:
    if not os.path.exists(os.path.expanduser(location)):
        raise GemdocsError(f"{label(location)} does not exist.", "Nothing was added.")
    return portable_path(location, project)


def plan(planned: Planned) -> Planned:
    folder = absolute_path(planned.source.location, planned.project)
    local_paths = (os.path.realpath(folder),)
    return replace(planned.located_at(folder), is_local=True, local_paths=local_paths)


def survey(visit: Visit) -> Survey:
    location = visit.source.location
    if not os.path.exists(location):
        raise GemdocsError(f"The folder {label(location)} does not exist.", "Check the location.")
    place = real_path(Path(location))
    _refuse_new_link_out(visit, place)
    tree = DiskTree(_holder(place, visit.cwd))
    top = _name_in(tree, place)

    def cite(name: str) -> str:
        return os.path.normpath(os.path.join(location, below(name, top)))

    found = Survey(learnt={_PLACE: label(str(place))})
    collect(visit, Selection(tree, top), cite, found)
    _learn_package(visit, tree, top, found)
    _watch_included(tree, top, found)
    return found


def _refuse_new_link_out(visit: Visit, place: Path) -> None:
    """A pulled commit can put a link in the place of a folder that the user has added."""
    if visit.cwd or visit.learnt.get(_PLACE) in (None, label(str(place))):
        return  # a project's source has the user's approval for where it leads
    for folder in Path(visit.source.location).parents:
        if os.path.exists(folder / ".git") and not place.is_relative_to(folder.resolve()):
            raise GemdocsError(
                f"{label(visit.source.location)} now leads out of its repository, "
                f"to {label(str(place))}.",
                "If you mean that, remove the source and add it again.",
            )


def _watch_included(tree: DiskTree, top: str, found: Survey) -> None:
    """A start looks at the folder itself, and must be told of the files beside it that count."""
    names = [name for name, stamp in included_files(found.learnt).items() if stamp]
    paths = [os.path.join(tree.root, name) for name in names if not is_below(name, top)]
    if paths:
        found.learnt[WATCHED] = "\n".join(paths[:MOST_INCLUDES_WATCHED])


def _name_in(tree: DiskTree, place: Path) -> str:
    return "/".join(place.relative_to(tree.root).parts)


def _holder(place: Path, project: Path | None) -> Path:
    """The git repository that holds the docs, or else the package, or else their own folder."""
    folder = place if place.is_dir() else place.parent
    for holder in _possible_holders(folder, project):
        tree = DiskTree(holder)
        if holder == folder or tree.is_shared(_name_in(tree, folder), is_folder=True):
            return holder
    return folder


def _possible_holders(folder: Path, project: Path | None) -> list[Path]:
    reach = _within_reach(folder, project)
    packages = list(filter(_is_package, reach))
    repository = git_root(folder)
    if repository and repository in reach:
        return [repository, *packages]
    if repository and project and project in reach:
        return [project, *packages]  # as much of the repository as a project's source may read
    return packages


def _within_reach(folder: Path, project: Path | None) -> list[Path]:
    """The folder and those above it that its pages may include from.

    A home folder that is a repository of dotfiles does not publish all that it holds.
    """
    home = real_path(Path.home())
    reach = []
    for up in (folder, *folder.parents):
        is_outside = project is not None and not up.is_relative_to(project)
        if is_outside or home.is_relative_to(up) or up.name in INSTALL_FOLDERS:
            break
        reach.append(up)
    return reach


def _is_package(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in package_facts.MANIFESTS)


def _learn_package(visit: Visit, tree: DiskTree, top: str, found: Survey) -> None:
    """A folder in which the user works is their own project, whatever its manifest says."""
    root = Path(tree.root)
    is_installed = not set(INSTALL_FOLDERS).isdisjoint(root.parts)
    if not is_installed and (_IS_OWN in visit.learnt or _is_worked_in(root, visit.cwd)):
        found.learnt[_IS_OWN] = "yes"
        return
    name, version = package_facts.declared_package(tree, top, root.name)
    is_release = is_installed or os.path.isfile(root / "PKG-INFO")
    found.learn_package(name, version if is_release else "")


def _is_worked_in(root: Path, project: Path | None) -> bool:
    here = project or Path.cwd()
    if here.is_relative_to(root):
        return True
    return git_root(root) == git_root(here) and git_root(here) is not None
