"""Reads a YAML file that a person wrote, and rewrites it with each comment where it was."""

import io
import re
from codecs import BOM_UTF8
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError

from gemdocs_hooks.core.errors import GemdocsError

LARGEST_FILE = 1_000_000
DEEPEST = 20


def read(path: Path) -> bytes:
    """A file that does not exist is empty."""
    try:
        if not path.exists():
            return b""
        if not path.is_file():
            raise GemdocsError(f"{path} is not a regular file.", "Replace it with one.")
        with path.open("rb") as file:
            return _within_limit(file.read(LARGEST_FILE + 1), path)
    except OSError as error:
        raise GemdocsError(f"{path} cannot be read: {error.strerror}.", "Correct that.") from None


def parse(data: bytes, path: Path) -> CommentedMap:
    try:
        content = _yaml().load(data)
    except MaxDepthExceededError:
        raise GemdocsError(f"{path} is nested over {DEEPEST} deep.", "Correct the file.") from None
    # The parser lets the error of a bad tagged value, such as `!!bool maybe`, escape as it is.
    except (YAMLError, ValueError, LookupError, TypeError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        problem = problem.partition(" with value")[0]  # which may be a password
        tabs = " YAML is indented with spaces, not tabs." if "'\\t'" in problem else ""
        raise GemdocsError(f"{place}: {problem}.{tabs}", "Correct the file.") from None
    if not isinstance(content, CommentedMap | None):
        raise GemdocsError(f"{path} must hold `key: value` lines.", "Correct the file.")
    return content or CommentedMap()


def rewritten(before: bytes, content: CommentedMap, path: Path) -> bytes:
    """The content with the comments, blank lines, indentation and line endings of `before`."""
    yaml, old = _yaml(), before.removeprefix(BOM_UTF8)
    step = len(found[1]) if (found := re.search(rb"(?m)^( {2,8})[^\s#-]", old)) else 2
    yaml.indent(mapping=step, sequence=step + 2, offset=step)
    yaml.dump(content, output := io.BytesIO())
    lines = output.getvalue().splitlines()
    if b"\0" not in old:  # in UTF-16 only the parser can find the comments
        lines = _with_remarks_of(old.splitlines(), [line for line in lines if not _is_remark(line)])
    ending = b"\r\n" if b"\r\n" in old else b"\n"
    return _within_limit(b"".join(line + ending for line in lines), path)


def _with_remarks_of(old: list[bytes], new: list[bytes]) -> list[bytes]:
    """The parser ties a comment to the line above it, so that an edit there moves or drops it."""
    statements: list[bytes] = []
    remarks: list[list[bytes]] = [[]]  # those above each statement, and then those at the end
    for line in old:
        if _is_remark(line):
            remarks[-1].append(line)
        else:
            statements.append(line)
            remarks.append([])
    merged: list[bytes] = []
    was, now = ([b" ".join(line.split()) for line in lines] for lines in (statements, new))
    for _, start, end, new_start, new_end in SequenceMatcher(None, was, now).get_opcodes():
        if start == len(statements):
            merged, remarks[-1] = merged + remarks[-1], []
        for above, statement in zip_longest(remarks[start:end], new[new_start:new_end]):
            merged += [*(above or []), *([statement] if statement else [])]
    return merged + remarks[-1]


def _is_remark(line: bytes) -> bool:
    return line.strip()[:1] in (b"", b"#")


def _within_limit(data: bytes, path: Path) -> bytes:
    if len(data) > LARGEST_FILE:
        raise GemdocsError(f"{path} is past the limit of {LARGEST_FILE:,} bytes.", "Shorten it.")
    return data


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width, yaml.max_depth = True, LARGEST_FILE, DEEPEST
    return yaml
