"""Searches the docs for what has taken a name's place, before any run has failed on it."""

import os

from gemdocs_hooks.code.failures.failure import Failure, StackFrame
from gemdocs_hooks.code.failures.sighting import Sighting
from gemdocs_hooks.code.imports import language_of
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.search.explanations import stale
from gemdocs_hooks.search.explanations.explanation import Diagnosis
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.index import Index


def diagnose(index: Index, path: str, text: str, misuse: Misuse) -> Diagnosis:
    """The leads that a run would get, had it failed at the misuse's line."""
    failure = Failure(language_of(path), "", "")
    failure.frames = [StackFrame(path, misuse.line)]
    scene = Scene(index, failure, [os.path.dirname(path)], text)
    found = Diagnosis("")
    stale.add_leads(found, scene, [misuse], Sighting())
    return found
