"""Follows pages that have moved, so that their old ids keep working."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from posixpath import basename

from gemdocs_hooks.build.store.shelf import Page

MAX_PREFIX_PARTS = 8
_NAMES_IN_ANY_FOLDER = ("index", "readme", "overview", "introduction")


def with_aliases(before: Mapping[str, Page], after: Mapping[str, Page]) -> dict[str, Page]:
    """Give each page the paths that it had before, however it moved."""
    former = {path: set(page.aliases) for path, page in after.items()}
    for path, heir in _heirs(before, after).items():
        former[heir].update([path, *before[path].aliases])
    pages = dict(after)
    for path, page in after.items():
        aliases = tuple(sorted(alias for alias in former[path] if alias not in after))
        if aliases != page.aliases:
            pages[path] = replace(page, aliases=aliases)
    return pages


def _heirs(before: Mapping[str, Page], after: Mapping[str, Page]) -> dict[str, str]:
    """The present path of each earlier page. A surer sign overrides a weaker one."""
    heirs = _refiled(before.keys() - after.keys(), after.keys() - before.keys())
    heirs.update(_rerooted(before.keys() - after.keys(), after.keys() - before.keys()))
    newcomers = {page.digest: path for path, page in after.items() if path not in before}
    for path, page in before.items():
        if page.digest in newcomers:
            heirs[path] = newcomers[page.digest]
    for path, page in after.items():
        heirs.update(dict.fromkeys(page.aliases, path))
    heirs.update({path: path for path in after})
    return {path: heirs[path] for path in before if path in heirs}


def _rerooted(gone: set[str], new: set[str]) -> dict[str, str]:
    """The new path of each page, if paths now start at another folder than they did."""
    rerooted = {}
    if prefix := _lost_prefix(gone, new):
        rerooted.update({prefix + path: path for path in new if prefix + path in gone})
    elif prefix := _lost_prefix(new, gone):
        rerooted.update({path: prefix + path for path in gone if prefix + path in new})
    return rerooted


def _lost_prefix(longer: set[str], shorter: set[str]) -> str:
    """The folders that turn most of the shorter paths into longer ones. English wins a tie."""
    prefixes: Counter[str] = Counter()
    for path in sorted(longer, key=lambda path: ("/en/" not in f"/{path}", path)):
        parts = path.split("/", MAX_PREFIX_PARTS)
        for depth in range(1, len(parts)):
            if "/".join(parts[depth:]) in shorter:
                prefixes["/".join(parts[:depth]) + "/"] += 1
    for prefix, count in prefixes.most_common(1):
        if count > 1 and 2 * count > len(shorter):
            return prefix
    return ""


def _refiled(gone: set[str], new: set[str]) -> dict[str, str]:
    """The new path of each page that changed folders, where its name alone leaves no doubt."""
    uses = Counter(map(basename, gone | new))
    new_paths = {basename(path): path for path in new}
    refiled = {}
    for path in gone:
        name = basename(path)
        if name in new_paths and uses[name] == 2 and name.lower() not in _NAMES_IN_ANY_FOLDER:
            refiled[path] = new_paths[name]
    return refiled
