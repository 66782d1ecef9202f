"""Types into a program that runs in a pseudo-terminal, and reads what it draws."""

import os
import pty
import select
import subprocess
import termios
import time
from contextlib import contextmanager

from gemdocs_hooks.core.safety import visible

PATIENCE_SECONDS = 120
ENTER, UP = "\r", "\x1b[A"


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._drawn = descriptor, b""

    def press(self, keys: str) -> None:
        """Once drawing has paused: the UI takes keys that follow each other closely for a paste."""
        while self._read(0.4):
            pass
        self._drawn = b""
        os.write(self._descriptor, keys.encode())

    def enter(self, line: str, until: str) -> None:
        self.press(line)
        self.wait_for(line[-8:])
        self.press(ENTER)
        self.wait_for(until)

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (screen := visible(self._drawn.decode(errors="replace"))):
            assert time.monotonic() < deadline, f"{text!r} is not in:\n{screen[-3000:]}"
            self._read(0.2)

    def _read(self, seconds: float) -> bool:
        if ready := select.select([self._descriptor], [], [], seconds)[0]:
            self._drawn += os.read(self._descriptor, 1 << 16)
        return bool(ready)


@contextmanager
def terminal(command, cwd, env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (60, 200))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = env | {"TERM": "xterm-256color"}
    with subprocess.Popen(command, cwd=cwd, env=env, start_new_session=True, **streams) as process:
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(theirs)
            os.close(ours)
