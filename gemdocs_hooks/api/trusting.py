"""Says why a project's dependencies are silent, where that is for want of trust."""

import os

from gemdocs_hooks.core.errors import GemdocsError

REMEDY = "Trust it with /permissions."


def why_dependencies_are_unread() -> str:
    """Empty if they are read, if they are switched off, or if this folder declares none."""
    from gemdocs_hooks.core import manifest
    from gemdocs_hooks.core.trust import is_trusted

    try:
        last = manifest.load()
    except GemdocsError:
        return ""
    cwd = os.getcwd()
    project_files = last["project_files"]
    is_project = any(map(os.path.exists, project_files))
    if not is_project or not manifest.current_settings(last)["dependencies"]:
        return ""
    if is_trusted(cwd):
        return ""
    return f"The dependencies of {cwd} are not read: Gemini CLI does not trust it."
