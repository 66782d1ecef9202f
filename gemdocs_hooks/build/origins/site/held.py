"""The pages that came inside a manifest. The last of each file is where a cut would fall."""

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.arrival import CUT_SHORT, is_cut_short
from gemdocs_hooks.build.origins.site.download import Download
from gemdocs_hooks.build.origins.site.listing import Listed
from gemdocs_hooks.build.origins.site.outcome import IF_IT_LASTS
from gemdocs_hooks.build.origins.site.reply import FetchError, HttpReply
from gemdocs_hooks.build.origins.site.sketch import Sketch
from gemdocs_hooks.build.store.shelf import Page
from gemdocs_hooks.core.errors import GemdocsError


def read_pages(download: Download, entries: list[Listed]) -> None:
    """Raises FetchError if a file is cut short."""
    found = download.listing.found
    for entry in entries:
        if entry.text is None:
            continue
        if len(entry.text) > base.MAX_PAGE_BYTES:
            found.skip(entry.path, base.too_large(base.MAX_PAGE_BYTES))
            continue
        url = addresses.human(entry.url) if entry.addressed else base.shown(entry.url)
        page = Page(entry.path, url, entry.title, entry.summary, origin=url)
        found.pages[entry.path] = found.read(page, entry.text)
    for reply, last in download.listing.last_entries:
        if last.text is not None and last.path in found.pages:
            _take_last(download, reply, last, last.text)


def check_verdict(download: Download) -> None:
    """Raises GemdocsError if the manifest itself was found to be a notice."""
    for path, error in download.failures.items():
        if path not in download.entries:
            raise GemdocsError(error.cause, IF_IT_LASTS if download.stored else error.remedy)


def _take_last(download: Download, reply: HttpReply, entry: Listed, text: str) -> None:
    listing = download.listing
    page = listing.found.pages[entry.path]
    stored = listing.visit.stored.get(entry.path)
    is_whole_file = listing.size == 1 and not entry.addressed
    if is_whole_file and len(listing.visit.stored) == 1:
        [stored] = listing.visit.stored.values()  # its id changes with its heading
    is_changed = not stored or stored.digest != page.digest
    if is_changed and is_cut_short(reply, text, download.sketch_of(stored)):
        raise FetchError(reply.url, CUT_SHORT, passing=True)
    if is_whole_file:  # a file of several pages is no notice
        download.take(entry, page, reply, stored)
    else:
        download.sketches[page.digest] = Sketch.of(text)
