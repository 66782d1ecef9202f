"""Matches a source's `include` and `exclude` against the names that a page goes by."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from gemdocs_hooks.build.origins.ignoring import ignore_rules


def matches(globs: Sequence[str], names: Sequence[str]) -> bool:
    return any(_matcher(glob)(name) for glob in globs for name in names)


@lru_cache(maxsize=1024)
def _matcher(glob: str) -> Callable[[str], bool]:
    """git's rules give `**` and folders their meaning. Unlike there, `*` also crosses `/`."""
    bare = glob.removeprefix("./").strip("/")
    rules = ignore_rules(f"/{bare}".encode(errors="replace"))
    forms = {glob, bare, bare.removeprefix("**/")}
    forms |= {f"{form}/*" for form in forms}

    def is_match(name: str) -> bool:
        return any(fnmatchcase(name, form) for form in forms) or rules.match_file(name)

    return is_match
