"""The names that a project's dependencies add to one another's modules and objects."""

from zlib import crc32

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import publish, read_bytes
from gemdocs_hooks.core.scopes import ScopeTables
from gemdocs_hooks.core.symbols import AUGMENTATIONS
from gemdocs_hooks.search.index import Index


def additions(index: Index) -> set[str]:
    """Gathering them opens every dependency's table, so they are kept until the roster changes."""
    stack = next((scope for scope in index.scopes if scope.is_stack), None)
    if stack is None:
        return set()
    roster = index.manifest["scopes"][stack.key]["roster"]
    memo = paths.derived("additions", f"{crc32(stack.key.encode(errors='replace')):08x}")
    lines = _read(memo).split("\n")
    if lines[-1] == roster:  # it comes last, so a file that is cut short does not count
        return set(lines[:-1])
    names = _gathered(index, stack)
    try:
        publish(memo, "\n".join([*names, roster]).encode(errors="replace"), durable=False)
    except OSError:
        pass  # a read-only state folder only makes the next check slower
    return names


def _read(memo: str) -> str:
    try:
        return read_bytes(memo).decode(errors="replace")
    except OSError:
        return ""


def _gathered(index: Index, stack: ScopeTables) -> set[str]:
    names: set[str] = set()
    for table in filter(None, map(index.symbols, stack.records())):
        if added := table.get(AUGMENTATIONS):
            names.update(added.members)
    return names
