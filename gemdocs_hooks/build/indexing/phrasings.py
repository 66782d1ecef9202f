"""Ways that people ask for a passage.

A line of a file is a page, an anchor and phrasings, separated by tabs. Anchors name a place by
its words, not its position, so that they survive a new version of the docs.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from gemdocs_hooks.build.rows import read_rows
from gemdocs_hooks.core.errors import GemdocsError

ByAnchor = dict[str, list[str]]
WHOLE_PAGE = "*"


def read_phrasings(files: Iterable[Path]) -> dict[str, ByAnchor]:
    """Phrasings by page path, in lower case and without its suffix, and by anchor."""
    pages: dict[str, ByAnchor] = defaultdict(lambda: defaultdict(list))
    for file in files:
        for number, fields in read_rows(file):
            if len(fields) < 3 or not fields[1]:
                raise GemdocsError(
                    f"{file}, line {number}, is not a page, an anchor and phrasings.",
                    "Separate the three with tabs.",
                )
            page = re.sub(r"\.(mdx?|markdown|html?)$", "", fields[0].lower())
            pages[page][fields[1]] += [text for more in fields[2:] for text in more.split(" | ")]
    return {page: dict(anchors) for page, anchors in pages.items()}
