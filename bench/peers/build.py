"""Gives each peer every passage of gemdocs' index. Its argument is the folder to write to."""

import sys
from importlib import import_module

from bench.peers.hook import PEERS
from gemdocs_hooks.api.access import all_sources, open_index

with open_index() as index:
    stored = [
        source.passage(id) for source in all_sources(index) for id in source.all_passage_ids()
    ]
passages = [(" › ".join(p["trail"]), f"{p['lead']}\n{p['text']}".lstrip()) for p in stored]
for module in PEERS.values():
    import_module(module).build(sys.argv[1], passages)
