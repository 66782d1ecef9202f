"""Runs a hook. Whatever happens, the process prints one JSON object and exits 0, in time.

An old Python must be able to load this file, so the rest of gemdocs is imported late.
"""

import _thread
import os
import sys
import time

DEADLINE_SECONDS = 2.0
# Each hook's module, and the events that it answers.
HOOKS = {
    "gemdocs-prompt": ("prompt", ("BeforeAgent",)),
    "gemdocs-guard": ("guard", ("BeforeTool",)),
    "gemdocs-tools": ("tools", ("BeforeTool", "AfterTool")),
    "gemdocs-refresh": ("session", ("SessionStart",)),
}
_finishing = _thread.allocate_lock()


def main(hook: str = "", usual_event: str = "") -> None:
    """Answer the event on stdin with one hook or, given no name, with the first that replies."""
    stdout, reply = 1, b"{}\n"
    try:
        stdout = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # so that no stray print joins the reply
        _thread.start_new_thread(_enforce_deadline, (hook, stdout))
        if sys.version_info < (3, 11):  # noqa: UP036
            from gemdocs_hooks.hook.old_python import hand_over

            reply = hand_over(stdout, is_session_start=hook == "gemdocs-refresh")
        else:
            reply = _answer(hook, usual_event)
    except BaseException as error:  # noqa: BLE001 (the one boundary: an exit code can lose a prompt)
        _report(hook, error)
    finally:
        _finish(stdout, reply)


def _answer(hook: str, usual_event: str) -> bytes:
    from gemdocs_hooks.core.errors import GemdocsError
    from gemdocs_hooks.hook import wire

    event = wire.read_event()
    # A payload written by hand may leave out its event's name.
    event.name = event.name or usual_event or HOOKS.get(hook, HOOKS["gemdocs-prompt"])[1][0]
    names = [name for name in HOOKS if hook in ("", name) and event.name in HOOKS[name][1]]
    if not names:
        raise GemdocsError(f"The event {event.name[:40]!r} is not one for this hook.", "Skipped.")
    for name in names:
        module = __import__(f"gemdocs_hooks.hook.{HOOKS[name][0]}", fromlist=["answer"])
        reply = module.answer(event)
        if reply:
            break
    return wire.encode(reply)


def _enforce_deadline(hook: str, stdout: int) -> None:
    time.sleep(DEADLINE_SECONDS)
    try:
        _report(hook, TimeoutError(f"no answer within {DEADLINE_SECONDS:g} seconds"))
    finally:
        _finish(stdout, b"{}\n")


def _report(hook: str, error: BaseException) -> None:
    from gemdocs_hooks.core import journal, manifest
    from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError

    known = isinstance(error, GemdocsError | OSError | ImportError)
    journal.log(hook or "hook", error if known else _summary(error))
    if isinstance(error, DamagedIndexError):
        manifest.mark_damaged()


def _summary(error: BaseException) -> str:
    """An unexpected error's kind and place. Its message is left out, as it may quote the prompt."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f"{trace.tb_frame.f_code.co_filename}:{trace.tb_lineno}" if trace else ""
    return f"{type(error).__name__} at {place}"


def _finish(stdout: int, reply: bytes) -> None:
    _finishing.acquire()
    try:
        while reply:
            reply = reply[os.write(stdout, reply) :]
    finally:
        os._exit(0)  # also skips the interpreter's clean-up, a tenth of the hook's time
