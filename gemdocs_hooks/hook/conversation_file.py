"""The file in which one conversation is remembered: lines of words, the first being their kind.

Hooks only append to it, so those that run at once need no lock.
"""

import os

from gemdocs_hooks.core import journal, paths
from gemdocs_hooks.core.files import make_folder, read_text, remove

MOST_CONVERSATIONS = 500
LARGEST_FILE = 128_000
_PRUNING_ODDS = 32


class ConversationFile:
    """`name` is hexadecimal. With no name there is no file, and nothing is kept."""

    def __init__(self, name: str, is_start: bool) -> None:
        self._name = name
        self._is_start = is_start
        self._folders = _folders() if name else []
        self.lines = self._read()

    def every(self, kind: str) -> list[list[str]]:
        return [line[1:] for line in self.lines if line[0] == kind]

    def last(self, kind: str) -> list[str]:
        for line in reversed(self.lines):
            if line[0] == kind:
                return line[1:]
        return []

    def add(self, kind: str, *words: str) -> bool:
        """Whether the line could be written. `lines` then has those of other hooks too."""
        for folder in self._folders:
            try:
                self._append(folder, " ".join([kind, *words]))
                self.lines = self._read()
            except OSError:
                continue
            return True
        return False

    def _read(self) -> list[list[str]]:
        lines = []
        for folder in self._folders:
            file = os.path.join(folder, self._name)
            if os.path.isfile(file):
                lines += [line.split() for line in read_text(file).splitlines() if line.strip()]
        return lines

    def _append(self, folder: str, line: str) -> None:
        if not os.path.isdir(folder):
            make_folder(folder)
            if folder not in _folders():
                raise PermissionError(f"Another user has made {folder}.")
        # A prompt seldom pays for pruning. It has to where no start hook runs.
        if not self.lines and (self._is_start or int(self._name[:8], 16) % _PRUNING_ODDS == 0):
            _forget_oldest(folder)
        file = os.path.join(folder, self._name)
        if journal.append(file, line) > LARGEST_FILE:
            remove(file)
            journal.append(file, " ".join(["cli", *self.last("cli")]) + "\n" + line)


def _forget_oldest(folder: str) -> None:
    names = os.listdir(folder)
    if len(names) < MOST_CONVERSATIONS:
        return
    try:
        files = sorted((os.path.join(folder, name) for name in names), key=os.path.getmtime)
    except FileNotFoundError:
        return  # another hook is at it
    kept = MOST_CONVERSATIONS * 4 // 5
    for file in files[:-kept]:
        remove(file)


def _folders() -> list[str]:
    """The usual folder, then one for a sandbox that lets us write only temporary files."""
    usual = paths.derived("conversations")
    user = os.getuid() if hasattr(os, "getuid") else 0
    temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    spare = os.path.join(temporary, f"gemdocs-{user}")
    if os.path.lexists(spare) and os.lstat(spare).st_uid != user:
        return [usual]
    return [usual, spare]
