"""The `exports` field of a package.json, read as Node reads it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

NODE_TYPES = "@types/node"


def split_import_path(path: str) -> tuple[str, str]:
    """The package and the subpath: `@a/b` and `./c` for `@a/b/c`; `a` and `.` for `a`."""
    parts = path.split("/")
    count = 2 if path.startswith("@") else 1
    return "/".join(parts[:count]), "/".join([".", *parts[count:]])


def subpath_map(exports: object) -> dict[str, object]:
    """The field in its full form, where each key is a subpath or a pattern of subpaths."""
    if isinstance(exports, dict) and any(key.startswith(".") for key in exports):
        return exports
    return {".": exports}


def targets(subpaths: dict[str, object], subpath: str, holds: "Callable[[str], bool]") -> list[str]:
    """The files that a subpath may lead to, best first, under the conditions that hold."""
    if subpath in subpaths:
        return list(files_under(subpaths[subpath], holds))
    key = _best_pattern(subpaths, subpath)
    if not key:
        return []
    front, _, back = key.partition("*")
    filling = subpath[len(front) : len(subpath) - len(back)]
    files = files_under(subpaths[key], holds)
    if key.endswith("/"):
        return [file + filling for file in files]
    return [file.replace("*", filling) for file in files]


def files_under(target: object, holds: "Callable[[str], bool]") -> "Iterator[str]":
    if isinstance(target, str):
        yield target.removeprefix("./")
    elif isinstance(target, list):
        for choice in target:
            yield from files_under(choice, holds)
    elif isinstance(target, dict):
        for condition, choice in target.items():
            if holds(condition):
                yield from files_under(choice, holds)


def _best_pattern(subpaths: dict[str, object], subpath: str) -> str:
    matching = []
    for key in subpaths:
        front, star, back = key.partition("*")
        is_pattern = star or key.endswith("/")
        if is_pattern and subpath.startswith(front) and subpath[len(front) :].endswith(back):
            matching.append((len(front), len(key), key))
    return max(matching)[2] if matching else ""
