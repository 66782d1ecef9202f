"""What one folder holds, for telling whether a subfolder repeats the pages of another."""

from collections.abc import Collection
from typing import NamedTuple

_FRONT_PAGES = {"", "index", "_index", "readme"}


class Siblings(NamedTuple):
    parent: str
    pages: dict[str, set[str]]
    """By each name in the folder, the pages below it. "" is the page of that very name."""

    def folders(self) -> list[str]:
        return [name for name, pages in self.pages.items() if pages != {""}]

    def whole_paths(self, name: str) -> list[str]:
        return [_joined(self.parent, name, page) for page in self.pages[name]]

    def beside(self, names: Collection[str]) -> set[str]:
        """The folder's pages that are in none of these subfolders."""
        others = self.pages.keys() - names
        return {_joined(name, page) for name in others for page in self.pages[name]}

    def repeats(self, name: str, original: set[str]) -> bool:
        """Whether a good part of a subfolder's pages have the names of these.

        Front pages prove nothing, since every folder has one.
        """
        pages = self.pages[name] - _FRONT_PAGES
        return bool(pages) and 3 * len(pages & original) >= len(pages)


def _joined(*parts: str) -> str:
    return "/".join(filter(None, parts))
