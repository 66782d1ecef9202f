"""Gives each peer every passage of gemdocs' index. Its argument is the folder to write to."""

import sys
from importlib import import_module

from bench.peers.hook import PEERS
from gemdocs_hooks.api.access import open_index
from gemdocs_hooks.core.segments import PAGE_SHIFT

with open_index() as index:
    stored = (
        source.passage(page["number"] << PAGE_SHIFT | at)
        for source in index.sources
        for page in source.pages()
        if not page["is_copy"]
        for at in range(page["passages"])
    )
    passages = [(" › ".join(trail), f"{lead}\n{text}".lstrip()) for trail, _, lead, text in stored]
for module in PEERS.values():
    import_module(module).build(sys.argv[1], passages)
