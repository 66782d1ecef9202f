"""Searches folders for the names that a check suspects, reading each file once for them all."""

from gemdocs_hooks.code.typescript.disk import Walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable


class FileSearch:
    def __init__(self, words: "Iterable[str]") -> None:
        """A file with none of `words` is of no interest to any search."""
        self._words = {word.encode(errors="replace") for word in words}
        self._begun: dict[tuple[str, ...], tuple[Walk, list[bytes]]] = {}

    def any_file(
        self,
        folders: list[str],
        suffixes: tuple[str, ...],
        passed_over: set[str],
        holds: "Callable[[bytes], bool]",
    ) -> bool | None:
        """As `disk.any_file`. It goes on from where the last search of these folders stopped."""
        key = (*folders, *suffixes, *sorted(passed_over))
        walk, kept = self._begun.setdefault(key, (Walk(folders, suffixes, passed_over), []))
        if any(map(holds, kept)):
            return True
        for data in walk.further():
            if any(word in data for word in self._words):
                kept.append(data)
                if holds(data):
                    return True
        return None if walk.is_too_long else False
