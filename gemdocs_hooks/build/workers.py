"""Runs a function on all cores, in fresh interpreters that end when their parent does.

`multiprocessing` would import a caller's main script again or, with fork, hand our lock to
children that outlive a `kill -9`.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import TypeVar

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.safety import child_environment

Item = TypeVar("Item")
Output = TypeVar("Output")
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as w; w.serve()"


def parallel_map(
    new_worker: Callable[[], Callable[[Item], Output]], items: list[Item], workers: int
) -> Iterator[Output]:
    """Each process calls `new_worker` once, and what that gives with each of its items."""
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    briefed: set[int] = set()

    def ask(item: Item) -> Output:
        worker = idle.get()
        assert worker.stdin and worker.stdout
        try:
            if worker.pid not in briefed:  # it may be large, so it is sent only once
                briefed.add(worker.pid)
                pickle.dump(new_worker, worker.stdin)
            pickle.dump(item, worker.stdin)
            worker.stdin.flush()
            result: Output = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise GemdocsError("A process that works on pages died.", "Try again.") from None
        finally:
            idle.put(worker)
        return result

    search_path = [os.path.dirname(paths.PACKAGE), *filter(os.path.isabs, sys.path)]
    command = [sys.executable, "-I", "-S", "-c", _START, *search_path]
    pipe = subprocess.PIPE
    with ExitStack() as stack:
        for _ in range(workers):
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=child_environment())
            idle.put(stack.enter_context(process))
        yield from stack.enter_context(ThreadPoolExecutor(workers)).map(ask, items)


def serve() -> None:
    gc.disable()  # as in `write_table`
    work = None
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        work = work or pickle.load(sys.stdin.buffer)()
        pickle.dump(work(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()
