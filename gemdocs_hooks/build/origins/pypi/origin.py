"""A Python package's source distribution. It is only read: `pip download` would build it."""

import re
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from gemdocs_hooks.build.origins import package_facts, published
from gemdocs_hooks.build.origins.archive import unpack
from gemdocs_hooks.build.origins.base import Planned, Survey, Visit, label
from gemdocs_hooks.build.origins.location import tidy_subfolder, with_hosts
from gemdocs_hooks.build.origins.pypi import index_settings
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp

_LOCATION = re.compile(
    r"pypi:(?P<name>[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?) *(?P<versions>[=<>!~][^/]*)?"
    r"(?:/(?P<folder>.*))?",
    re.ASCII,
)
_EXACT_VERSION = re.compile(r"==[^*,]+")


def parse(location: str) -> tuple[str, SpecifierSet, str]:
    """The package's name as an index spells it, the versions that will do, and the subfolder."""
    error = GemdocsError(
        f"{label(location)!r} does not name a Python package.",
        "Write pypi:NAME[==VERSION][/SUBFOLDER], as in pypi:flask==3.1.0/docs.",
    )
    found = _LOCATION.fullmatch(location)
    if not found:
        raise error
    try:
        versions = SpecifierSet(found["versions"] or "")
    except InvalidSpecifier:
        raise error from None
    return canonicalize_name(found["name"]), versions, tidy_subfolder(found["folder"] or "")


def as_recorded(location: str, project: str) -> str:
    parse(location)
    return location


def plan(planned: Planned) -> Planned:
    name, versions, subfolder = parse(planned.source.location)
    planned = replace(planned, package=name)
    if not planned.project:
        return planned
    project = Path(planned.project)
    with suppress(GemdocsError):  # its refresh names a configuration that cannot be read
        indexes = index_settings.indexes(name, index_settings.pip_settings(), project)
        addresses = [index.url for index in indexes if index.is_projects and "://" in index.url]
        planned = replace(planned, addresses=with_hosts(addresses))
    if versions:
        return planned
    from gemdocs_hooks.build.ecosystems import python  # the user's own sources need not load it

    watched = {path: stamp(path) for path in python.stack(project).watched}
    planned = replace(planned, follows=planned.source.location, watched=watched)
    with suppress(GemdocsError):  # its refresh says why, and an install is still noticed
        wanted = python.wanted_versions(project, name)
        if wanted:
            location = f"pypi:{name}{wanted}/{subfolder}".rstrip("/")
            parse(location)
            return planned.located_at(location)
    return planned


def survey(visit: Visit) -> Survey:
    name, versions, subfolder = parse(visit.source.location)
    found = Survey(pinned=bool(_EXACT_VERSION.fullmatch(str(versions))))
    if found.pinned and visit.validator:
        return found.unchanged(visit, visit.validator)
    if visit.cwd and not versions:
        from gemdocs_hooks.build.ecosystems import python

        python.wanted_versions(visit.cwd, name)  # which refuses a stranger of the same name
    from gemdocs_hooks.build.origins.pypi.client import Client  # planning needs no HTTP library

    with Client(visit) as client, tempfile.TemporaryDirectory(prefix="gemdocs-") as scratch:
        sdist = client.find_sdist(name, versions, is_pinned=found.pinned)
        version = str(sdist.version)
        if version == visit.validator:
            return found.unchanged(visit, version)
        tree = unpack(client.download(sdist, Path(scratch)), found.skip)
        selection = published.select(tree, subfolder, or_readme=True)
        release = f"pypi:{name}=={version}"
        published.read(visit, selection, subfolder, lambda file: f"{release}/{file}", found)
        if not package_facts.is_private_distribution(tree):
            found.learn_package(name, version)
    found.version = version
    found.validator = version
    return found
