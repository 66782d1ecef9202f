"""Detaching a process and locking a file, which each operating system does in its own way."""

import os
import sys


def start_detached(arguments: list[str], environment: dict[str, str]) -> None:
    """Start a program that outlives us. It holds none of our pipes, or the host would wait."""
    if sys.platform == "win32":
        import subprocess

        null = subprocess.DEVNULL
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(
            arguments, env=environment, stdin=null, stdout=null, stderr=null, creationflags=flags
        )
    elif not os.fork():  # importing `subprocess` would take longer than the rest of the hook
        try:
            os.setsid()
            null = os.open(os.devnull, os.O_RDWR)
            for stream in range(3):
                os.dup2(null, stream)
            os.closerange(3, 256)
            os.execve(arguments[0], arguments, environment)
        finally:
            os._exit(1)


def try_lock(descriptor: int) -> bool:
    """Lock a file until this process ends. For set-up, when `filelock` is not installed yet."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def allow_open_files(wanted: int) -> None:
    """macOS starts a process with room for 256, and a project may have more sources than that."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < wanted and not 0 <= most < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
