"""Switching gemdocs on and off in Gemini CLI."""

import os
from dataclasses import dataclass

from gemdocs_hooks.api.locking import writing
from gemdocs_hooks.api.syncing import clear_cache, sync
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.reports import Progress, SyncReport


@dataclass(frozen=True)
class Installation:
    """Where the extension is, whether it was there already, and the first sync."""

    extension: str
    adopted: bool
    sync: SyncReport


def install(progress: Progress | None = None) -> Installation:
    """Put the extension in place, or adopt the one that is there, and build the index."""
    from gemdocs_hooks.setup import extension

    with writing():
        copied = extension.install()
    return Installation(str(extension.running_copy()), not copied, sync(progress=progress))


def uninstall() -> str:
    """Remove the extension and all that is derived. Gives the folder whose data is kept."""
    from gemdocs_hooks.setup import extension, launcher, private_environment

    with writing():
        extension.uninstall()
        clear_cache()
        launcher.unregister()
        private_environment.remove_unused()
        return os.path.normpath(paths.state())
