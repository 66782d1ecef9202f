"""Every origin. Each is imported when needed: a folder must not pay for a site's libraries."""

import re
from importlib import import_module

from gemdocs_hooks.build.origins.base import Origin, label
from gemdocs_hooks.core.errors import GemdocsError

# By how a location starts. Any other location is a path.
ORIGINS = {
    "https://": "site.origin",
    "http://": "site.origin",
    "npm:": "npm",
    "pypi:": "pypi.origin",
    "git+": "git",
}
_PATH_ORIGIN = "folder"
# One letter before a colon is a Windows drive.
_NO_PATH = re.compile(r"\s*$|[A-Za-z][\w+.@-]+:|.*\x00", re.DOTALL)


def origin_of(location: str) -> Origin:
    """Raises GemdocsError if the location is spelt as no origin's."""
    module: Origin = import_module(f"{__package__}.{_module_name(location)}")
    return module


def _module_name(location: str) -> str:
    for start, name in ORIGINS.items():
        if location.lower().startswith(start):
            return name
    if _NO_PATH.match(location):
        raise GemdocsError(
            f"{label(location)!r} is not a location that gemdocs can read.",
            f"Give a folder, or a location that starts with one of {', '.join(ORIGINS)}.",
        )
    return _PATH_ORIGIN
