"""The files `go.mod` and `go.work` (https://go.dev/ref/mod)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gemdocs_hooks.build.ecosystems.package_folders import read_manifest
from gemdocs_hooks.core.files import decode

_TOKEN = re.compile(r'//.*|"(?:[^"\\]|\\.)*+"|`[^`]*+`|=>|[()]|(?:(?!//|=>)[^\s()"`])++')
_MODULE_PATH = re.compile(r"[\w~-][\w.~+-]*+(?:/[\w~-][\w.~+-]*+)*+", re.A)
_VERSION = re.compile(r"v(\d{1,18})\.(\d{1,18})\.(\d{1,18})(-[\w.-]++)?(?:\+\w++)?", re.A)
_INDIRECT = re.compile(r"//\s*+indirect\s*+(?:;|$)")


class ModuleVersion(NamedTuple):
    path: str
    version: str


@dataclass
class GoMod:
    path: Path
    name: str = ""
    required: dict[str, str] = field(default_factory=dict)
    direct: list[str] = field(default_factory=list)
    replacements: dict[ModuleVersion, ModuleVersion | Path] = field(default_factory=dict)
    """A key with no version stands for every version."""
    used: list[Path] = field(default_factory=list)
    """The folders of a workspace."""


def read_go_mod(path: Path, boundary: Path) -> GoMod:
    """Raises ValueError with a sentence for the user."""
    found = GoMod(path)
    for number, words, comment in _statements(decode(read_manifest(path, boundary))):
        if not _add(found, words, comment):
            raise ValueError(f"Line {number} of {path} is not a valid `{words[0]}`.")
    return found


def version_order(version: str) -> tuple[int, int, int, bool, list[str]]:
    """A release follows its pre-releases, in which numbers compare as numbers."""
    parts = _VERSION.fullmatch(version)
    assert parts
    early = [word.zfill(20) if word.isdigit() else word for word in (parts[4] or "").split(".")]
    return int(parts[1]), int(parts[2]), int(parts[3]), not parts[4], early


def _statements(text: str) -> Iterator[tuple[int, list[str], str]]:
    """Each line's number, its words after those of the block around it, and its comment."""
    block: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        tokens = _TOKEN.findall(line)
        comment = tokens.pop() if tokens and tokens[-1].startswith("//") else ""
        words = [token.strip('"`') for token in tokens]
        if words[-1:] == ["("]:
            block = words[:-1]
        elif words[-1:] == [")"]:
            block = []
        elif words:
            yield number, block + words, comment


def _add(found: GoMod, words: list[str], comment: str) -> bool:
    verb, *arguments = words
    if verb == "module":
        found.name = "".join(arguments)
    elif verb == "use":
        found.used += [found.path.parent / folder for folder in arguments]
    elif verb == "replace":
        return _add_replacement(found, arguments)
    elif verb == "require":
        if not _is_module(arguments):
            return False
        found.required[arguments[0]] = arguments[1]
        if not _INDIRECT.match(comment):
            found.direct.append(arguments[0])
    return True


def _add_replacement(found: GoMod, words: list[str]) -> bool:
    if "=>" not in words[1:3]:
        return False
    arrow = words.index("=>", 1)
    old = ModuleVersion(words[0], "".join(words[1:arrow]))
    new = words[arrow + 1 :]
    if len(new) == 1:
        found.replacements[old] = found.path.parent / new[0].replace("\\", "/")
    elif _is_module(new):
        found.replacements[old] = ModuleVersion(*new)
    return old in found.replacements


def _is_module(words: list[str]) -> bool:
    """Both words become part of a path."""
    return len(words) == 2 and bool(
        _MODULE_PATH.fullmatch(words[0]) and _VERSION.fullmatch(words[1])
    )
