"""Finds the detached processes that a test caused: those that work inside its own folder."""

import time
from pathlib import Path

import psutil

PATIENCE_SECONDS = 240


def wait_until(condition, what="a condition"):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.03)
    return result


def working_in(folder: Path) -> list[psutil.Process]:
    return [
        process
        for process in psutil.process_iter(["cwd"])
        if Path(process.info["cwd"] or "/").is_relative_to(folder.resolve())
        and process != psutil.Process()
    ]


def wait_for_background(folder: Path) -> None:
    wait_until(lambda: not working_in(folder), f"the processes in {folder}")
