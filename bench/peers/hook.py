"""A peer as a prompt hook. It is started as ours is, so with no site-packages on its path."""

import json
import os
import sys

BUDGET, MOST_PASSAGES = 4000, 20
PEERS = {"SQLite FTS5": "bench.peers.with_fts5", "bm25s": "bench.peers.with_bm25s"}


def context(peer: str, folder: str, prompt: str) -> tuple[float, str]:
    """The best score, and the best passages that fit the budget."""
    found = __import__(PEERS[peer], fromlist=["search"]).search(folder, prompt, MOST_PASSAGES)
    text = ""
    for _, passage in found:
        if len(text) + len(passage) < BUDGET:
            text += passage + "\n"
    return found[0][0] if found else 0.0, text


if __name__ == "__main__":
    sys.path += os.environ["PEER_PATH"].split(os.pathsep)
    _, text = context(os.environ["PEER"], os.environ["PEER_INDEX"], json.load(sys.stdin)["prompt"])
    print(json.dumps({"hookSpecificOutput": {"additionalContext": text}}))
