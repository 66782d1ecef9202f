"""Everything that indexing needs to know about one page."""

import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gemdocs_hooks.build.indexing.phrasings import WHOLE_PAGE, ByAnchor
from gemdocs_hooks.build.indexing.profiles import Profile
from gemdocs_hooks.build.store.shelf import Page, Shelf, digest_of
from gemdocs_hooks.core.page_names import address_slug

if TYPE_CHECKING:  # the processes that index pages need not import pydantic
    from gemdocs_hooks.build.config.settings import Labels


@dataclass
class Job:
    page: Page
    file: str
    is_copy: bool = False
    """An earlier page has the same content, and ranks for both."""
    is_minor: bool = False
    phrasings: ByAnchor = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    number: int = 0
    """The id of its first passage, which is chosen when its segment is written."""
    signature: str = ""
    """Changes whenever the page must be indexed again."""


def jobs_for(
    name: str,
    shelf: Shelf,
    pages: list[Page],
    profile: Profile,
    phrasings: dict[str, ByAnchor],
    labels: dict[str, "Labels"],
) -> list[Job]:
    jobs = []
    seen = set()
    for page in pages:
        job = Job(page, os.path.join(shelf.folder, page.file_name))
        add_labels(job, name, labels)
        _add_phrasings(job, phrasings)
        if profile.site:
            job.aliases.append(address_slug(f"{profile.site}/{page.path}"))
        if profile.minor_pages:
            job.is_minor = bool(re.search(profile.minor_pages, page.path))
        job.is_copy = page.digest in seen and not (job.phrasings or job.tags)
        seen.add(page.digest)
        job.signature = _signature(job)
        jobs.append(job)
    return jobs


def add_labels(job: Job, source_name: str, labels: dict[str, "Labels"]) -> None:
    for path in (job.page.path, *job.page.aliases):
        if own := labels.get(f"{source_name}/{path}"):
            job.tags += own.tags
            job.keywords += own.keywords
            job.aliases += own.aliases
    if job.keywords:
        job.phrasings[WHOLE_PAGE] = list(job.keywords)


def _add_phrasings(job: Job, phrasings: dict[str, ByAnchor]) -> None:
    for path in dict.fromkeys(map(str.lower, (job.page.path, *job.page.aliases))):
        for anchor, texts in phrasings.get(path, {}).items():
            job.phrasings.setdefault(anchor, []).extend(texts)


def _signature(job: Job) -> str:
    page = job.page
    shown = (page.path, page.url, page.title, page.summary, page.published, page.aliases)
    added = (job.is_copy, job.phrasings, job.tags, job.aliases)
    return digest_of(ascii((shown, page.digest, added)).encode())
