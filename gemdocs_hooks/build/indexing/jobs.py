"""Everything that indexing needs to know about one page."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.build.indexing.phrasings import WHOLE_PAGE, ByAnchor, read_phrasings
from gemdocs_hooks.build.store.shelf import Page, Shelf, digest_of
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.page_names import CLI_SITE, address_slug

if TYPE_CHECKING:  # the processes that index pages need not import pydantic
    from gemdocs_hooks.build.config.settings import Labels


@dataclass(frozen=True)
class Job:
    number: int
    page: Page
    file: str
    signature: str
    """Changes whenever the page must be indexed again."""
    is_copy: bool
    """An earlier page has the same content, and ranks for both."""
    phrasings: ByAnchor
    tags: list[str]
    keywords: list[str]
    aliases: list[str]


def jobs_for(
    name: str,
    shelf: Shelf,
    pages: list[Page],
    phrasing_files: list[Path],
    labels: dict[str, "Labels"],
) -> list[Job]:
    phrasings, jobs, seen = read_phrasings(phrasing_files), [], set()
    for number, page in enumerate(pages):
        ids = [f"{name}/{path}" for path in (page.path, *page.aliases)]
        own = [labels[id] for id in ids if id in labels]
        keywords = [keyword for label in own for keyword in label.keywords]
        aliases = [alias for label in own for alias in label.aliases]
        if name == CLI_SOURCE:
            aliases.append(address_slug(f"{CLI_SITE}/{page.path}"))
        asked: ByAnchor = {WHOLE_PAGE: list(keywords)} if keywords else {}
        for path in dict.fromkeys(map(str.lower, (page.path, *page.aliases))):
            for anchor, texts in phrasings.get(path, {}).items():
                asked.setdefault(anchor, []).extend(texts)
        tags = [tag for label in own for tag in label.tags]
        is_copy = page.digest in seen and not (asked or tags)
        seen.add(page.digest)
        shown = (page.path, page.url, page.title, page.summary, page.published, page.aliases)
        signature = digest_of(ascii((shown, page.digest, is_copy, asked, tags, aliases)).encode())
        file = os.path.join(shelf.folder, page.file_name)
        jobs.append(Job(number, page, file, signature, is_copy, asked, tags, keywords, aliases))
    return jobs
