"""Lets a hook, which starts without site-packages since that is faster, import a library."""

import sys

from gemdocs_hooks.core import fastjson, paths

RECORD = "environment.json"


def use_libraries() -> None:
    if sys.flags.no_site:
        folders = fastjson.read_object(paths.fixed(RECORD)).get("libraries", [])
        sys.path += [folder for folder in folders if folder not in sys.path]
