"""What we know of one source in particular, as data in `index/profiles/`. Most have no profile."""

from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.core import paths


@dataclass(frozen=True)
class Profile:
    model: str = "library"
    """Which fitted weights apply."""
    names: tuple[str, ...] = ()
    """How prompts name it, in place of the ways that follow from its name."""
    phrasings: str = ""
    """A folder of phrasings in `index/`."""
    minor_pages: str = ""
    """A pattern for the paths of pages that users seldom need."""
    site: str = ""
    """The start of its pages' addresses, as a slug."""

    def phrasing_files(self, users_file: str | None) -> list[Path]:
        files = []
        if self.phrasings:
            files = sorted(Path(paths.shipped("index", self.phrasings)).glob("*.tsv"))
        return [*files, Path(users_file)] if users_file else files


def profile_of(source_name: str) -> Profile:
    file = Path(paths.shipped("index", "profiles", f"{source_name}.json"))
    return Profile(**json_bytes.loads(file.read_bytes())) if file.is_file() else Profile()
