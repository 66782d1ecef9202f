"""A package from the registry that the user's npm configuration names."""

import gzip
import re
import tarfile
import tempfile
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.origins import base, folder, programs, tree
from gemdocs_hooks.build.origins.base import Planned, Survey, Visit, label
from gemdocs_hooks.build.origins.location import tidy_subfolder
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import decode, stamp
from gemdocs_hooks.core.logins import npm_logins
from gemdocs_hooks.core.safety import child_environment

MAX_UNPACKED_BYTES = 2048 * base.MB
MANIFEST = "package.json"
NPM_NAME = r"(?:@[A-Za-z0-9][\w.-]*/[\w.-]*\w[\w.-]*|[A-Za-z0-9][\w.-]*)"
_LOCATION = re.compile(
    rf"npm:(?P<name>{NPM_NAME})(?:@(?P<version>[\w^~<>=*][\w.+^~<>=*| -]*))?(?:/(?P<folder>.*))?",
    re.ASCII,
)
# npm takes a version that ends like an archive for a file's name.
_ARCHIVE = re.compile(r"\.(tgz|tar|tar.gz)\s*$", re.IGNORECASE)
_EXACT_VERSION = re.compile(r"[=v]?\d+\.\d+\.\d+([-+][\w.+-]+)?")


def parse(location: str) -> tuple[str, str, str]:
    """The package's name; a version, range or tag; and the subfolder."""
    found = _LOCATION.fullmatch(location)
    if not found or _ARCHIVE.search(found["version"] or ""):
        raise GemdocsError(
            f"{label(location)!r} does not name a package in a registry.",
            "Write npm:PACKAGE[@VERSION][/SUBFOLDER], as in npm:fastify@5/docs.",
        )
    return found["name"], found["version"] or "", tidy_subfolder(found["folder"] or "")


def as_recorded(location: str, project: str) -> str:
    parse(location)
    return location


def plan(planned: Planned) -> Planned:
    name, version, subfolder = parse(planned.source.location)
    planned = replace(planned, package=name)
    if version or not planned.project:
        return planned
    return _following_installed(planned, subfolder)


def _following_installed(planned: Planned, subfolder: str) -> Planned:
    from gemdocs_hooks.build.origins import npm_detect as detect

    project = Path(planned.project)
    package = detect.installed_package(project, planned.package)
    nearest = project / "node_modules" / planned.package
    files = [str(place / MANIFEST) for place in (nearest, package or nearest)]
    planned = replace(planned, watched={file: stamp(file) for file in files})
    if not package:
        return planned
    version = detect.installed_version(package)
    if docs := detect.docs_folder(package, subfolder):
        return replace(folder.plan(planned.located_at(str(docs))), installed_version=version)
    location = f"npm:{planned.package}@{version}/{subfolder}".rstrip("/")
    parse(location)
    return planned.located_at(location)


def survey(visit: Visit) -> Survey:
    name, version, subfolder = parse(visit.source.location)
    found = Survey(pinned=bool(_EXACT_VERSION.fullmatch(version)))
    if found.pinned and visit.validator:
        found.pages, found.version = dict(visit.known), visit.validator
    else:
        spec = f"{name}@{version or 'latest'}"
        with tempfile.TemporaryDirectory(prefix="gemdocs-") as scratch:
            try:
                files = _read_tarball(_pack(spec, Path(scratch), visit.cwd), found)
            except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise GemdocsError(
                    f"The tarball of {spec} is damaged: {error}.", "Try another version."
                ) from None
        if manifest := files.pop(MANIFEST, None):
            found.version = base.label(str(read_manifest(manifest.read()).get("version", "")))
        root = subfolder or tree.find_docs(tree.below(files, "."))
        tree.collect(visit, tree.below(files, root), found, visit.source.location)
    found.validator = found.version
    return found


def read_manifest(data: bytes) -> dict[str, object]:
    """The fields of a package.json, or none if it is not one."""
    try:
        fields = json_bytes.loads(decode(data))
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _pack(spec: str, scratch: Path, project: Path | None) -> Path:
    options = ["--ignore-scripts", "--dry-run=false", "--loglevel=error", "--no-update-notifier"]
    options += ["--prefer-online", "--fetch-retries=2", "--fetch-retry-mintimeout=500"]
    options += ["--fetch-retry-factor=2", f"--pack-destination={scratch}"]
    if project is None:
        # Without both, npm climbs to the temporary folder's parents in search of an .npmrc.
        (scratch / MANIFEST).write_text("{}")
        options.append("--workspaces=false")
    env = child_environment(*npm_logins(str(project or "")))
    programs.run(["npm", "pack", *options, "--", spec], project or scratch, env)
    for tarball in scratch.glob("*.tgz"):
        return tarball
    raise GemdocsError(f"npm wrote no tarball for {spec}.", "Check your npm configuration.")


def _read_tarball(path: Path, found: Survey) -> dict[str, tree.File]:
    """The pages and the manifest, in memory, by their names below the tarball's one folder."""
    files, held = {}, 0
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            if member.offset_data + member.size > MAX_UNPACKED_BYTES:
                cause = f"Unpacked, the package is {base.too_large(MAX_UNPACKED_BYTES)}."
                raise GemdocsError(cause, "Add its docs from git or from its site.")
            parts = member.name.removeprefix("./").split("/")
            name = "/".join(parts[1:])
            if not (tree.is_page(name) or name == MANIFEST) or "node_modules" in parts:
                continue
            if {"", ".", ".."} & set(parts) or "\\" in name or not member.isreg():
                found.skip(member.name, "not a regular file inside the package")
                continue
            content = archive.extractfile(member) if member.size <= base.MAX_PAGE_BYTES else None
            data = content.read() if content else b""
            base.check_size(held := held + len(data))
            files[name] = tree.File(member.size, "", partial(bytes, data))
    return files
