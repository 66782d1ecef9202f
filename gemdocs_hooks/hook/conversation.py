"""What a conversation has had from us: extracts, denials and its last topic. Never a prompt.

It is a file of lines that hooks only append to, so hooks that run at once need no lock.
"""

import os
from zlib import adler32, crc32

from gemdocs_hooks.core import journal, paths
from gemdocs_hooks.core.files import make_folder, read_text, remove
from gemdocs_hooks.hook import wire

MOST_CONVERSATIONS = 500
LARGEST_FILE = 128_000
_SCAN_BLOCK = 1 << 20
_PRUNING_ODDS = 32


def fingerprint(text: str) -> str:
    """A short name for any text, safe in a path. `hashlib` would take too long to import."""
    data = text.encode("utf-8", "replace")
    return f"{crc32(data):08x}{adler32(data):08x}"


class Conversation:
    """With no session id, as in a run by hand, nothing is remembered."""

    def __init__(self, event: wire.Event) -> None:
        self._event = event
        self._name = fingerprint(event.session) if event.session else ""
        self._folders = _folders() if self._name else []
        self._lines = self._read()

    @property
    def cli(self) -> str:
        return " ".join(self._last("cli"))

    def note_cli(self, identity: str) -> None:
        if identity != self.cli:
            self._write("cli", identity)

    @property
    def topic(self) -> list[str]:
        """The source that answered the last prompt, then terms of the passage that it gave."""
        return self._last("topic")

    def note_topic(self, topic: list[str]) -> None:
        if topic != self.topic:
            self._write("topic", *topic)

    def claim_denials(self, mistakes: list[str]) -> set[str]:
        """Those not denied before. None, if that cannot be recorded: it would repeat for ever."""
        denied = {key for line in self._lines if line[0] == "denied" for key in line[1:]}
        new = {mistake for mistake in mistakes if fingerprint(mistake) not in denied}
        is_recorded = bool(new) and self._write("denied", *map(fingerprint, new))
        return new if is_recorded or not self._name else set()

    def sent(self) -> set[str]:
        """The extracts that the model still has."""
        self._notice_lost_history()
        return set(self._senders())

    def claim_extracts(self, keys: list[str]) -> set[str]:
        """Record these as sent. Gives those that a hook running beside us recorded first."""
        if not self._senders():
            self._write("read", str(self._transcript_size()))
        me = f"{'tool' if self._event.tool else 'prompt'}-{os.urandom(4).hex()}"
        self._write("sent", me, *keys)
        senders = self._senders()
        return {key for key in keys if senders.get(key, me) != me}

    def _senders(self) -> dict[str, str]:
        senders: dict[str, str] = {}
        losses = []
        for kind, *values in self._lines:
            if kind == "sent":
                for key in values[1:]:
                    senders.setdefault(key, values[0])
            # Hooks that run at once all record the same loss, and only the first may count.
            elif kind == "lost" and values not in losses:
                losses.append(values)
                lost = tuple(values[1:])
                senders = {key: by for key, by in senders.items() if not by.startswith(lost)}
        return senders

    def _notice_lost_history(self) -> None:
        offsets = [line[-1] for line in self._lines if line[0] == "read" and line[-1].isdecimal()]
        size, start = self._transcript_size(), int(offsets[-1]) if offsets else 0
        if not size or size == start or not self._senders():
            return
        found = _markers_in(self._event.transcript, start)
        # Older hosts rewrite the whole transcript, so there a rewind only makes it shorter.
        if size < start or found.intersection(wire.HISTORY_CUTS):
            self._write("lost", str(len(offsets)), "prompt", "tool")
        elif wire.SUBAGENT_CALL in found:  # what a tool hook sent may have reached only a subagent
            self._write("lost", str(len(offsets)), "tool")
        self._write("read", str(size))

    def _transcript_size(self) -> int:
        path = self._event.transcript
        return os.path.getsize(path) if os.path.isfile(path) else 0

    def _last(self, kind: str) -> list[str]:
        return next((line[1:] for line in reversed(self._lines) if line[0] == kind), [])

    def _read(self) -> list[list[str]]:
        files = [os.path.join(folder, self._name) for folder in self._folders]
        texts = [read_text(file) for file in files if os.path.isfile(file)]
        return [line.split() for text in texts for line in text.splitlines() if line.strip()]

    def _write(self, *line: str) -> bool:
        for folder in self._folders:
            try:
                if not os.path.isdir(folder):
                    make_folder(folder)
                    if folder not in _folders():  # another user was quicker
                        continue
                # A prompt seldom pays for this. It has to when the start hook is switched off.
                is_start = self._event.name == "SessionStart"
                if not self._lines and (is_start or int(self._name[:8], 16) % _PRUNING_ODDS == 0):
                    _forget_oldest(folder)
                file = os.path.join(folder, self._name)
                if journal.append(file, " ".join(line)) > LARGEST_FILE:
                    remove(file)
                    journal.append(file, f"cli {self.cli}\n{' '.join(line)}")
                self._lines = self._read()
                return True
            except OSError:
                continue
        return False


def _forget_oldest(folder: str) -> None:
    names = os.listdir(folder)
    if len(names) < MOST_CONVERSATIONS:
        return
    try:
        files = sorted((os.path.join(folder, name) for name in names), key=os.path.getmtime)
    except FileNotFoundError:
        return  # another hook is at it
    for file in files[: -MOST_CONVERSATIONS * 4 // 5]:
        remove(file)


def _folders() -> list[str]:
    """The usual folder, then one for a sandbox that lets us write only temporary files."""
    user = getattr(os, "getuid", int)()
    temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    spare = os.path.join(temporary, f"gemdocs-{user}")
    is_anothers = os.path.lexists(spare) and os.lstat(spare).st_uid != user
    return [paths.derived("conversations"), *([] if is_anothers else [spare])]


def _markers_in(transcript: str, start: int) -> set[bytes]:
    found, overlap = set(), b""
    with open(transcript, "rb", buffering=0) as file:
        file.seek(start)
        while block := file.read(_SCAN_BLOCK):
            block = overlap + block
            found |= {m for m in (*wire.HISTORY_CUTS, wire.SUBAGENT_CALL) if m in block}
            overlap = block[-32:]
    return found
