"""Remembers when a hook last looked whether the index is stale, so that few prompts pay for it.

The memory is the time of an empty file, one for each conversation.
"""

import os
import time
from zlib import crc32

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import publish, remove
from gemdocs_hooks.hook.wire import Event

SECONDS_BETWEEN_LOOKS = 60


def is_due(event: Event) -> bool:
    """A payload with no session is a run by hand, which starts nothing."""
    return bool(event.session) and not _is_recent(_marker(event))


def note(event: Event) -> bool:
    """Record a look. False if the folder is read-only, where no refresh could do its work."""
    marker = _marker(event)
    try:
        publish(marker, b"", durable=False)
        for name in os.listdir(os.path.dirname(marker)):
            other = os.path.join(os.path.dirname(marker), name)
            if not _is_recent(other):
                remove(other)
    except OSError:
        return False
    return True


def _marker(event: Event) -> str:
    # Sessions with no transcript come from scripts, often one a prompt. They share their folder's.
    owner = event.transcript if os.path.exists(event.transcript) else event.cwd
    return paths.derived("looks", f"{crc32(owner.encode('utf-8', 'replace')):08x}")


def _is_recent(marker: str) -> bool:
    try:
        age = time.time() - os.stat(marker).st_mtime
    except OSError:
        return False
    return abs(age) < SECONDS_BETWEEN_LOOKS  # the clock may have been set back
