"""Finds the passages that a phrasing's anchor names: a heading, `` `identifier `` or `~words`."""

import re
from collections import defaultdict

from gemdocs_hooks.build.indexing.phrasings import WHOLE_PAGE
from gemdocs_hooks.build.pages.outline import Outline, without_links
from gemdocs_hooks.build.pages.passages import Passage


class Anchors:
    def __init__(self, page: Outline, passages: list[Passage]) -> None:
        self._passages = passages
        self._texts = [_plain(passage.text) for passage in passages]
        self._headings = [section.trail[-1] for section in page.sections]
        self._trails = [[_plain(heading) for heading in s.trail] for s in page.sections]
        self._defining: dict[str, list[int]] = defaultdict(list)
        self._under: dict[str, list[int]] = defaultdict(list)
        for at, passage in enumerate(passages):
            self._under[self._trails[passage.section][-1]].append(at)
            for name in defined_names(passage):
                self._defining[name].append(at)

    def find(self, anchor: str) -> list[int]:
        if anchor == WHOLE_PAGE:
            return list(range(len(self._passages)))[:3]
        if anchor.startswith("~"):
            words = _plain(anchor)
            return [at for at, text in enumerate(self._texts) if words in text][:1]
        if anchor.startswith("`") and anchor.count("`") == 1:
            return self._defining.get(anchor[1:]) or self._naming(anchor)
        return self._under.get(_plain(anchor)) or self._below(_plain(anchor))

    def _naming(self, anchor: str) -> list[int]:
        passages = list(enumerate(self._passages))
        headed = [at for at, passage in passages if f"{anchor}`" in self._headings[passage.section]]
        return headed or [at for at, passage in passages if anchor in passage.text][:1]

    def _below(self, heading: str) -> list[int]:
        """A heading with no text of its own stands for the first passages below it."""
        passages = enumerate(self._passages)
        return [at for at, passage in passages if heading in self._trails[passage.section]][:3]


def defined_names(passage: Passage) -> set[str]:
    """`--resume [id]` defines itself and `--resume`."""
    return {*passage.names, *(re.split(r"[\s,=]", name)[0] for name in passage.names)}


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", without_links(text).lower()))
