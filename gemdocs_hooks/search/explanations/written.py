"""Finds what a library's added guides say of a name, before any run has failed on it."""

import os

from gemdocs_hooks.code.failures.failure import Failure, StackFrame
from gemdocs_hooks.code.imports import language_of
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.search.explanations.explanation import records_of
from gemdocs_hooks.search.explanations.passages import telling_of
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.rank import Hit


def guide_passages(index: Index, path: str, text: str, misuse: Misuse) -> list[Hit]:
    """One at most from each guide."""
    failure = Failure(language_of(path), "", "")
    failure.frames = [StackFrame(path, misuse.line)]
    scene = Scene(index, failure, [os.path.dirname(path)], text)
    guides = [record for record in records_of(scene, misuse.table) if not record["symbols"]]
    hits = []
    for source in filter(None, map(index.open, guides)):
        hits += [Hit(source, *place) for place in telling_of(index, source, misuse.last_name)[:1]]
    return hits
