"""Runs a hook. Whatever happens, the process prints one JSON object and exits 0, in time.

Python 3.6 must be able to load this file, to say that it is too old. So the rest is imported late.
"""

import _thread
import gc
import os
import sys
import time

DEADLINE_SECONDS = 2.0
NO_REPLY = b"{}\n"
# Each hook's module, and the events that it answers.
HOOKS = {
    "gemdocs-prompt": ("answering", ("BeforeAgent",)),
    "gemdocs-guard": ("guard", ("BeforeTool",)),
    "gemdocs-tools": ("answering", ("BeforeTool", "AfterTool")),
    "gemdocs-refresh": ("session", ("SessionStart",)),
}
_TOO_OLD = (
    b'{"systemMessage": "gemdocs is off: it needs Python 3.11 or newer on PATH, and found %d.%d."}'
)
_finishing = _thread.allocate_lock()

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gemdocs_hooks.hook.wire import Event, Reply


def main(hook: str = "", usual_event: str = "") -> None:
    """Answer the event on stdin with one hook or, given no name, with the first that replies."""
    stdout = 1
    reply = NO_REPLY
    try:
        gc.disable()  # the process ends long before its garbage matters
        stdout = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # so that no stray print joins the reply
        _thread.start_new_thread(_enforce_deadline, (hook, stdout))
        if sys.version_info >= (3, 11):  # noqa: UP036
            reply = _reply_to_stdin(hook, usual_event)
        elif hook == "gemdocs-refresh":
            reply = _TOO_OLD % sys.version_info[:2]
    except BaseException as error:  # noqa: BLE001 (an exit code can lose a prompt)
        _report(hook, error)
    finally:
        _finish(stdout, reply)


def _reply_to_stdin(hook: str, usual_event: str) -> bytes:
    from gemdocs_hooks.core.bundle import use_bundle

    use_bundle()
    from gemdocs_hooks.core.dotenv import forget_projects_places
    from gemdocs_hooks.hook import wire

    event = wire.read_event()
    forget_projects_places(event.cwd)
    if not event.name:  # a payload written by hand may leave it out
        _, events = HOOKS.get(hook, HOOKS["gemdocs-prompt"])
        event.name = usual_event or events[0]
    reply = _attempt(hook, lambda: _first_reply(hook, event))
    if event.name == "BeforeAgent":
        # An editor starts the CLI with no SessionStart, and an index may go stale in mid-session.
        reply = wire.with_notice(reply, _attempt("gemdocs-refresh", lambda: _look_if_due(event)))
    return wire.encode(reply)


def _attempt(hook: str, step: "Callable[[], Reply]") -> "Reply":
    """A step that fails gives no reply, and leaves the next step its turn."""
    try:
        return step()
    except Exception as error:  # noqa: BLE001
        _report(hook, error)
        return {}


def _first_reply(hook: str, event: "Event") -> "Reply":
    from gemdocs_hooks.core.errors import GemdocsError

    modules = []
    for name, (module, events) in HOOKS.items():
        if hook in ("", name) and event.name in events:
            modules.append(module)
    if not modules:
        raise GemdocsError(f"The event {event.name[:40]!r} is not one for this hook.", "Skipped.")
    for module in modules:
        reply: Reply = __import__(f"gemdocs_hooks.hook.{module}", fromlist=["answer"]).answer(event)
        if reply:
            return reply
    return {}


def _look_if_due(event: "Event") -> "Reply":
    from gemdocs_hooks.hook import looks

    if not looks.is_due(event):
        return {}
    from gemdocs_hooks.hook.session import look_now

    return look_now(event)


def _enforce_deadline(hook: str, stdout: int) -> None:
    time.sleep(DEADLINE_SECONDS)
    try:
        _report(hook, TimeoutError(f"no answer within {DEADLINE_SECONDS:g} seconds"))
    finally:
        _finish(stdout, NO_REPLY)


def _report(hook: str, error: BaseException) -> None:
    from gemdocs_hooks.core import journal, manifest
    from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError

    is_expected = isinstance(error, GemdocsError | OSError | ImportError)
    journal.log(hook or "hook", error if is_expected else _summary(error))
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
