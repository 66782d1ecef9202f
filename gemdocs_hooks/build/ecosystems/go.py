"""Go's dependencies: what `go.mod` requires directly, read from `vendor` or the module cache."""

import os
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import platformdirs

from gemdocs_hooks.build.ecosystems import package_folders as folders
from gemdocs_hooks.build.ecosystems.base import Missing, Package, Stack, fingerprint_of
from gemdocs_hooks.build.ecosystems.go_mod import GoMod, ModuleVersion, read_go_mod, version_order
from gemdocs_hooks.build.folders import boundary_of, real_path
from gemdocs_hooks.core.files import decode, read_text

ECOSYSTEM = "go"
MOST_ABSENT_WATCHED = 20
_REPOSITORY = re.compile(
    r"((?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+/[^/]+)/?(.*)"
)
_COMMIT = re.compile(r"[-.]\d{14}-([0-9a-f]{12})$")


@dataclass(frozen=True)
class GoModule(Package):
    project: Path = field(default=Path(), compare=False)
    """The folder whose `go.mod` or `go.work` chose its neighbours' versions."""
    published_as: str = ""
    """The path from which it was downloaded, which `replace` may change. Empty for a folder."""


class _NotDownloadedError(ValueError):
    def __init__(self, cause: str, awaited: Path) -> None:
        super().__init__(cause)
        self.awaited = awaited


def stack(project: Path) -> Stack:
    project = real_path(project)
    found = Stack(watched=[str(project / "go.mod"), str(project / "go.work")])
    for folder in folders.marked_folders(project, ("go.mod", "go.work")):
        build = _Build(folder, boundary_of(project))
        found.missing += build.faults
        found.watched += map(str, build.watched)
        _add_direct(found, build)
    return folders.without_repeats(found)


def neighbour(package: Package, import_name: str) -> Package | None:
    if not isinstance(package, GoModule) or "." not in import_name.partition("/")[0]:
        return None
    build = _Build(package.project, boundary_of(package.project))
    holders = [path for path in build.versions if f"{import_name}/".startswith(f"{path}/")]
    try:
        return build.package(max(holders, key=len)) if holders else None
    except ValueError:
        return None


def pages(package: Package) -> dict[str, bytes]:
    return folders.pages_in(package)


def guides(package: Package) -> list[str]:
    """Its repository at this version, unless `pages` has its docs folder already."""
    path = package.published_as if isinstance(package, GoModule) else package.name
    hosted = _REPOSITORY.fullmatch(path)
    if not hosted or (not package.files and any("/" in name for name in pages(package))):
        return []
    version = package.version.removesuffix("+incompatible")
    folder = re.sub(r"(?:^|/)v\d+$", "", hosted[2])
    commit = _COMMIT.search(version)
    ref = commit[1] if commit else f"{folder}/{version}".lstrip("/")
    return [f"git+https://{hosted[1]}@{ref}"]


def _add_direct(found: Stack, build: "_Build") -> None:
    awaited = []
    for path in build.direct:
        try:
            package = build.package(path)
        except ValueError as error:
            found.missing.append(Missing(ECOSYSTEM, path, str(error)))
            if isinstance(error, _NotDownloadedError):
                awaited.append(str(error.awaited))
        else:
            folders.add_once(found, package)
    found.watched += awaited[:MOST_ABSENT_WATCHED]
    # Emptying the cache touches no file of the project's.
    found.watched += [str(package.root) for package in found.packages[:1]]


class _Build:
    """The main modules that the go command would use in a folder, and the versions they choose."""

    def __init__(self, folder: Path, boundary: Path) -> None:
        self.faults: list[Missing] = []
        self.watched = [folder / "go.work"]
        self._folder = folder
        self._root = folder
        self._boundary = boundary
        self._replacements: dict[ModuleVersion, ModuleVersion | Path] = {}
        self.versions: dict[str, str] = {}
        members = self._members()
        for member in members:
            for path, version in member.required.items():
                self.versions[path] = max(
                    version, self.versions.get(path, version), key=version_order
                )
        own = {member.name for member in members}
        asking = [member for member in members if member.path.is_relative_to(folder)] or members
        self.direct = sorted({path for member in asking for path in member.direct} - own)
        self.watched.append(self._root / "vendor" / "modules.txt")

    def package(self, path: str) -> GoModule:
        """Raises ValueError with a sentence for the user."""
        required = ModuleVersion(path, self.versions[path])
        for_any_version = self._replacements.get(ModuleVersion(path, ""), required)
        actual = self._replacements.get(required, for_any_version)
        package = GoModule(ECOSYSTEM, path, required.version, "go", Path(), (path,), "")
        package = replace(package, project=self._folder)
        if isinstance(actual, ModuleVersion):
            package = replace(package, version=actual.version, published_as=actual.path)
        if required in self._vendored:
            return self._from_vendor(package, self._vendored[required])
        if isinstance(actual, Path):
            return self._from_folder(package, actual)
        root = _in_module_cache(actual)
        return replace(package, root=root, fingerprint=fingerprint_of(path, *actual))

    def _members(self) -> list[GoMod]:
        work = self._workspace()
        if work:
            self._root = work.path.parent
            self._boundary = min(self._boundary, self._root, key=lambda folder: len(folder.parts))
        paths = [folder / "go.mod" for folder in (work.used if work else [self._folder])]
        members = list(filter(None, map(self._read, paths)))
        for manifest in filter(None, [*members, work]):
            self._replacements |= manifest.replacements
        return members

    def _workspace(self) -> GoMod | None:
        """The nearest `go.work`, if this folder takes part in it."""
        for folder in (self._folder, *self._folder.parents):
            if os.path.lexists(folder / "go.work") and _setting("GOWORK") != "off":
                work = self._read(folder / "go.work", folder)
                used = [os.path.normpath(member) for member in work.used] if work else []
                return work if folder == self._folder or str(self._folder) in used else None
        return None

    def _read(self, path: Path, boundary: Path | None = None) -> GoMod | None:
        path = Path(os.path.normpath(path))
        self.watched += [path, path.with_name("go.sum")]
        try:
            return read_go_mod(path, boundary or self._boundary)
        except ValueError as error:
            self.faults.append(Missing(ECOSYSTEM, path.name, str(error)))
            return None

    @cached_property
    def _vendored(self) -> dict[ModuleVersion, list[str]]:
        """The packages that `vendor` has of each module. It has only those that are imported."""
        try:
            listing = folders.read_manifest(self._root / "vendor" / "modules.txt", self._boundary)
        except ValueError:
            return {}
        vendored: dict[ModuleVersion, list[str]] = {}
        module = ModuleVersion("", "")
        for line in decode(listing).splitlines():
            words = line.split()
            if words[:1] == ["#"] and len(words) > 2:
                module = ModuleVersion(words[1], words[2])
            elif len(words) == 1 and f"{words[0]}/".startswith(f"{module.path}/"):
                vendored.setdefault(module, []).append(words[0][len(module.path) + 1 :])
        return vendored

    def _from_vendor(self, package: GoModule, inner: list[str]) -> GoModule:
        """Its folder may hold other modules too, so its own files are listed."""
        root = self._root / "vendor" / package.name
        sizes: dict[str, int] = {}
        for folder in {"", *inner}:
            if folders.is_inside(root / folder, self._boundary):
                for name, size in _file_sizes(root / folder).items():
                    sizes[f"{folder}/{name}".lstrip("/")] = size
        if not sizes:
            raise _NotDownloadedError(f"{root} is missing or is a link. Run `go mod vendor`.", root)
        stamps = [f"{name} {sizes[name]}" for name in sorted(sizes)]
        fingerprint = fingerprint_of(package.name, package.published_as, package.version, *stamps)
        files = tuple(sorted(sizes))
        return replace(package, root=real_path(root), files=files, fingerprint=fingerprint)

    def _from_folder(self, package: GoModule, folder: Path) -> GoModule:
        if not folders.is_inside(folder, self._boundary):
            raise ValueError(f"It is replaced by {os.path.normpath(folder)}, outside the project.")
        if not os.path.isfile(folder / "go.mod"):
            cause = f"It is replaced by {os.path.normpath(folder)}, which has no go.mod."
            raise _NotDownloadedError(cause, folder / "go.mod")
        package = replace(package, root=real_path(folder))
        return replace(package, fingerprint=folders.stamp_of_files(package, ".go"))


def _file_sizes(folder: Path) -> dict[str, int]:
    try:
        with os.scandir(folder) as entries:
            files = [entry for entry in entries if entry.is_file(follow_symlinks=False)]
            return {entry.name: entry.stat().st_size for entry in files}
    except OSError:
        return {}


def _in_module_cache(module: ModuleVersion) -> Path:
    """Each capital is written as `!` and its small letter, for file systems that ignore case."""
    gopath = _setting("GOPATH").split(os.pathsep)[0] or os.path.expanduser("~/go")
    cache = Path(_setting("GOMODCACHE") or Path(gopath, "pkg", "mod"))
    name = re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", "@".join(module))
    if not os.path.isdir(cache / name):
        cause = f"{module.version} is not in the module cache, {cache}. Run `go mod download`."
        raise _NotDownloadedError(cause, cache / name)
    return real_path(cache / name)


def _setting(name: str) -> str:
    """From the environment, or else as `go env -w` stored it."""
    if os.environ.get(name):
        return os.environ[name]
    usual = platformdirs.user_config_path(roaming=True) / "go" / "env"
    try:
        lines = read_text(os.environ.get("GOENV") or usual).splitlines()
    except OSError:
        return ""
    stored = {key: value for key, _, value in (line.partition("=") for line in lines)}
    return stored.get(name, "")
