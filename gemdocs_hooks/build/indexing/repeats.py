"""Leaves out the examples that a page shows again, in a tab for each version or step by step."""

import re

from gemdocs_hooks.build.pages.passages import LONGEST_LABEL, Passage
from gemdocs_hooks.search.terms import chunks

SHORTEST_EXAMPLE = 200
_EXAMPLE = re.compile(r"^[ >]*+(```|~~~).*+\n((?s:.*?))^[ >]*+\1", re.MULTILINE)


def without_repeats(passages: list[Passage]) -> list[Passage]:
    """A repeat has no word that earlier examples lack, so no search loses a match by it.

    It would only crowd out the passages that explain. A section keeps its first passage.
    """
    kept: list[Passage] = []
    shown: set[str] = set()
    for passage in passages:
        code = "\n".join(found[2] for found in _EXAMPLE.finditer(passage.text))
        if not code:
            kept.append(passage)
            continue
        label = _EXAMPLE.sub("", passage.text)
        words = set(chunks(f"{label} {code}"))
        is_example = len(code) >= SHORTEST_EXAMPLE and len(label) <= LONGEST_LABEL
        continues = bool(kept) and kept[-1].section == passage.section
        if not (is_example and continues and words <= shown):
            kept.append(passage)
        shown |= words
    return kept
