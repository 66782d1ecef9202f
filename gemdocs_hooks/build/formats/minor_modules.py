"""Marks the symbols that can be imported, but that a package does not mean for its users."""

import re
from collections.abc import Collection

from gemdocs_hooks.core.symbols import Symbol

# What is kept for old code or for the package's own use, and what plugs it into a tool.
_MINOR_STEPS = {
    *("compat", "deprecated", "legacy", "impl", "internal", "internals", "private"),
    *("bin", "distutils", "mypy", "mypy_plugin", "pyinstaller", "scripts", "sphinxext"),
}
_VERSION_STEP = re.compile(r"v(\d+)")
_SAYS_IT_IS_INTERNAL = re.compile(
    r"(?i)for internal use|\binternal use only|not (a )?part of (the|our|\S+'s) (\w+ )?public"
    r"|\A(internal|private) (util|help|module|api|func|tool|impl)"
    r"|\bthis (module|package|file) is (considered )?(internal|private)\b"
)
_LONGEST_OPENING = 400


def mark_minor(symbols: Collection[Symbol], import_names: Collection[str], version: str) -> None:
    """All that lies in a minor module is minor. A reader may have marked some modules already."""
    major = version.partition(".")[0]
    modules = [symbol for symbol in symbols if symbol.kind == "module"]
    below_the_top = [module for module in modules if module.name not in import_names]
    starts: list[str] = []
    for module in below_the_top:
        module.is_minor = module.is_minor or _is_minor(module, major)
        if module.is_minor:
            starts += [f"{module.name}.", f"{module.name}/"]
    minor_starts = tuple(starts)
    for symbol in symbols:
        if symbol.name.startswith(minor_starts):
            symbol.is_minor = True


def _is_minor(module: Symbol, major: str) -> bool:
    _, *steps = re.split(r"[./]", module.name.lower())
    if not _MINOR_STEPS.isdisjoint(steps) or module.deprecation:
        return True
    if steps and _is_earlier_release(steps[0], major):
        return True
    return bool(_SAYS_IT_IS_INTERNAL.search(module.doc[:_LONGEST_OPENING]))


def _is_earlier_release(step: str, major: str) -> bool:
    """As `kiln.v1` is in kiln 2. In a release far from it, `v1` is the version of a service."""
    version = _VERSION_STEP.fullmatch(step)
    return version is not None and str(int(version[1]) + 1) == major
