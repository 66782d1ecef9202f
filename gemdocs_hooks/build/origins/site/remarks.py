"""What a user should know of how a site was read."""

from gemdocs_hooks.build.origins.base import label, shown
from gemdocs_hooks.build.origins.editions import left_out_note
from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.listing import Listing

FEW_PAGES = 2


def on(listing: Listing) -> list[str]:
    notes = [_way(listing)]
    if listing.left_out:
        notes.append(f"{left_out_note(listing.left_out)} `--include` chooses others.")
    if listing.foreign_links:
        notes.append(f"Left out {listing.foreign_links} links to other places than its pages.")
    if listing.broken_links:
        count = len(listing.broken_links)
        notes.append(
            f"Links that lead to no page: {count}, such as {label(listing.broken_links[0])}."
        )
    if _is_thin(listing):
        notes.append(_what_to_try(listing))
    return list(filter(None, notes))


def _way(listing: Listing) -> str:
    entry = listing.fetcher.entry
    if listing.manifest.netloc != entry.netloc:
        return f"{shown(entry)} has moved to {shown(listing.manifest)}."
    if listing.is_crawl and not listing.visit.learnt.get("crawl"):
        return f"{shown(listing.site.base)} has no list of all its pages, so it is crawled."
    if listing.manifest != entry and not listing.visit.learnt:
        return f"{shown(entry)} is read through {shown(listing.manifest)}."
    return ""


def _is_thin(listing: Listing) -> bool:
    if listing.visit.stored or listing.filtered or not 0 < len(listing.found.pages) <= FEW_PAGES:
        return False
    is_named = listing.invites and addresses.names_file(listing.fetcher.entry)
    return not (is_named and listing.addressed and not listing.foreign_links)


def _what_to_try(listing: Listing) -> str:
    count = len(listing.found.pages)
    found = "Only 1 page was found" if count == 1 else f"Only {count} pages were found"
    other_ways = "add them from their package or repository"
    base = listing.site.base
    if base.path == "/":
        return f"{found}. If the docs have more, give their own address, or {other_ways}."
    above = shown(base.join(".."))
    return f"{found} below {shown(base)}. If the docs have more, try {above}, or {other_ways}."
